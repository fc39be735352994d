"""The command and the library, against a real site."""

import csv
import io
import json
import os
import pty
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

import referee_client
from referee_client.errors import NotScored
from referee_client.results import Result, Rows
from tests.client.support import write_folder
from tests.support.contest import TEST, TRAIN, predictions, solution
from tests.support.server import ROOT


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_kaggle_script_runs_with_one_word_changed(room, referee):
    slug = room.competition()
    listed = rows(referee("competitions", "list", "-s", slug, "--csv").out)
    assert [one["ref"] for one in listed] == [slug]
    names = [one["name"] for one in rows(referee("competitions", "files", "-c", slug, "-v").out)]
    assert names == ["train.csv", "test.csv", "sample_submission.csv"]

    assert referee("competitions", "download", "-c", slug, "-p", "in").code == 0
    assert sorted(path.name for path in Path("in").iterdir()) == sorted(names)
    referee("competitions", "download", slug, "-f", "test.csv")
    assert Path("test.csv").read_bytes() == TEST
    referee("competitions", "download", slug, "--zip")
    assert ZipFile(f"{slug}.zip").read("train.csv") == TRAIN

    Path("mine.csv").write_bytes(predictions(1.5, 3))
    sent = referee("competitions", "submit", "-c", slug, "-f", "mine.csv", "-m", "=ridge ñ")
    assert (sent.code, sent.out.split()[-3:]) == (0, ["public", "score", "1.5"])
    (mine,) = rows(referee("competitions", "submissions", "-c", slug, "--csv").out)
    assert (mine["description"], mine["publicScore"]) == ("'=ridge ñ", "1.5")
    assert mine["privateScore"] == ""

    board = referee("competitions", "leaderboard", "-c", slug, "--show").out.splitlines()
    assert board[0].split()[:3] == ["rank", "teamName", "score"]
    assert "1.5" in board[2].split()
    referee("competitions", "leaderboard", "-c", slug, "--download", "-p", "out")
    assert rows(Path(f"out/{slug}-public-leaderboard.csv").read_text())[0]["Score"] == "1.5"


def test_a_rejection_exits_1_and_names_its_cause(room, referee):
    Path("short.csv").write_bytes(predictions().rsplit(b"\n", 2)[0])
    done = referee("submit", "short.csv", "-c", room.competition())
    assert done.code == 1
    assert "rejected" in done.out
    assert "140" in done.out


def test_json_and_selection(room, referee):
    slug = room.competition()
    Path("mine.csv").write_bytes(predictions(2))
    result = json.loads(referee("--json", "submit", "mine.csv", "-c", slug).out)
    assert (result["status"], result["public_score"]) == ("scored", 2)
    assert referee("select", result["id"]).code == 0
    assert room.submissions(slug)[0]["selected"]
    referee("select", result["id"], "--undo")
    assert not room.submissions(slug)[0]["selected"]
    missing = referee("select", 987654, "--json")
    assert (missing.code, json.loads(missing.out)) == (2, {"detail": missing.err.strip()})


def test_each_refusal_is_one_line_with_its_own_exit_code(room, referee, monkeypatch):
    Path("mine.csv").write_bytes(predictions())
    used_up = room.competition(daily_limit=1)
    referee("submit", "mine.csv", "-c", used_up)
    closed = room.competition(closes_at="2020-01-01T00:00:00Z", reveal_held=True)

    def check(code, words, slug=used_up, file="mine.csv"):
        done = referee("submit", file, "-c", slug)
        assert (done.code, done.out, done.err.count("\n")) == (code, "", 1)
        assert words in done.err

    check(6, "used today's attempts")
    check(5, "closed on", closed)
    check(2, "no competition “nowhere”", "nowhere")
    check(2, "There is no file", file="absent.csv")
    monkeypatch.setenv("REFEREE_TOKEN", "ref_wrong")
    check(3, "wrong or revoked")
    Path("mine.csv").write_bytes(bytes(30_000_000))  # refused before it is read
    check(3, "wrong or revoked")


