"""The data for a competition's clone, and who could know its answers."""

import hashlib
from dataclasses import dataclass, field, replace

import numpy as np

from catalogue.examples import EXAMPLES
from catalogue.examples.base import Problem
from catalogue.models import Origin
from catalogue.selectors import fingerprint
from catalogue.services.building import data_of, warnings_about
from common import files
from competitions.models import Competition, DataFile, Solution
from competitions.services import splitting
from competitions.services.preparing import DataChange, MetricChoice, NewFile, own_files
from scoring.datasets import add_usage, split_table
from scoring.messages import Message, Refused
from scoring.tables import read_table, write_csv

SAME_ROWS = Message(
    "The test rows are the same as last term's. Students who took part then have scores and "
    "predictions for them, and could pass them on."
)
PUBLISHED = Message(
    "Last term's solution was set to be published after the reveal, so its students could know "
    "every answer."
)
PRACTICE = Message(
    "Last term, practice uploads got private scores, from which answers can be worked out."
)
NEW_BOARDS = Message("Which rows are public and which private was drawn again.")
NEW_SPLIT = Message("The table was split afresh.")
NEW_DATA = Message("The data was drawn afresh.")
NEW_SECRET = Message("The data was drawn afresh, with a new secret shape and coefficients.")
CHANGED = Message(
    "The files were changed after Referee made them, so they were copied as they are now."
)


@dataclass(frozen=True)
class Renewal:
    """`data` lacks the metric. Only with `same_rows` do old predictions fit the new test file."""

    data: DataChange
    same_rows: bool
    warnings: list[Message]
    notes: list[Message] = field(default_factory=list)
    problem: Problem | None = None  # an example's, to fit its baselines on


def renew(competition: Competition, solution: Solution, origin: Origin, fresh: bool) -> Renewal:
    if fresh and origin.data == fingerprint(competition):
        return _redrawn(competition, origin)
    if fresh and _split_by_referee(competition):
        return _split_again(competition)
    kept = _kept(competition, solution, origin)
    if fresh and (origin.example or competition.source):
        kept = replace(kept, notes=[CHANGED])
    if fresh and (unsplit := _before_usage(competition, solution)):
        split = {**competition.split, "seed": splitting.fresh_seed()}
        data = replace(kept.data, solution=unsplit, origin={**kept.data.origin, "split": split})
        return replace(kept, data=data, notes=[*kept.notes, NEW_BOARDS])
    return kept


def _copies(competition: Competition, *roles: DataFile.Role) -> list[NewFile]:
    return [
        NewFile(file.name, files.open_stored(file.file), DataFile.Role(file.role))
        for file in own_files(competition)
        if file.role in roles
    ]


def _with_other_files(competition: Competition, data: DataChange) -> DataChange:
    return replace(data, add=[*data.add, *_copies(competition, DataFile.Role.OTHER)])


def _given_away(competition: Competition) -> list[Message]:
    causes = ((PUBLISHED, competition.solution_published), (PRACTICE, competition.practice_private))
    return [message for message, applies in causes if applies]


def _kept(competition: Competition, solution: Solution, origin: Origin) -> Renewal:
    data = DataChange(
        add=_copies(competition, *DataFile.Role),
        solution=files.read(solution.file),
        id_column=solution.id_column,
        origin={name: getattr(competition, name) for name in ("source", "split", "generator")},
    )
    inherited = [Message.from_json(warning) for warning in origin.warnings]
    found = [SAME_ROWS, *_given_away(competition)]
    return Renewal(data, True, [*found, *(one for one in inherited if one not in found)])


def _redrawn(competition: Competition, origin: Origin) -> Renewal:
    secret = bool(competition.generator and competition.generator["secret"])
    problem = EXAMPLES[origin.example].draw(np.random.default_rng(), secret)
    data = _with_other_files(competition, data_of(problem))
    note = NEW_SECRET if secret else NEW_DATA
    return Renewal(data, False, warnings_about(problem), [note], problem)


def _split_by_referee(competition: Competition) -> bool:
    """Splitting again must not undo corrections that the instructor made to the files."""
    if competition.source is None:
        return False
    split = split_table(
        splitting.table_of(competition.source), splitting.plan_of(competition.split)
    )
    made = (split.train, split.test, split.solution)
    return sorted(hashlib.sha256(data).hexdigest() for data in made) == fingerprint(competition)


def _split_again(competition: Competition) -> Renewal:
    assert competition.source is not None
    plan = replace(splitting.plan_of(competition.split), seed=splitting.fresh_seed())
    data = splitting.split_data(competition.source, plan, MetricChoice(competition.solution.metric))
    warning = Message(
        "About %(percent)s%% of the new test rows were in last term's training file, with their "
        "labels. Anyone who gets that file can look them up.",
        {"percent": round(100 * (1 - plan.test_share))},
    )
    warnings = [SAME_ROWS if plan.method == "time" else warning, *_given_away(competition)]
    return Renewal(_with_other_files(competition, data), False, warnings, [NEW_SPLIT])


def _before_usage(competition: Competition, solution: Solution) -> bytes | None:
    """The solution without its Usage column, if it was Referee that drew that column."""
    data = files.read(solution.file)
    table = read_table(data, expected=(solution.id_column, "Usage"))
    if table.header[-1] != "Usage":
        return None
    columns = zip(table.header[:-1], table.columns, strict=False)
    unsplit = write_csv({name: cells.combine_chunks() for name, cells in columns})
    try:
        drawn = add_usage(unsplit, competition.split["seed"], id_column=solution.id_column)
    except Refused:  # too few groups for Referee to have split them
        return None
    return unsplit if drawn == data else None
