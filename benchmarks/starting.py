"""How soon `serve` is ready, and what it uses when idle: python -m benchmarks.starting

Ready means that /healthz answers. Memory is summed over all of the site's processes: RSS counts a
page that they share once for each, and PSS once in all. PostgreSQL and Redis are not counted.
"""

import tempfile
import time
from statistics import median

from tests.operations.classroom import Classroom
from tests.support.server import Site
from tests.support.services import Postgres, Redis

STARTS = 3
IDLE_SECONDS = 10


def start(site: Site) -> float:
    began = time.perf_counter()
    site.serve()
    return time.perf_counter() - began


def idle(site: Site) -> str:
    time.sleep(3)
    family = site.family()
    before = sum(sum(process.cpu_times()[:2]) for process in family)
    time.sleep(IDLE_SECONDS)
    used = sum(sum(process.cpu_times()[:2]) for process in family) - before
    memory = [process.memory_full_info() for process in family]
    rss, pss = (sum(getattr(one, kind) for one in memory) / 1e6 for kind in ("rss", "pss"))
    return f"{rss:.0f} MB RSS, {pss:.0f} MB PSS, {used / IDLE_SECONDS:.1%} of a core"


def measure(stack: str, **settings: str) -> None:
    first, again = [], []
    for turn in range(STARTS):
        with tempfile.TemporaryDirectory() as folder, Site(folder, **settings) as site:
            first.append(start(site))
            site.stop()
            again.append(start(site))
            if turn == 0:
                fresh = idle(site)
                classroom = Classroom(site, students=10, rows=10_000)
                for student in classroom.students * 3:
                    classroom.score(student)
                    classroom.board()
                used = idle(site)
    print(f"| {stack} | {median(first):.1f} s | {median(again):.1f} s | {fresh} | {used} |")


def main() -> None:
    print("| Stack | First start | Later start | Idle | Idle after 30 uploads |")
    print("|---|--:|--:|---|---|")
    measure("Embedded", DATABASE_URL="", REDIS_URL="")
    with Postgres(durable=True) as postgres, Redis() as redis:
        measure("PostgreSQL and Redis", DATABASE_URL=postgres.url, REDIS_URL=redis.url)


if __name__ == "__main__":
    main()
