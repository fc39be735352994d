"""Every page and API route that answers a GET, in a class of 100 and in one of 1,000.

The addresses come from the URL configuration. Each is timed as a student and as the instructor,
after the reveal. The slowest are printed; add --all for the rest.
"""

import json
import sys
from datetime import UTC, datetime
from functools import partial
from statistics import median

from benchmarks.crowd import STACKS, Crowd, median_ms, running
from tests.support.programs import wait_for

CLASSES, SHOWN = (100, 1000), 12
_ADDRESSES = """
import json, sys
from competitions.models import Submission
from tests.support.routes import addresses
mine = Submission.objects.filter(author__email=sys.stdin.read()).latest("pk")
slug, files = mine.competition.slug, mine.competition.files
values = {"slug": slug, "course": slug, "submission_id": mine.pk, "team_id": mine.team_id,
    "seat_id": mine.author_id, "user_id": mine.author.user_id, "file_id": files.first().pk}
print(json.dumps(dict(addresses({name: [one] for name, one in values.items()}, ids=[1]))))
"""
SCHEME = [
    {"rule": "threshold", "bar": {"median": True}, "points": 5},
    {"rule": "threshold", "bar": {"place": 3}, "points": 5},
    {"rule": "manual", "label": "Report", "max": 40},
]


def measure(crowd: Crowd) -> dict[str, float]:
    crowd.ask("PUT", f"{crowd.api}/grading", json={"components": SCHEME})
    crowd.ask("PATCH", crowd.api, json={"closes_at": datetime.now(UTC).isoformat()})
    crowd.settle()
    for job in ("similarity", "report"):
        path = f"{crowd.api}/{job}"
        wait_for(lambda path=path: crowd.ask("GET", path)["status"] == "ready", 900, every=1)
    paths, found = json.loads(crowd.site.python(_ADDRESSES, crowd.students[0].email)), {}
    for role, person in (("student", crowd.students[0]), ("instructor", crowd.teacher)):
        page = crowd.browser(person)
        for pattern, path in paths.items():
            client = person.api if path.startswith("/api/") else page
            request = partial(client.get, crowd.site.url + path)
            if request().status_code == 200:
                found[f"`{pattern}`, {role}"] = median_ms(request, 3)
    return found


def main() -> None:
    with running(STACKS[0]) as site:
        small, large = (measure(Crowd(site, size, files=2000)) for size in CLASSES)
    names = sorted(small.keys() & large.keys(), key=large.__getitem__, reverse=True)
    print(f"| GET | {CLASSES[0]:,} students | {CLASSES[1]:,} students |\n|---|--:|--:|")
    middle = [median(times[name] for name in names) for times in (small, large)]
    print(f"| Median of all {len(names)} | {middle[0]:.0f} ms | {middle[1]:.0f} ms |")
    for name in names if "--all" in sys.argv else names[:SHOWN]:
        print(f"| {name} | {small[name]:.0f} ms | {large[name]:.0f} ms |")


if __name__ == "__main__":
    main()
