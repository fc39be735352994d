"""Pushing and pulling, through the API."""

import hashlib
import json
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.conf import settings

from competitions.models import Competition
from courses.models import AuditEvent
from courses.services.courses import create_course
from tests.client.support import CONFIG
from tests.support.contest import IDS, TEST, TRAIN, label, named, predictions, solution, table

RULES = """
[[baselines]]
name = "Linear"
file = "private/linear.csv"
complexity = 2

[grading]
floor = ""
[[grading.components]]
rule = "threshold"
bar = { baseline = "Linear" }
points = 20
[[grading.components]]
rule = "checkpoint"
bar = { score = 3 }
by = 2099-05-01 12:00:00
points = 5
"""


def folder(more="", tables="", **files):
    return {
        "competition.toml": (CONFIG.format(slug="houses", more=more) + tables).encode(),
        "description.md": "Predict $y$, mañana.\n".encode(),
        "data/train.csv": TRAIN,
        "data/test.csv": TEST,
        "private/solution.csv": solution(),
        "private/linear.csv": predictions(2, 2),
    } | files


def edited(files, old, new):
    assert old.encode() in files["competition.toml"]
    return files | {
        "competition.toml": files["competition.toml"].replace(old.encode(), new.encode())
    }


class Desk:
    def __init__(self, client):
        self.client = client

    def send(self, step, files, /, **fields):
        listing = {path: hashlib.sha256(files[path]).hexdigest() for path in files if "/" in path}
        texts = {"config": "competition.toml", "description": "description.md"}
        fields |= {field: named(files[name]) for field, name in texts.items() if name in files}
        return self.client.post(f"/folders/{step}", data={"listing": json.dumps(listing), **fields})

    def plan(self, files, **fields):
        return self.send("plan", files, **fields).json()

    def push(self, files, **fields):
        needed = self.plan(files, **fields).get("needed", [])
        sent = [named(files[path]) for path in needed]
        return self.send("push", files, paths=needed, files=sent, **fields)

    def must_push(self, files, **fields):
        reply = self.push(files, **fields)
        assert reply.status_code == 200, reply.json()
        assert self.plan(files, **fields)["changes"] == []

    def pull(self, slug="houses"):
        found = self.client.get(f"/competitions/{slug}/folder").json()
        files = {"competition.toml": found["config"], "description.md": found["description"]}
        files = {name: text.encode() for name, text in files.items()}
        for file in found["files"]:
            reply = self.client.get(f"/competitions/{slug}/folder/file", {"path": file["path"]})
            files[file["path"]] = reply.getvalue()
            assert hashlib.sha256(files[file["path"]]).hexdigest() == file["sha256"]
        return files


@pytest.fixture
def desk(api, instructor, course):
    return Desk(api(instructor))


def state():
    stored = sorted(path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file())
    return list(Competition.objects.values()), AuditEvent.objects.count(), stored


def test_a_push_makes_the_competition_and_a_second_changes_nothing(desk):
    files = folder("daily_limit = 3", RULES)
    desk.must_push(files)
    competition = Competition.objects.get()
    assert (competition.daily_limit, competition.published) == (3, True)
    assert competition.closes_at == datetime(2099, 5, 18, 3, 59, tzinfo=UTC)  # in Santiago
    assert competition.submissions.get(name="Linear").public_score == 2
    rules = desk.client.get("/competitions/houses/grading").json()
    assert (rules["floor"], rules["components"][0]["bar"]) == (None, {"baseline": "Linear"})
    before = state()
    desk.must_push(files)
    assert state() == before


@pytest.mark.parametrize(
    "files",
    [
        folder(**{"private/solution.csv": table("id,y", [(i, label(i)) for i in IDS])}),
        edited(folder(), "2099-05-17 23:59:00", "2030-04-06 23:30:00"),  # that hour comes twice
    ],
    ids=["no usage", "clock change"],
)
def test_what_the_site_rewrites_is_no_change(desk, files):
    desk.must_push(files)
    assert desk.plan(desk.pull())["changes"] == []


def test_a_pull_makes_the_same_competition_elsewhere(desk, api, make_contest, outsider):
    contest = make_contest(total_limit=9, ladder=True, description="A\r\nB", irreducible_error=0.1)
    contest.baseline("Linear", 2, 2)
    contest.baseline("Forest", 1, 1)
    scheme = {"components": [{"rule": "steps", "baselines": ["Linear", "Forest"]}], "floor": None}
    scheme["components"][0] |= {"first": 41, "last": 100}
    assert desk.client.put("/competitions/houses/grading", json=scheme).status_code == 200
    pulled = desk.pull()
    assert desk.plan(pulled)["changes"] == []

    outsider.is_instructor = True
    create_course(outsider, "other", "Other", "America/Santiago")
    there = Desk(api(outsider))
    there.must_push(pulled, slug="copy", course="other")
    renamed = edited(edited(pulled, '"houses"', '"copy"'), '"ml"', '"other"')
    assert there.pull("copy") == renamed
    assert tomllib.loads(renamed["competition.toml"].decode())["grading"]["components"]
    board = there.client.get("/competitions/copy/leaderboard").json()
    assert {(one["name"], one["score"]) for one in board["baselines"]} > {("Forest", 1)}


