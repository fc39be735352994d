"""Deadline night: boards, uploads, a rush and a rescore. It needs wrk on PATH.

The load comes from this machine, so it shares the cores with the site.
"""

import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from statistics import median, quantiles

from benchmarks.crowd import (
    STACKS,
    UPLOADS,
    Crowd,
    milliseconds,
    predictions,
    print_table,
    running,
    solution,
)
from tests.support.programs import program, wait_for

TEAMS, REPEATS = 300, 40
RUSH, SENDERS, READERS, READING_PAUSE = 1000, 4, 4, 0.2
_FINISHED = """
import sys
from competitions.models import Submission
for row in Submission.objects.filter(pk__in=sys.stdin.read().split()).order_by("pk"):
    assert row.status == "scored", row.status
    print(row.finished_at.isoformat())
"""


def board_rate(crowd: Crowd) -> str:
    url = f"{crowd.site.url}/api/v1{crowd.api}/leaderboard"
    token = f"Authorization: Bearer {crowd.students[0].token}"
    report = subprocess.check_output(
        [program("wrk"), "-t1", "-c4", "-d10s", "-H", token, url], text=True
    )
    assert "Non-2xx" not in report, report
    return f"{float(re.findall(r'Requests/sec: +(.+)', report)[0]):.0f} req/s"


def pages(small: Crowd, large: Crowd) -> dict[str, str]:
    """Timed in turns, so that drift falls on all three alike."""
    one, other = (crowd.browser(crowd.students[0]) for crowd in (small, large))
    requests = [
        partial(one.get, "/client/"),
        partial(one.get, f"{small.page}/leaderboard/"),
        partial(other.get, f"{large.page}/leaderboard/"),
    ]
    turns = [
        [milliseconds(lambda: request().raise_for_status()) for request in requests]  # noqa: B023
        for _ in range(200)
    ]
    empty, usual, tenfold = map(median, zip(*turns, strict=True))
    return {
        "Board page, 300 teams": f"{usual:.1f} ms",
        "… against the emptiest signed-in page": f"{usual / empty:.1f}x",
        "… at 3,000 teams, against 300": f"{tenfold / usual:.2f}x",
    }


def scored_at(crowd: Crowd, ids: list[int]) -> list[float]:
    """By the worker's own clock, which no polling disturbs."""
    lines = crowd.site.python(_FINISHED, " ".join(map(str, ids))).split()
    return [datetime.fromisoformat(line).timestamp() for line in lines]


def uploads(crowd: Crowd, repeats: int = REPEATS) -> tuple[float, float]:
    """Median milliseconds from sending to the reply, and to the score."""
    ids, starts, replies = [], [], []
    for number in range(repeats):
        data = predictions(10**6 + number)
        starts.append(time.time())
        ids.append(crowd.send(crowd.students[number], data))
        replies.append(time.time() - starts[-1])
        time.sleep(0.37)
    waits = [end - start for start, end in zip(starts, scored_at(crowd, ids), strict=True)]
    return median(replies) * 1000, median(waits) * 1000


def rush(crowd: Crowd) -> dict[str, str]:
    """Any reply but a success ends the benchmark."""
    files, over = [predictions(10**7 + number) for number in range(RUSH)], threading.Event()

    def read(number: int) -> list[float]:
        get, times = crowd.browser(crowd.students[number]).get, []
        while not over.wait(READING_PAUSE):
            times.append(milliseconds(lambda: get(f"{crowd.page}/leaderboard/").raise_for_status()))
        return times

    def send(number: int) -> int:
        return crowd.send(crowd.students[number % TEAMS], files[number])

    with ThreadPoolExecutor(READERS) as readers, ThreadPoolExecutor(SENDERS) as senders:
        readings, start = readers.map(read, range(READERS)), time.time()
        try:
            ids = sorted(senders.map(send, range(RUSH)))
            crowd.teacher.result(ids[-1], 300)
        finally:
            over.set()
        times = [one for reader in readings for one in reader]
    return {
        "Rush: 1,000 uploads all scored": f"{max(scored_at(crowd, ids)) - start:.1f} s",
        "Rush: board page, p95": f"{quantiles(times, n=20)[-1]:.0f} ms",
    }


def rescore(crowd: Crowd) -> dict[str, str]:
    start = time.perf_counter()
    crowd.ask("POST", f"{crowd.api}/solution", files={"solution": ("new.csv", solution(0.5))})
    _, wait = uploads(crowd, 10)
    wait_for(lambda: crowd.ask("GET", f"{crowd.api}/rescore")["status"] == "idle", 600, every=0.5)
    return {
        "Rescoring 6,000 submissions": f"{time.perf_counter() - start:.0f} s",
        "… upload to score meanwhile": f"{wait:.0f} ms",
    }


def measure(stack: str) -> dict[str, str]:
    with running(stack) as site:
        small, large = Crowd(site, TEAMS, TEAMS, files=TEAMS * UPLOADS), Crowd(site, 10 * TEAMS)
        found = {
            "Board as JSON, 300 teams": board_rate(small),
            "Board as JSON, 3,000 teams": board_rate(large),
            **pages(small, large),
        }
        reply, wait = uploads(small)
        found |= {"Upload request": f"{reply:.0f} ms", "Upload to score": f"{wait:.0f} ms"}
        found |= rescore(small)
        small.settle()
        return found | rush(small)


def main() -> None:
    stacks = [one for one in STACKS if all(word in one.lower() for word in sys.argv[1:])]
    print_table("", {stack: measure(stack) for stack in stacks})


if __name__ == "__main__":
    main()
