"""An instructor's own metric, under Kaggle's contract: score(solution, submission, id column)."""

import json
import math
from dataclasses import dataclass

from scoring.messages import Message, Refused
from scoring.sandbox.config import Limits, Sandbox
from scoring.sandbox.guard import run_job
from scoring.sandbox.interpreters import find_python
from scoring.sandbox.launch import Job
from scoring.sandbox.mounts import OURS
from scoring.sandbox.programs import Language, Program, read_program
from scoring.sandbox.running import as_cells

INPUTS, RESULT = ("solution.csv", "submission.csv"), "result.json"
LONGEST_MESSAGE = 1000


@dataclass(frozen=True)
class Measured:
    """Either a score, or trouble. Of the trouble, a student may see only `visible`."""

    score: float | None = None
    visible: str | None = None  # the text of a ParticipantVisibleError
    trouble: Message | None = None
    log: str = ""


def read_metric(name: str, data: bytes) -> Program:
    program = read_program(name, data)
    if program.language is not Language.PYTHON:
        raise Refused(Message("A custom metric must be written in Python."))
    return program


def measure(
    sandbox: Sandbox,
    metric: Program,
    solution: bytes,
    submission: bytes,
    id_column: str,
    limits: Limits,
) -> Measured:
    """Score one split, given as two aligned CSV files.

    Each split has a run of its own, so nothing said of the public rows depends on a private one.
    """
    job = Job(
        find_python(sandbox.python),
        [f"{OURS}/metric.py", id_column, *as_cells(metric)],
        files={
            name: content
            for name, content in metric.files.items()
            if name.partition("/")[0] not in (*INPUTS, RESULT)
        },
        inputs=dict(zip(INPUTS, (solution, submission), strict=True)),
        output=RESULT,
    )
    run = run_job(sandbox, job, limits)
    if run.output is None:
        return Measured(trouble=run.detail, log=run.log)
    try:
        result = json.loads(run.output)
    except (ValueError, RecursionError):
        result = None
    match result:
        case {"score": float(score)} if math.isfinite(score):
            return Measured(score, log=run.log)
        case {"visible": str(text)}:
            text = text[:LONGEST_MESSAGE].replace("\0", "").encode(errors="replace").decode()
            trouble = Message("The metric refused the file: %(reason)s", {"reason": text})
            return Measured(visible=text, trouble=trouble, log=run.log)
        case {"score": value} | {"returned": value}:
            trouble = Message(
                "score() returned %(value)s. It must return one finite float.",
                {"value": ascii(value).strip("'")[:80]},
            )
        case _:
            trouble = Message(
                "The metric defines no function score(solution, submission, row_id_column_name)."
            )
    return Measured(trouble=trouble, log=run.log)
