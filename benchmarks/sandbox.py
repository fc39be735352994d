"""What the sandbox and the queue add to a student's code: python -m benchmarks.sandbox

"By hand" is the same interpreter on the same files in a plain folder. Each pair is timed in turns,
and the figures are medians.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from scoring.sandbox.cases import Layout, plain, take
from scoring.sandbox.config import Limits, Sandbox
from scoring.sandbox.launch import THREAD_VARIABLES
from scoring.sandbox.programs import read_program
from scoring.sandbox.running import run_program
from scoring.tables import read_table
from tests.operations.classroom import Classroom
from tests.support.programs import wait_for
from tests.support.server import Person, Site

COPY = b"import shutil; shutil.copy('sample_submission.csv', 'submission.csv')"
COPY_IN_R = b"invisible(file.copy('sample_submission.csv', 'submission.csv', overwrite = TRUE))"
FLOOD = 20
Files = Mapping[str, bytes]


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def by_hand(name: str, source: bytes, inputs: Files) -> float:
    command = ["Rscript" if name.endswith(".R") else sys.executable, name]
    env = os.environ | dict.fromkeys(THREAD_VARIABLES, "2")
    with tempfile.TemporaryDirectory() as folder:
        for file, content in {**inputs, name: source}.items():
            Path(folder, file).write_bytes(content)
        return seconds(partial(subprocess.run, command, cwd=folder, env=env, check=True))


def guarded(name: str, source: bytes, inputs: Files) -> float:
    start = time.perf_counter()
    ran = run_program(Sandbox(), read_program(name, source), inputs, Limits())
    assert ran.output, ran.log
    return time.perf_counter() - start


def compare(what: str, hand: Callable[[], float], ours: Callable[[], float], times: int) -> None:
    pairs = [(hand(), ours()) for _ in range(times + 1)][1:]  # the first warms the caches
    cells = [median(one) for one in (*zip(*pairs, strict=True), [b - a for a, b in pairs])]
    print(f"| {what} |", " | ".join(f"{1000 * cell:,.0f} ms" for cell in cells), "|", flush=True)


def one_run() -> None:
    sample = {"sample_submission.csv": b"id,y\n1,1\n"}
    for what, *run in (
        ("One run, Python", "main.py", COPY, sample),
        ("One run, R", "main.R", COPY_IN_R, sample),
        ("One run, Python, 10 MB of data", "main.py", COPY, sample | {"train.csv": bytes(10**7)}),
    ):
        compare(what, partial(by_hand, *run), partial(guarded, *run), 30)


def send(student: Person, slug: str, name: str, source: bytes) -> int:
    reply = student.api.post(f"/competitions/{slug}/submissions", files={"file": (name, source)})
    return int(reply.raise_for_status().json()["id"])


def scored(student: Person, submission_id: int) -> None:
    result = student.result(submission_id)
    assert result["status"] == "scored", result


def three_runs(files: Files) -> list[Files]:
    """The files of the trial, the hidden run and the training run."""
    train, test = (plain(read_table(files[name])) for name in ("train", "test"))
    layout = Layout("id", ["y"], list(test), {"y": "3"}, classes=False)
    kept, held = layout.hold_out(train, len(test["id"]))
    trial = layout.case(take(train, kept), take(train, held))
    return [trial.files, layout.hidden(train, test, test["id"]), layout.case(train, train).files]


def upload_to_score(classroom: Classroom, rows: int) -> None:
    slug, student = f"rows-{rows}", classroom.students[0]
    runs = three_runs(classroom.create_competition(slug, rows, kind="code"))
    starter = student.api.get(f"/competitions/{slug}/starters/starter.py").content
    compare(
        f"Upload to score, the starter, {rows:,} rows (three runs)",
        lambda: sum(by_hand("main.py", starter, inputs) for inputs in runs),
        lambda: seconds(lambda: scored(student, send(student, slug, "main.py", starter))),
        5,
    )


def flood(classroom: Classroom) -> None:
    classroom.create_competition("flood", kind="code")
    greedy, other = classroom.students[:2]
    slow = b"import time; time.sleep(0.2)\n" + COPY
    queued = [send(greedy, "flood", "main.py", slow) for _ in range(FLOOD)]

    def waiting() -> int:
        replies: list[Any] = [greedy.api.get(f"/submissions/{pk}").json() for pk in queued]
        return sum(reply["status"] != "scored" for reply in replies)

    ahead, start = waiting(), time.perf_counter()
    mine = send(other, "flood", "main.py", slow)
    place = other.api.get(f"/submissions/{mine}/runs").json()["place"]
    scored(other, mine)
    waited, left = time.perf_counter() - start, waiting()
    file = seconds(partial(classroom.score, other))
    wait_for(lambda: not waiting(), every=0.5)
    print(
        f"\nWith {ahead} programs of one team waiting, another team was told place {place} and had "
        f"its score in {waited:.1f} s, while {left} of them still waited. A file was scored "
        f"meanwhile in {1000 * file:.0f} ms. The last of the programs took "
        f"{time.perf_counter() - start:.1f} s."
    )


def main() -> None:
    print("| | By hand | Referee | Added |\n|---|--:|--:|--:|")
    one_run()
    with tempfile.TemporaryDirectory() as folder, Site(folder) as site:
        site.serve()
        classroom = Classroom(site)
        for rows in (1000, 100_000):
            upload_to_score(classroom, rows)
        flood(classroom)


if __name__ == "__main__":
    main()
