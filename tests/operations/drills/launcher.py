"""`referee-server`, with faults that a drill can switch on.

An upload's note makes its job slow or fatal, and a file named `twice` doubles every message.
DRILL_LEASE_SECONDS shortens the wait for a dead worker.
"""

import os
import signal
import sys
import time
from datetime import timedelta
from pathlib import Path

import django


def plant_faults():
    from common import queue
    from competitions.work import leases, runner, scoring

    score, send = scoring.score, queue.send

    def score_with_faults(submission):
        if submission.message.endswith("fatal"):
            os.kill(os.getpid(), signal.SIGKILL)
        if submission.message.endswith("slow") and submission.tries == 1:
            time.sleep(1.5)
        score(submission)

    def send_with_faults(*message):
        for _ in range(2 if Path("twice").exists() else 1):
            send(*message)

    scoring.score, queue.send = score_with_faults, send_with_faults
    if seconds := float(os.environ.get("DRILL_LEASE_SECONDS", 0)):
        leases.LEASE, leases.RENEWAL_SECONDS = timedelta(seconds=seconds), seconds / 4
        runner.PAUSE_SECONDS = seconds / 4


if __name__ == "__main__":
    from referee.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "referee.settings"
    django.setup()
    plant_faults()
    sys.exit(main())