def test_a_new_solution_asks_before_it_rescores(desk, contest, student):
    sent, files = contest.score(student), desk.pull()
    files["private/solution.csv"] = solution(private_shift=4)
    assert desk.plan(files)["needed"] == ["private/solution.csv"]
    assert "will be rescored" in desk.push(files).json()["detail"]
    desk.must_push(files, confirmed=True, reason="Wrong labels")
    sent.refresh_from_db()
    assert sent.private_score == 4
    assert AuditEvent.objects.filter(reason="Wrong labels").exists()


@pytest.mark.parametrize(
    ("on_the_site", "warning"),
    [
        ({"closes_at": datetime(2100, 1, 1, tzinfo=UTC)}, "will come earlier"),
        ({"reveal_held": True}, "no longer be held"),
    ],
)
def test_an_old_folder_does_not_quietly_undo_a_decision(desk, contest, on_the_site, warning):
    files = desk.pull()
    contest.change(**on_the_site)
    assert warning in desk.push(files).json()["detail"]


def test_what_the_folder_leaves_out_stays(desk):
    desk.must_push(folder("total_limit = 7", RULES))
    plan = desk.plan(folder())
    assert plan["changes"] == []
    assert plan["notes"] == ["The folder does not set total_limit, so the site keeps 7."]
    emptied = folder('total_limit = ""\nbaselines = []\ngrading = { components = [] }')
    desk.must_push(emptied, confirmed=True)
    competition = Competition.objects.get()
    assert (competition.total_limit, competition.submissions.count()) == (None, 1)


def test_data_files_follow_the_folder(desk):
    desk.must_push(folder(**{"data/notes.txt": b"a"}))
    files = folder(tables='[data]\ntrain = "casas.csv"', **{"data/casas.csv": TRAIN})
    del files["data/train.csv"]
    assert len(desk.plan(files)["warnings"]) == 2
    desk.must_push(files, confirmed=True)
    roles = dict(
        Competition.objects.get().files.filter(automatic=False).values_list("name", "role")
    )
    assert roles == {"casas.csv": "train", "test.csv": "test"}


GOOD = folder("daily_limit = 3", RULES, **{"data/notes.txt": b"a"})
LATE_FAULTS = {
    "competition.toml: grading.components[0].bar: ": edited(GOOD, '"Linear" }', '"Tree" }'),
    "private/linear.csv: ": GOOD | {"private/linear.csv": b"id,y\n101,1\n"},
    "private/solution.csv: ": GOOD | {"private/solution.csv": b"id,y\n1,a\n1,b\n"},
    "competition.toml: code.seconds: ": folder("daily_limit = 3", RULES + "[code]\nseconds = 0"),
}


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("where", LATE_FAULTS)
def test_nothing_is_half_applied(desk, where, exists):
    if exists:
        desk.must_push(folder())
    before = state()
    assert desk.push(LATE_FAULTS[where]).json()["detail"].startswith(where)
    assert state() == before


def test_errors_name_the_file_and_the_key(desk):
    faults = {
        "daily_limt: There is no such key. Did you mean daily_limit?": folder("daily_limt = 1"),
        "daily_limit: Write a whole number": folder("daily_limit = true"),
        "daily_limit: Ensure this value": folder("daily_limit = 0"),
        "daily_limit: This number is too large": folder(f"daily_limit = {10**30}"),
        "opens_at: Write a date and a time": folder("opens_at = 2030-01-01"),
        "metric.ladder: This table takes only": folder(tables="ladder = true"),
        "metric.name: There is no metric called": edited(folder(), "mae", "mea"),
        "closes_at: ": edited(folder(), "closes_at", "# closes_at"),
        "solution: Keep this file in private/": edited(folder(), "private/", "private/../data/"),
        "solution: The folder has no file private/y.csv": edited(folder(), "solution.csv", "y.csv"),
        "course: Name a course that you teach: ml.": folder('course = "other"'),
        "data.train: Say which": folder(**{"data/x_train.csv": TRAIN}),
        "grading.components[0].points: ": edited(GOOD, "points = 20", 'points = "many"'),
        "This is not valid TOML: Invalid value (at line 6": folder("kind = “code”"),
    }
    for start, files in faults.items():
        assert desk.plan(files)["detail"].startswith(f"competition.toml: {start}")
    assert desk.plan(folder(**{"data/a/b.png": b""}))["detail"].startswith("data/a/b.png: ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_folder_saved_on_windows_is_the_same_folder(desk, encoding):
    files = edited(folder(), "Houses", "Casas de Ñuñoa")
    desk.must_push(files)
    files = edited(files, '"private/solution.csv"', "'.\\private\\solution.csv'")
    for name in ("competition.toml", "description.md"):
        files[name] = files[name].decode().replace("\n", "\r\n").encode(encoding)
    assert desk.plan(files)["changes"] == []


def test_a_copy_of_the_solution_among_the_data_is_not_published(desk):
    assert desk.push(folder(**{"data/extra.csv": solution()})).status_code == 400
    assert not Competition.objects.exists()


def test_only_instructors_push_and_pull(api, contest, ta, student, outsider):
    for user, status in ((ta, 403), (student, 403), (outsider, 404)):
        client, solution_file = api(user), {"path": "private/solution.csv"}
        assert client.get("/competitions/houses/folder").status_code == status
        assert client.get("/competitions/houses/folder/file", solution_file).status_code == status
        for step in ("plan", "push"):
            assert Desk(client).send(step, folder()).status_code in (400, 403)
