"""Until the reveal, nothing that a student can see depends on a private label."""

import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.core import mail
from django.core.management import call_command

from accounts.services.users import create_user
from common.sweeps import run_sweeps
from competitions.services.competitions import create_competition
from competitions.services.preparing import DataChange, MetricChoice, NewFile
from courses.services.courses import create_course
from courses.services.members import add_members
from grading.services.schemes import set_scheme
from tests.support.cast import ApiClient
from tests.support.contest import TEST, TRAIN, Contest, named, predictions, solution
from tests.support.routes import addresses, body_of

START = datetime(2030, 3, 1, 12, tzinfo=UTC)
QUERIES = ("", "?board=private&status=unscored&part=output&a=3&b=4", "?board=public&a=3&b=2")
VALUES = {"slug": ["houses"], "course": ["ml"], "submission_id": range(1, 8)}
SCHEME = [
    {"rule": "threshold", "bar": {"baseline": "Rule"}, "points": 5},
    {"rule": "threshold", "bar": {"place": 1}, "points": 3, "board": "mean"},
    {"rule": "threshold", "bar": {"median": True}, "points": 2, "board": "public"},
]
CSRF_TOKEN = re.compile(rb"\b[A-Za-z0-9]{64}\b")


class World:
    def __init__(self, client, private_shift, settings):
        call_command("flush", interactive=False)
        mail.outbox.clear()
        teacher = create_user("teacher@example.org", instructor=True)
        self.me, self.rival = create_user("me@example.org"), create_user("rival@example.org")
        teaching = create_course(teacher, "ml", "ML", "UTC")
        add_members(teaching, [(one.email, "student") for one in (self.me, self.rival)])
        data = DataChange(
            add=[NewFile("train.csv", TRAIN), NewFile("test.csv", TEST)],
            solution=solution(private_shift),
            metric=MetricChoice("mae", secondary=["rmse"]),
        )
        rules = {"title": "Houses", "closes_at": START + timedelta(days=1), "reveal_held": True}
        create_competition(teaching, "houses", rules | settings, data, publish=True)
        self.contest, self.api, self.client = Contest("houses", teacher), ApiClient(self.me), client
        self.me.tokens.update(ending="same")  # each world draws its own token
        client.force_login(self.me)
        self.seen = {}

    def play(self):
        """Which final counts, who wins and who beats the baseline all differ between the worlds."""
        self.contest.baseline("Rule", public=3, private=1)
        set_scheme(self.contest.access(), {"components": SCHEME})
        for number, scores in enumerate([(2, 0), (1, 9), (4, 4)]):
            data = {
                "file": named(predictions(*scores)),
                "train_file": named(TRAIN),
                "complexity": number,
            }
            self.note(number, self.api.post("/competitions/houses/submissions", data=data))
        self.contest.send(self.me, predictions()[:-40])
        self.contest.score(self.rival, 1.5, 7)
        self.note("select", self.api.put("/submissions/5/selection", json={"selected": True}))

    def look(self, moment):
        self.api.get("/competitions/houses/analysis")
        run_sweeps()
        for _, path in addresses(VALUES, ids=(1, 2, 3) if moment == "open" else (1,)):
            client = self.api.client if path.startswith("/api/") else self.client
            about_scores = "houses" in path or "/submissions/" in path
            for query in QUERIES if about_scores else [""]:
                reply = client.get(path + query)
                self.note((moment, path + query), reply)
                if reply.status_code != 200:
                    break
        self.seen[moment, "mail"] = [(one.subject, one.body) for one in mail.outbox]

    def note(self, name, reply):
        assert reply.status_code < 500, name
        body = body_of(reply)
        if reply.get("Content-Type", "").startswith("text/html"):
            body = CSRF_TOKEN.sub(b"", body)
        self.seen[name] = (reply.status_code, reply.get("ETag"), reply.get("Location"), body)


def live(client, private_shift, settings):
    with time_machine.travel(START, tick=False) as clock:
        world = World(client, private_shift, settings)
        world.play()
        world.look("open")
        clock.shift(timedelta(days=2))
        world.look("closed")
        world.contest.change(reveal_held=False)
        board = world.api.get("/competitions/houses/leaderboard?board=private").json()
    return world.seen, [entry["team"] for entry in board["entries"]]


@pytest.mark.django_db(transaction=True, reset_sequences=True)
@pytest.mark.parametrize(
    "settings",
    [{}, pytest.param({"ladder": True, "pseudonyms": True}, marks=pytest.mark.once)],
    ids=str,
)
def test_two_worlds_look_the_same_until_the_reveal(client, settings):
    one, order_in_one = live(client, 0, settings)
    other, order_in_other = live(client, 7, settings)
    assert order_in_one == order_in_other[::-1], "the worlds must differ once revealed"
    assert sum(seen[0] == 200 for seen in one.values() if seen) > 100
    assert [name for name in one if one[name] != other[name]] == []
