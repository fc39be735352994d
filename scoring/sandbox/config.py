"""What the administrator chooses, and the ways in which a run can end."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from scoring.messages import Message

MB = 1024 * 1024
# A busy server is no fault of the program, so this much waiting for a core is not counted.
PATIENCE_SECONDS = 300


@dataclass(frozen=True)
class Sandbox:
    """Where the tools are. `python` needs only its own packages, not Referee.

    `hidden` names the site's data folder and any other secret file or folder. They stay invisible
    even under a folder that a run needs, such as /usr/lib. The checkout is always hidden.
    """

    hidden: tuple[Path, ...] = ()
    python: str = sys.executable
    rscript: str = "Rscript"
    bwrap: str = "bwrap"


@dataclass(frozen=True)
class Limits:
    """Each limit is for all the processes of a run together."""

    wall_seconds: float = 300
    cpu_seconds: float | None = None  # None: the wall time on each of `threads`
    memory_mb: int = 2048  # the files that the run writes count too
    disk_mb: int = 512
    processes: int = 128  # threads count too
    threads: int = 2  # what numerical libraries and n_jobs=-1 are told to use
    log_bytes: int = 64 * 1024
    output_mb: int = 200

    @property
    def cpu_budget(self) -> float:
        return self.wall_seconds * self.threads if self.cpu_seconds is None else self.cpu_seconds


class Outcome(StrEnum):
    """Anything but OK is the program's own doing. Our faults raise SandboxError."""

    OK = "ok"
    ERROR = "error"
    TIME = "time"
    MEMORY = "memory"
    BAD_OUTPUT = "bad_output"

    @property
    def message(self) -> Message:
        """A fixed sentence, which is all that a student may learn of a hidden run."""
        return {
            Outcome.OK: Message("The program ran to its end."),
            Outcome.ERROR: Message(
                "The program stopped with an error. Check that it copes with values that the "
                "training data lacks, such as new categories and empty cells."
            ),
            Outcome.TIME: Message("The program ran out of time. Make it faster and submit again."),
            Outcome.MEMORY: Message(
                "The program ran out of memory. Make it use less and submit again."
            ),
            Outcome.BAD_OUTPUT: Message(
                "The program did not write a valid submission.csv. Check that it writes one "
                "prediction for each row of test.csv."
            ),
        }[self]


@dataclass(frozen=True)
class Run:
    """Of a run that saw hidden rows, a student may be shown `outcome.message` and nothing else."""

    outcome: Outcome
    output: bytes | None  # set exactly when the outcome is OK
    log: str  # standard output and error; the middle of a long one is left out
    detail: Message | None  # the exact cause of a failure
    seconds: float
    cpu_seconds: float  # sampled
    peak_memory_mb: float  # sampled


class SandboxError(Exception):
    """A fault of ours, never of the program: retry, and charge no attempt."""
