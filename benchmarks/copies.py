"""Does the copy check find planted copies, and how long does it take in a large class?"""

import time

from benchmarks.classmates import COPIES, TASKS, Task, train_class
from benchmarks.crowd import STACKS, UPLOADS, Crowd, memory, running
from scoring.similarity import Entry, find_copies

SEEDS, TOP, TEAMS = 3, 15, 300
KINDS = {"numbers": "numbers", "probabilities": "numbers", "labels": "labels"}


def found_in_top(task: Task, seed: int) -> int:
    drawn = train_class(task, seed)
    entries = [Entry(number, team) for number, (team, _) in enumerate(drawn.submissions)]
    sent = [values[:, None] for _, values in drawn.submissions]
    common = [drawn.baseline[:, None], drawn.truth[:, None]]
    matches = find_copies(KINDS[task.output], entries, sent.__getitem__, common).matches
    top = {frozenset((match.first.team, match.second.team)) for match in matches[:TOP]}
    return len(top & drawn.planted.keys())


def at_scale() -> str:
    """Through the API and a worker, reading every file from the store."""
    with running(STACKS[0]) as site:
        crowd = Crowd(site, TEAMS, files=TEAMS * UPLOADS)
        start, peak = time.perf_counter(), 0
        while crowd.ask("GET", f"{crowd.api}/similarity")["status"] != "ready":
            for _ in range(5):
                peak = max(peak, *(one.rss for one in memory(site)))
                time.sleep(0.1)
        return f"{time.perf_counter() - start:.0f} s, {peak / 1e6:.0f} MB in the largest process"


def main() -> None:
    print(f"| Task | Of {COPIES} planted copies, in the top {TOP} pairs |\n|---|---|")
    for name, task in TASKS.items():
        counts = (str(found_in_top(task, seed)) for seed in range(SEEDS))
        print(f"| {name} ({task.output}) | {', '.join(counts)} |", flush=True)
    print(f"\n{TEAMS} teams x {UPLOADS} submissions x 10,000 rows: {at_scale()}")


if __name__ == "__main__":
    main()
