"""A course on a live site, whose uploads each have a score that is known in advance."""

import copy
import itertools
from datetime import UTC, datetime, timedelta

SLUG = "drill"
ATTEMPTS = 1000


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""]).encode()


class Classroom:
    """The metric is the mean absolute error, and an upload is off by its number on every row."""

    def __init__(self, site, students=3, rows=200):
        self.site, self.rows = site, rows
        self.numbers = itertools.count(1)
        emails = [f"student{number}@example.org" for number in range(students)]
        (self.instructor,) = site.people("instructor@example.org", instructor=True, admin=True)
        self.students = site.people(*emails)
        course = {"slug": SLUG, "name": "Drill", "time_zone": "UTC"}
        self.ask("POST", "/courses", json=course)
        members = [{"email": email, "role": "student"} for email in emails]
        self.ask("POST", f"/courses/{SLUG}/members", json={"members": members})
        self.create_competition()

    def ask(self, method, path, **request):
        reply = self.instructor.api.request(method, path, **request)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def create_competition(self, slug=SLUG, rows=None, **settings):
        ids = range(rows or self.rows)
        files = {
            "train": table("id,x,y", ((len(ids) + i, i % 13, i % 7) for i in ids)),
            "test": table("id,x", ((i, 13 + i % 17) for i in ids)),
            "solution": table(
                "id,y,Usage", ((i, i % 7, "Private" if i % 2 else "Public") for i in ids)
            ),
        }
        fields = {
            "slug": slug,
            "title": "Drill",
            "metric": "mae",
            "closes_at": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
            "daily_limit": ATTEMPTS,
            "total_limit": ATTEMPTS,
            "published": "true",
            **settings,
        }
        uploads = {name: (f"{name}.csv", content) for name, content in files.items()}
        self.ask("POST", f"/courses/{SLUG}/competitions", data=fields, files=uploads)
        return files

    def send(self, student, number, note=""):
        content = table("id,y", ((i, i % 7 + number) for i in range(self.rows)))
        return student.api.post(
            f"/competitions/{SLUG}/submissions",
            data={"message": f"{number} {note}".strip()},
            files={"file": ("predictions.csv", content)},
        )

    def score(self, student):
        """Upload, and check that the right score comes back."""
        number = next(self.numbers)
        reply = self.send(student, number)
        assert reply.status_code == 202, reply.text
        result = student.result(reply.json()["id"])
        assert (result["status"], result["public_score"]) == ("scored", number), result
        return result["id"]

    def submissions(self):
        """All that students sent."""
        rows = []
        for page in itertools.count(1):
            query = {"page": page, "page_size": 1000}
            found = self.ask("GET", f"/competitions/{SLUG}/submissions", params=query)
            rows += found["items"]
            if len(rows) >= found["count"]:
                return [row for row in rows if row["team_id"]]
        return None

    def attempts_used(self, student):
        competition = student.api.get(f"/competitions/{SLUG}").json()
        return ATTEMPTS - competition["attempts"]["total_left"]

    def moved_to(self, site):
        """The same people, at a site that was restored from this one's backup."""
        moved = copy.copy(self)
        moved.site = site
        moved.instructor, *moved.students = (
            site.person(one.email, f"{one.token} {one.session}")
            for one in (self.instructor, *self.students)
        )
        return moved

    def close_and_grade(self):
        """Full marks go to those whose best upload is one of the first two."""
        passing = {"rule": "threshold", "board": "private", "bar": {"score": 2.5}, "points": 20}
        self.ask("PUT", f"/competitions/{SLUG}/grading", json={"components": [passing]})
        self.ask(
            "PATCH", f"/competitions/{SLUG}", json={"closes_at": datetime.now(UTC).isoformat()}
        )

    def board(self, which="public"):
        return self.ask("GET", f"/competitions/{SLUG}/leaderboard?board={which}")["entries"]


def results(api):
    """What must come through a move or an upgrade unchanged, as an instructor reads it."""

    def rows(path, name, *fields):
        reply = api.get(f"/competitions/{SLUG}/{path}").raise_for_status().json()
        return [[row[field] for field in fields] for row in reply[name]]

    board = "entries", "rank", "team", "score", "members"
    upload = "id", "team", "status", "received_at", "public_score", "private_score", "errors"
    return {
        "public": rows("leaderboard?board=public", *board),
        "private": rows("leaderboard?board=private", *board),
        "grades": rows("grades", "grades", "email", "grade"),
        "submissions": rows("submissions", "items", *upload),
    }
