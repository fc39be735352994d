"""An instructor's own metric, under Kaggle's contract: score(solution, submission, id column)."""

import json
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.answer_key import AnswerKey
from scoring.judge import Verdict, align
from scoring.messages import Message, Refused
from scoring.sandbox.cases import Columns, find, plain, take
from scoring.sandbox.config import Limits, Run, Sandbox
from scoring.sandbox.guard import run_job
from scoring.sandbox.interpreters import find_python
from scoring.sandbox.launch import Job
from scoring.sandbox.mounts import OURS
from scoring.sandbox.programs import Language, Program, read_program
from scoring.sandbox.running import as_cells
from scoring.tables import write_csv

INPUTS, RESULT = ("solution.csv", "submission.csv"), "result.json"
LONGEST_MESSAGE = 1000
LOG_END = 2000
PUBLIC_ROWS, PRIVATE_ROWS = Message("the public rows"), Message("the private rows")


@dataclass(frozen=True)
class Measured:
    """Either a score, or trouble. Of the trouble, a student may see only `visible`."""

    score: float | None = None
    visible: str | None = None  # the text of a ParticipantVisibleError
    trouble: Message | None = None
    log: str = ""

    @property
    def for_students(self) -> Message:
        if self.visible is not None:
            return _refusal(self.visible)
        return Message(
            "The competition's metric could not score these predictions. Compare your file with "
            "the sample submission. If it matches, tell your instructor, who can see the cause."
        )

    def notes(self, rows: Message) -> list[Message]:
        if self.trouble is None:
            return []
        return [
            Message(
                "The custom metric failed on %(rows)s. %(trouble)s\n%(log)s",
                {"rows": rows, "trouble": self.trouble, "log": self.log[-LOG_END:].rstrip()},
            )
        ]


def _refusal(text: str) -> Message:
    return Message("The metric refused the predictions: %(reason)s", {"reason": text})


def read_metric(name: str, data: bytes) -> Program:
    program = read_program(name, data)
    if program.language is not Language.PYTHON:
        raise Refused(Message("A custom metric must be written in Python."))
    return program


@dataclass(frozen=True)
class Scorer:
    sandbox: Sandbox
    metric: Program
    limits: Limits

    def judge(
        self, key: AnswerKey, solution: Columns, data: bytes
    ) -> tuple[Verdict, list[Message]]:
        """The verdict, and what staff alone are told. `solution` is in the key's order.

        Each split has a run of its own, so nothing said of the public rows depends on a private
        one. Trouble on the private rows leaves the file scored, without a private score.
        """
        try:
            table = align(key, data)
        except Refused as refusal:
            return Verdict("rejected", errors=refusal.messages), []
        usage = find(solution, "Usage")
        solution = {name: cells for name, cells in solution.items() if name != usage}
        solution[find(solution, key.id_column) or key.id_column] = key.ids
        submission = plain(table)

        def on(split: NDArray[np.bool_]) -> Measured:
            rows = np.flatnonzero(split)
            return self.measure(take(solution, rows), take(submission, rows), key.id_column)

        public = on(key.public)
        if public.score is None:
            return Verdict("rejected", errors=[public.for_students]), public.notes(PUBLIC_ROWS)
        private = on(key.private) if key.private.any() else Measured()
        verdict = Verdict("scored", public.score, private.score, notices=table.notices)
        return verdict, private.notes(PRIVATE_ROWS)

    def measure(self, solution: Columns, submission: Columns, id_column: str) -> Measured:
        job = Job(
            find_python(self.sandbox.python),
            [f"{OURS}/metric.py", id_column, *as_cells(self.metric)],
            files={
                name: content
                for name, content in self.metric.files.items()
                if name.partition("/")[0] not in (*INPUTS, RESULT)
            },
            inputs=dict(zip(INPUTS, map(write_csv, (solution, submission)), strict=True)),
            output=RESULT,
        )
        return _read_result(run_job(self.sandbox, job, self.limits))


def _read_result(run: Run) -> Measured:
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
            return Measured(visible=text, trouble=_refusal(text), log=run.log)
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
