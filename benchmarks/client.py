"""Each command of the client, from start to exit, and a 2 GB data file up and down."""

import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from time import sleep

from benchmarks.crowd import STACKS, Crowd, memory, milliseconds, predictions, print_table, running
from tests.support.server import ROOT, Person

CLASSES, REPEATS, LARGE_MB = (30, 3000), 5, 2048


def referee(crowd: Crowd, person: Person, folder: Path, words: str) -> float:
    site = {"REFEREE_URL": crowd.site.url, "REFEREE_TOKEN": person.token}
    # With -S it sees no installed package, as in an environment of its own.
    command = [sys.executable, "-S", "-m", "referee_client", *words.split()]
    env = os.environ | site | {"PYTHONPATH": str(ROOT / "client")}
    run = partial(subprocess.run, command, env=env, cwd=folder, check=True, capture_output=True)
    return milliseconds(run)


def commands(crowd: Crowd, folder: Path) -> dict[str, str]:
    (folder / "mine.csv").write_bytes(predictions(0))
    student, teacher, this = crowd.students[0], crowd.teacher, f"-c {crowd.slug}"
    lines = {
        "--help": (student, "--help"),
        "list": (student, "competitions list"),
        "files": (student, f"competitions files {this}"),
        "download": (student, f"competitions download {this} --force"),
        "submit, to the score": (student, f"submit mine.csv {this}"),
        "submissions": (student, f"competitions submissions {this}"),
        "leaderboard --show": (student, f"competitions leaderboard {this} --show"),
        "leaderboard --download": (student, f"competitions leaderboard {this} --download"),
        "pull": (teacher, f"competitions pull {this} -p {crowd.slug} --force"),
        "push, with no change": (teacher, f"competitions push {crowd.slug}"),
    }
    return {
        name: f"{median(referee(crowd, who, folder, words) for _ in range(REPEATS)):.0f} ms"
        for name, (who, words) in lines.items()
    }


def transfer(crowd: Crowd, person: Person, folder: Path, words: str) -> str:
    """A student reads the board meanwhile."""

    def used() -> int:
        return sum(one.pss for one in memory(crowd.site))

    board = partial(crowd.browser(crowd.students[0]).get, f"{crowd.page}/leaderboard/")
    before, peak, pages = used(), 0, []
    with ThreadPoolExecutor(1) as pool:
        took = pool.submit(referee, crowd, person, folder, words)
        while not took.done():
            pages.append(milliseconds(lambda: board().raise_for_status()))
            peak = max(peak, used() - before)
            sleep(0.1)
    return (
        f"{took.result() / 1000:.0f} s; the site grew by {peak / 1e6:.0f} MB; "
        f"board p95 {quantiles(pages, n=20)[-1]:.0f} ms"
    )


def large_file(crowd: Crowd, folder: Path) -> None:
    noise = os.urandom(2**20)
    with zipfile.ZipFile(folder / crowd.slug / "data" / "images.zip", "w") as archive:
        for number in range(LARGE_MB):
            archive.writestr(f"images/{number}.png", noise)
    push = f"competitions push {crowd.slug} --yes"
    download = f"competitions download -c {crowd.slug} -f images.zip"
    print(f"\n2 GB up: {transfer(crowd, crowd.teacher, folder, push)}")
    print(f"2 GB down: {transfer(crowd, crowd.students[0], folder, download)}")


def main() -> None:
    with running(STACKS[0]) as site, tempfile.TemporaryDirectory() as folder:
        crowds = {f"{teams:,} teams": Crowd(site, teams) for teams in CLASSES}
        print_table("Command", {name: commands(one, Path(folder)) for name, one in crowds.items()})
        large_file(next(iter(crowds.values())), Path(folder))


if __name__ == "__main__":
    main()
