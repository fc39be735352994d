"""Everything that the runs of one competition's code need, read from the store."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import lru_cache

from common import files
from competitions.models import CUSTOM, Competition, DataFile, Solution
from competitions.selectors.keys import key_of
from runs.selectors.data import extra_files
from runs.selectors.limits import limits_of, site_sandbox
from scoring.answer_key import AnswerKey
from scoring.messages import Message, Refused
from scoring.metrics.base import CLASSIFYING
from scoring.sandbox.cases import Columns, Layout, count, find, plain
from scoring.sandbox.config import Run, SandboxError
from scoring.sandbox.interpreters import find_r
from scoring.sandbox.launch import Source
from scoring.sandbox.programs import Language, Program, read_program
from scoring.sandbox.running import run_program
from scoring.tables import DATASET_LIMITS, read_table

NO_TABLES = Message(
    "Code cannot run in this competition, because its training and test files are not both tables "
    "that Referee can read. Tell your instructor."
)


@dataclass(frozen=True)
class Bench:
    key: AnswerKey
    layout: Layout
    train: Columns
    test: Columns  # for the hidden run alone


@lru_cache(maxsize=4)
def columns_of(file: str) -> Columns:
    return plain(read_table(files.read(file)))


def bench_of(competition: Competition) -> Bench:
    """Raises Refused, with a message that quotes nothing of the test file."""
    solution = competition.solution
    tables = competition.files.filter(size__lte=DATASET_LIMITS.max_bytes)
    by_role = {file.role: str(file.file) for file in tables}
    try:
        train, test = (
            columns_of(by_role[role]) for role in (DataFile.Role.TRAIN, DataFile.Role.TEST)
        )
    except (KeyError, Refused):
        raise Refused(NO_TABLES) from None
    if not count(train) or not count(test):
        raise Refused(NO_TABLES)
    key = key_of(solution)
    sample_row = _sample_row(solution, by_role.get(DataFile.Role.SAMPLE))
    classes = key.metric.takes in CLASSIFYING
    return Bench(
        key, Layout(key.id_column, key.target_columns, list(test), sample_row, classes), train, test
    )


def _sample_row(solution: Solution, published: str | None) -> dict[str, str]:
    """Only the instructor's own sample can say what a custom metric takes."""
    sample = columns_of(
        published if published and solution.metric == CUSTOM else str(solution.constant)
    )
    id_name = find(sample, solution.id_column)
    return {name: cells[0].as_py() for name, cells in sample.items() if name != id_name}


def program_of(name: str, file: object) -> Program:
    program = read_program(name, files.read(file))
    if program.language is Language.R:
        try:
            find_r(site_sandbox().rscript)
        except SandboxError:
            raise Refused(
                Message("R is not installed on this site. Send Python, or ask for R to be added.")
            ) from None
    return program


def run(competition: Competition, program: Program, inputs: Mapping[str, Source]) -> Run:
    """The competition's other data files are laid beside `inputs`."""
    limits = limits_of(competition)
    with ExitStack() as stack:
        extras = {
            file.name: stack.enter_context(files.local_path(file.file))
            for file in extra_files(competition)
        }
        return run_program(site_sandbox(), program, {**extras, **inputs}, limits)
