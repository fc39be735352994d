"""Making a competition's files from one labelled table."""

import secrets
from dataclasses import asdict, replace
from typing import Any

from django.core.files import File

from common import files
from competitions.models import Competition, DataFile, SourceTable
from competitions.services.preparing import DataChange, MetricChoice, NewFile
from courses.access import Access
from scoring.datasets import SplitPlan, describe, split_table
from scoring.tables import DATASET_LIMITS, Table, read_table


def fresh_seed() -> int:
    return secrets.randbits(63)


def keep_table(access: Access, file: "File[Any]") -> SourceTable:
    """Store an instructor's table, once it is known that it can be read."""
    access.require_instructor()
    files.check_size(file, DATASET_LIMITS.max_bytes)
    describe(read_table(file.read(), DATASET_LIMITS))
    with files.Batch(f"courses/{access.course.pk}") as batch:
        return SourceTable.objects.create(
            course=access.course, name=files.clean_name(file.name), file=batch.store(file).key
        )


def table_of(source: SourceTable) -> Table:
    return read_table(files.read(source.file), DATASET_LIMITS)


def split_data(source: SourceTable, plan: SplitPlan, metric: MetricChoice) -> DataChange:
    """What `create_competition` or `update_competition` needs to take on this split."""
    split = split_table(table_of(source), plan)
    notices = [notice.to_json() for notice in split.notices]
    return DataChange(
        add=[
            NewFile("train.csv", split.train, DataFile.Role.TRAIN),
            NewFile("test.csv", split.test, DataFile.Role.TEST),
        ],
        solution=split.solution,
        id_column=split.id_column,
        metric=metric,
        origin={"source": source, "split": asdict(plan) | {"notices": notices}},
    )


def source_to_split_again(competition: Competition) -> SourceTable | None:
    """Once students may have the training file, another split would test them on its rows."""
    untouched = not (competition.published or competition.teams.exists())
    return competition.source if untouched else None


def plan_of(split: dict[str, Any]) -> SplitPlan:
    """The plan in a competition's `split` field."""
    plan = SplitPlan(**{name: value for name, value in split.items() if name != "notices"})
    return replace(plan, drop=tuple(plan.drop))
