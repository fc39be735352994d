"""Breaks a site in each way during a rush, checks that nothing is lost, and times its recovery.

It takes about ten minutes. Name drills or stacks to run only those: `... drills services redis`.
"""

import sys
import tempfile
from pathlib import Path

from tests.operations.drills import faults
from tests.operations.drills.stage import stage

STUDENTS, ROWS = 60, 10_000
SENDERS, PAUSE_SECONDS = 4, 0.3
OUTAGE_SECONDS = 8


def main() -> None:
    stacks = [word for word in sys.argv[1:] if word in faults.DRILLS] or list(faults.DRILLS)
    words = [word for word in sys.argv[1:] if word not in faults.DRILLS] or [""]
    print("| Stack | Drill | Accepted | Not accepted | Slowest answer | Resumed | Caught up |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for stack in stacks:
        with (
            tempfile.TemporaryDirectory() as folder,
            stage(Path(folder), stack, students=STUDENTS, rows=ROWS, short=False) as scene,
        ):
            for drill in faults.DRILLS[stack]:
                if not any(word in drill.__name__ for word in words):
                    continue
                got = faults.run(
                    drill, scene, senders=SENDERS, pause=PAUSE_SECONDS, outage=OUTAGE_SECONDS
                )
                print(
                    f"| {stack} | {drill.__name__.replace('_', ' ')} | {got.acknowledged} "
                    f"| {got.unacknowledged} | {got.slowest_answer:.1f} s | {got.resumed:.1f} s "
                    f"| {got.caught_up:.1f} s |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
