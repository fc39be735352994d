"""The administrator's choices for running code. docs/sandbox.md describes each."""

import os
import sys


def _number(name: str, default: int) -> int:
    return int(os.environ.get(name) or default)


SANDBOX_PYTHON = os.environ.get("REFEREE_SANDBOX_PYTHON") or sys.executable
SANDBOX_RSCRIPT = os.environ.get("REFEREE_SANDBOX_RSCRIPT") or "Rscript"
SANDBOX_BWRAP = os.environ.get("REFEREE_SANDBOX_BWRAP") or "bwrap"
# The most that an instructor may allow. A submission's runs must all fit in one worker's job.
SANDBOX_SECONDS = min(_number("REFEREE_SANDBOX_SECONDS", 600), 1800)
SANDBOX_MEMORY_MB = _number("REFEREE_SANDBOX_MEMORY_MB", 2048)
SANDBOX_DISK_MB = _number("REFEREE_SANDBOX_DISK_MB", 512)
SANDBOX_PROCESSES = _number("REFEREE_SANDBOX_PROCESSES", 128)
SANDBOX_THREADS = _number("REFEREE_SANDBOX_THREADS", 2)
