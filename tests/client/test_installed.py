"""The client alone in an empty environment, and the very lines that the site's pages show."""

import html
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.client.support import empty_environment, write_folder
from tests.support.contest import TEST, TRAIN, predictions, table
from tests.support.programs import missing, program
from tests.support.server import ROOT

pytestmark = pytest.mark.once
AWKWARD = "it's $(touch x) #1 & ñ.txt"

TRAINING = """
import csv
import referee_client as referee

train = list(csv.DictReader(open("train.csv")))
x, y = ([float(row[name]) for row in train] for name in "xy")
mean_x, mean_y = sum(x) / len(x), sum(y) / len(y)
slope = sum((a - mean_x) * (b - mean_y) for a, b in zip(x, y)) / sum((a - mean_x) ** 2 for a in x)
with open("submission.csv", "w") as file:
    print("id,y", file=file)
    for row in csv.DictReader(open("test.csv")):
        print(row["id"], mean_y + slope * (float(row["x"]) - mean_x), sep=",", file=file)
print(referee.submit("submission.csv", "%s", "Least squares"))
"""


def shell(lines, tools=None, stdin="", **variables):
    environment = {name: value for name, value in os.environ.items() if "REFEREE" not in name}
    environment |= {"PIP_NO_INDEX": "1", "no_proxy": "127.0.0.1", "PYTHONPATH": "", **variables}
    if tools:
        environment["PATH"] = f"{tools}{os.pathsep}{environment['PATH']}"
    done = subprocess.run(
        ["bash", "-ec", lines], env=environment, input=stdin, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def shown(room, path, name):
    page = room.site.http.get(path, headers={"Cookie": f"sessionid={room.student.session}"})
    assert room.student.token not in page.text
    return html.unescape(re.search(f'data-name="{name}"><code>(.*?)</code>', page.text, re.S)[1])


@pytest.fixture
def slug(room):
    Path("submission.csv").write_bytes(predictions(1.25))
    slug = room.competition((AWKWARD, b"notes"))
    yield slug
    assert (Path("train.csv").read_bytes(), Path("test.csv").read_bytes()) == (TRAIN, TEST)
    assert Path(AWKWARD).read_bytes() == b"notes"
    (sent,) = room.submissions(slug)
    assert (room.student.result(sent["id"])["public_score"], sent["message"]) == (1.25, "First try")


def test_the_shell_lines(room, slug, tmp_path):
    lines = shown(room, f"/c/{slug}/", "shell")
    out = shell(lines, empty_environment(tmp_path / "env"), room.student.token)
    assert "public score 1.25" in out
    assert shown(room, "/client/", "install") in lines


def test_the_python_lines(room, slug, tmp_path):
    install, code = shown(room, f"/c/{slug}/", "python").split("\n", 1)
    Path("cell.py").write_text(code)
    # A notebook hands a %pip line to its own environment's pip.
    lines = f"{install.removeprefix('%')}\npython cell.py"
    shell(lines, empty_environment(tmp_path / "env"), room.student.token)


def test_the_r_lines(room, slug):
    if subprocess.run([program("Rscript"), "-e", "library(httr)"], capture_output=True).returncode:
        missing("R lacks httr")
    Path("lines.R").write_text(shown(room, f"/c/{slug}/", "r"))
    out = shell("Rscript lines.R", REFEREE_TOKEN=room.student.token, LC_ALL="C.UTF-8")
    assert '"1.25"' in out


def test_the_curl_lines(room, slug):
    program("curl")
    out = shell(shown(room, f"/c/{slug}/", "curl"), REFEREE_TOKEN=room.student.token)
    assert '"public_score"' in out


def oldest_python():
    path = program("python3.9")
    if subprocess.run([path, "--version"], capture_output=True).returncode:
        missing("python3.9 does not start")
    return path


def test_from_a_push_to_the_board_on_the_oldest_python(room, tmp_path):
    tools = tmp_path / "env/bin"
    subprocess.run([oldest_python(), "-m", "venv", tools.parent], check=True)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist"]
    subprocess.run([*build, ROOT / "client"], check=True, capture_output=True)
    shell("pip install dist/*.whl", tools)
    installed = {one["name"] for one in json.loads(shell("pip list --format json", tools))}
    assert installed - {"pip", "setuptools"} == {"referee-client"}

    slug, xs = f"line-{room.course}", {i: i * 37 % 101 for i in range(200)}
    ys = {i: 3 * x + i * 29 % 61 - 30 for i, x in xs.items()}
    data = {
        "data/train.csv": table("id,x,y", [(i, xs[i], ys[i]) for i in range(120)]),
        "data/test.csv": table("id,x", [(i, xs[i] + 0.5) for i in range(120, 200)]),
        "private/solution.csv": table("id,y", [(i, ys[i]) for i in range(120, 200)]),
    }
    write_folder(tmp_path / "folder", slug, **data)
    Path("train.py").write_text(TRAINING % slug)

    def as_(person, lines):
        return shell(lines, tools, REFEREE_URL=room.site.url, REFEREE_TOKEN=person.token)

    as_(room.instructor, f"referee c push folder; referee c pull {slug}; referee c init another")
    assert "public score" in as_(room.student, f"referee c download -c {slug}; python train.py")
    as_(room.student, f"referee --version; referee c list; referee c submissions {slug}")
    (entry,) = json.loads(as_(room.student, f"referee c leaderboard -c {slug} --show --json"))
    assert entry["rank"] == 1
    assert 10 < entry["score"] < 22  # the noise alone has an MAE of 15, and a constant about 75
