"""A reader follows each page from the top, on a real site. Only the site's address is changed."""

import csv
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from shlex import join

import pytest

from tests.client.support import empty_environment
from tests.manual.pages import blocks_of
from tests.support.contest import TEST, TRAIN, solution
from tests.support.programs import program
from tests.support.server import MANAGE, ROOT, Person, Site

pytestmark = pytest.mark.once

ADDRESS = "https://referee.example.edu"
INTERPRETERS = {"sh": ("bash", "-eu", "-o", "pipefail", "-c"), "python": (sys.executable, "-c")}


@dataclass
class Demo:
    """The course `demo` and its competition `digits`, which the manual borrows from the demo."""

    site: Site
    instructor: Person
    student: Person


@pytest.fixture(scope="module")
def demo(_shared_site):
    emails = ("manual-teacher@example.edu", "student@example.edu")
    instructor, student = _shared_site.people(*emails, instructor=True)
    for path, body in {
        "/courses": {"slug": "demo", "name": "Demo", "time_zone": "UTC"},
        "/courses/demo/members": {"members": [{"email": student.email, "role": "student"}]},
        "/courses/demo/examples": {"example": "digits", "slug": "digits", "published": True},
    }.items():
        instructor.api.post(path, json=body).raise_for_status()
    instructor.api.patch("/competitions/digits", json={"daily_limit": 20}).raise_for_status()
    return Demo(_shared_site, instructor, student)


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """The commands as a checkout has them, and a `pip` that installs somewhere harmless."""
    folder = tmp_path_factory.mktemp("programs")
    commands = {"referee": (sys.executable, "-m", "referee_client"), "referee-server": MANAGE}
    for name, command in commands.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    return [empty_environment(folder / "environment"), folder]


@pytest.fixture
def follow(server, programs, tmp_path):
    def follow(page, typed="", **variables):
        """Save the page's files, run its commands, and compare the output that it shows."""
        env = server.env | variables
        env |= {"XDG_CONFIG_HOME": str(tmp_path), "LANGUAGE": "en", "NO_PROXY": "127.0.0.1"}
        env["PATH"] = os.pathsep.join([*map(str, programs), env["PATH"]])
        outputs = []
        for block in blocks_of(page):
            code = block.code.replace(ADDRESS, server.url)
            if block.file:
                Path(tmp_path, block.file).write_text(code, "utf-8")
            elif block.language == "text":
                assert outputs[-1] == code
            elif interpreter := INTERPRETERS.get(block.language):
                outputs.append(run([*interpreter, code], env, typed))
        return outputs

    def run(command, env, typed):
        # pip would take a client on the path for an installed one.
        if "pip install" not in command[-1]:
            env = env | {"PYTHONPATH": str(ROOT / "client")}
        done = subprocess.run(
            command, env=env, cwd=tmp_path, input=typed, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, command[-1] + done.stdout + done.stderr
        return done.stdout

    return follow


def signed_in(demo, person):
    return {"REFEREE_URL": demo.site.url, "REFEREE_TOKEN": person.token}


@pytest.mark.parametrize("page", ["students.md", "estudiantes.md"])
def test_a_student_installs_the_client_and_submits_a_model(demo, follow, page):
    shell, python = follow(page, typed=demo.student.token)

    latest = demo.student.api.get("/competitions/digits/submissions").json()["items"][0]
    assert "public score" in shell
    assert float(python) == latest["public_score"] > 0.9
    assert latest["selected"]


def test_the_kaggle_commands(demo, follow, tmp_path):
    (output,) = follow("from-kaggle.md", **signed_in(demo, demo.student))

    assert "public score" in output
    assert (tmp_path / "boards/digits-public-leaderboard.csv").read_text("utf-8-sig").split()[
        0
    ] == ("Rank,TeamId,TeamName,LastSubmissionDate,Score,SubmissionCount,TeamMemberUserNames")


def test_the_library_the_folder_and_the_api(demo, follow, tmp_path):
    program("curl")
    answers = [line.rsplit(b",", 1)[0] for line in solution().splitlines()]
    for name, content in {
        "data/train.csv": TRAIN,
        "data/test.csv": TEST,
        "private/solution.csv": solution(),
        "private/linear.csv": b"\n".join(answers),
    }.items():
        (tmp_path / "flats" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "flats" / name).write_bytes(content)

    python, _init, push, _curl = follow("api.md", **signed_in(demo, demo.instructor))

    assert python.startswith("scored ")
    assert "Pushed to" in push
    assert "Linear regression" in (tmp_path / "copy/competition.toml").read_text("utf-8")
    assert demo.student.api.get("/competitions/rents").json()["daily_limit"] == 3


def test_a_scheme_is_set_and_its_grades_exported(demo, follow, tmp_path):
    program("curl")
    (output,) = follow("grading.md", **signed_in(demo, demo.instructor))

    assert len(json.loads(output)["components"]) == 4
    with (tmp_path / "grades.csv").open(encoding="utf-8-sig") as file:
        assert [row["Email address"] for row in csv.DictReader(file)] == [demo.student.email]


def test_an_account_and_its_token(server, follow):
    (output,) = follow("people.md", REFEREE_URL=server.url)

    link, token = output.split()
    assert server.http.get(link).status_code == 200
    me = server.http.get("/api/v1/me", headers={"Authorization": f"Bearer {token}"}).json()
    assert me["email"] == "teacher@example.edu"


def test_scoring_without_a_site(follow):
    assert len(follow("files-and-metrics.md")) == 1
