"""Times each grade page and route over HTTP, in a class of 30 and in one of 1,000.

Each student is a team with 20 submissions. The course has three more graded competitions.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from benchmarks.crowd import STACKS, median_ms, print_table, running
from tests.grading.parts import Typed
from tests.support.programs import wait_for
from tests.support.server import Person, Site

CLASSES = (30, 1000)
UPLOADS, COMPETITIONS = 20, 4
PAGE, API = "/c/task-1", "/competitions/task-1"


@contextmanager
def graded_site(students: int) -> Iterator[tuple[Site, Person, Person]]:
    with running(STACKS[0]) as site:
        teacher, student = site.people(
            "teacher@example.org", "student@example.org", instructor=True
        )
        arguments = (teacher.email, student.email, students, UPLOADS, COMPETITIONS)
        site.python(f"from benchmarks.graded_course import fill; fill{arguments}")
        for number in range(COMPETITIONS):
            path = f"/competitions/task-{number + 1}/release"
            wait_for(lambda path=path: not teacher.api.get(path).json()["obstacles"], 120)
        yield site, teacher, student


def measure(site: Site, teacher: Person, student: Person) -> dict[str, float]:
    staff, own = (site.client(cookies={"sessionid": one.session}) for one in (teacher, student))
    api, seat = teacher.api, teacher.api.get(f"{API}/grades").json()["grades"][0]["seat_id"]
    form = Typed(staff.get(f"{PAGE}/grades/scheme/").text).values
    found = {
        "Student: provisional points": median_ms(partial(own.get, f"{PAGE}/grade/")),
        "API: release (once)": median_ms(partial(api.post, f"{API}/release", json={}), 1),
    }
    requests = {
        "Student: released grade": partial(own.get, f"{PAGE}/grade/"),
        "Gradebook": partial(staff.get, f"{PAGE}/grades/"),
        "Gradebook, searched": partial(staff.get, f"{PAGE}/grades/?q=student+002"),
        "One student's grade": partial(staff.get, f"{PAGE}/grades/{seat}/"),
        "Scheme form": partial(staff.get, f"{PAGE}/grades/scheme/"),
        "Live distribution": partial(staff.post, f"{PAGE}/grades/scheme/preview/", data=form),
        "What would change": partial(staff.get, f"{PAGE}/grades/release/"),
        "Export page": partial(staff.get, f"{PAGE}/grades/export/"),
        "Course gradebook": partial(staff.get, "/courses/big/grades/"),
        "Course export page": partial(staff.get, "/courses/big/grades/export/"),
        "API: grades": partial(api.get, f"{API}/grades"),
        "API: course grades": partial(api.get, "/courses/big/grades"),
        "File: course, Canvas": partial(api.get, "/courses/big/grades/export?format=canvas"),
    }
    for kind in ("csv", "xlsx", "moodle"):
        requests[f"File: {kind}"] = partial(api.get, f"{API}/grades/export?format={kind}")
    return found | {name: median_ms(request) for name, request in requests.items()}


def main() -> None:
    columns = {}
    for students in CLASSES:
        with graded_site(students) as scene:
            times = measure(*scene)
        columns[f"{students:,} students"] = {name: f"{ms:.0f} ms" for name, ms in times.items()}
    print_table("Median of 7", columns)


if __name__ == "__main__":
    main()