def test_a_file_in_the_way_is_kept(room, referee):
    slug = room.competition()
    Path("train.csv").write_text("my own work")
    referee("competitions", "download", slug)
    assert Path("train.old-1.csv").read_text() == "my own work"
    assert Path("train.csv").read_bytes() == TRAIN
    assert referee("competitions", "download", slug).err.count("up to date") == 3


def test_the_library_takes_frames(room):
    slug = room.competition()
    frame = pd.read_csv(io.BytesIO(predictions(0.25)))
    for shape in (frame, frame.set_index("id"), frame.set_index("id")["y"], frame.iloc[::-1]):
        assert referee_client.submit(shape, slug, "A frame").public_score == 0.25
    assert pd.DataFrame(referee_client.leaderboard(slug))["score"].tolist() == [0.25]
    assert len(referee_client.submissions(slug, limit=3)) == 3
    with pytest.warns(NotScored, match="rejected"):
        assert referee_client.submit(frame.head(), slug).errors
    with pytest.raises(referee_client.RefereeError, match="data frame"):
        referee_client.submit([1, 2], slug)


def test_other_peoples_text_stays_text():
    board = Rows([{"team": "<script>\x1b[2J\nx", "score": 1.0}], ["team", "score"])
    assert "<script>" not in board._repr_html_()
    assert "\x1b" not in repr(board)
    assert len(repr(board).splitlines()) == 3
    rejected = Result({"id": 1, "status": "rejected", "errors": ["<b>"]})
    assert "&lt;b&gt;" in rejected._repr_html_()


def test_a_terminal_gets_a_progress_bar(monkeypatch):
    from referee_client.progress import Bar

    screen, device = pty.openpty()
    with os.fdopen(device, "w") as terminal:
        monkeypatch.setattr(sys, "stderr", terminal)
        bar = Bar("train.csv", 4_000_000, quiet=False)
        bar.due = 0
        bar.add(1_000_000)
        assert b"train.csv [#####---------------]  25% 4.0 MB" in os.read(screen, 200)
    os.close(screen)


def test_the_command_loads_nothing_slow():
    code = "import sys, referee_client.cli; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-S", "-c", code], cwd=ROOT / "client", capture_output=True, check=True
    )
    assert not {b"zipfile", b"urllib.request", b"importlib.metadata"} & set(done.stdout.split())


def test_init_push_and_pull(room, referee, monkeypatch):
    monkeypatch.setenv("REFEREE_TOKEN", room.instructor.token)
    slug = f"folder-{room.course}"
    assert referee("competitions", "init", slug).code == 0
    assert "private/solution.csv" in referee("competitions", "push", slug).err
    config = Path(slug, "competition.toml").read_text().replace("= false", "= true")
    write_folder(Path(slug), **{"competition.toml": config.encode(), "data/.DS_Store": b"x"})
    assert "Add data/train.csv" in referee("competitions", "push", slug, "--dry-run").out
    assert room.student.api.get(f"/competitions/{slug}").status_code == 404
    assert f"/c/{slug}/" in referee("competitions", "push", slug).out
    assert "up to date" in referee("competitions", "push", slug).out

    sent = room.student.api.post(f"/competitions/{slug}/submissions", files={"file": predictions()})
    room.student.result(sent.json()["id"])
    Path(slug, "private/solution.csv").write_bytes(solution(private_shift=1))
    asked = referee("competitions", "push", slug)
    assert (asked.code, "rescored" in asked.err, "--yes" in asked.err) == (1, True, True)
    assert referee("competitions", "push", slug, "--yes").code == 0

    assert referee("competitions", "pull", slug, "-p", "copy").code == 0
    assert Path("copy/private/solution.csv").read_bytes() == solution(private_shift=1)
    assert Path("copy/private/.gitignore").read_text().endswith("*\n")
    assert "up to date" in referee("competitions", "push", "copy").out
    Path("copy/description.md").write_text("Not pushed yet")
    assert referee("competitions", "pull", slug, "-p", "copy").code == 1
    assert Path("copy/description.md").read_text() == "Not pushed yet"
