"""A first program that works on this competition's files."""

import re
from dataclasses import replace

from competitions.models import CUSTOM, Competition, DataFile, Kind
from competitions.selectors.keys import key_of
from scoring.sandbox.cases import find
from scoring.sandbox.starters import Source, Task

DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


def starter_task(competition: Competition) -> Task:
    files = {file.role: file for file in competition.files.exclude(role=DataFile.Role.OTHER)}
    usable = DataFile.Role.TRAIN in files and DataFile.Role.TEST in files
    task = _rule(competition, files[DataFile.Role.TRAIN]) if usable else Task("constant")
    if competition.kind == Kind.CODE:
        return task  # a run finds plain files under the usual names
    return replace(task, sources={role: _source(file) for role, file in files.items()})


def _source(file: DataFile) -> Source:
    preview = file.preview or {}
    semicolons = preview.get("semicolons", False)
    cells = (cell for row in preview.get("rows", []) for cell in row)
    return Source(file.name, semicolons, semicolons and any(map(DECIMAL_COMMA.fullmatch, cells)))


def _rule(competition: Competition, train: DataFile) -> Task:
    solution = competition.solution
    names = train.preview["names"] if train.preview else []
    target = find(names, solution.target_columns[0])
    if solution.metric == CUSTOM or not target or len(solution.prediction_columns) > 1:
        return Task("constant")
    key = key_of(solution)
    columns = find(names, key.id_column) or key.id_column, target, key.prediction_columns[0]
    match key.metric.takes:
        case "numbers" | "labels" as rule:
            return Task(rule, *columns)
        case "probabilities" | "scores":
            return Task("probability", *columns, key.classes[key.settings.positive])
    return Task("constant")
