"""A course on a live site, whose uploads each have a score that is known in advance."""

import itertools
from datetime import UTC, datetime, timedelta

SLUG = "drill"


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

    def create_competition(self):
        ids = range(self.rows)
        files = {
            "train": table("id,x,y", ((self.rows + i, i % 13, i % 7) for i in ids)),
            "test": table("id,x", ((i, 13 + i % 17) for i in ids)),
            "solution": table(
                "id,y,Usage", ((i, i % 7, "Private" if i % 2 else "Public") for i in ids)
            ),
        }
        fields = {
            "slug": SLUG,
            "title": "Drill",
            "metric": "mae",
            "closes_at": (datetime.now(UTC) + timedelta(days=1)).isoformat(),
            "daily_limit": 1000,
            "published": "true",
        }
        uploads = {name: (f"{name}.csv", content) for name, content in files.items()}
        self.ask("POST", f"/courses/{SLUG}/competitions", data=fields, files=uploads)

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

    def board(self, which="public"):
        return self.ask("GET", f"/competitions/{SLUG}/leaderboard?board={which}")["entries"]
