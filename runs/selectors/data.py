"""What the pages tell students about the files that their code finds."""

from django.conf import settings
from django.db.models import QuerySet

from competitions.models import CUSTOM, Competition, DataFile
from competitions.selectors.keys import data_file, key_of
from scoring.sandbox.cases import find
from scoring.sandbox.config import MB
from scoring.sandbox.running import OUTPUT, SAMPLE, TEST, TRAIN
from scoring.sandbox.starters import Task


def extra_files(competition: Competition) -> QuerySet[DataFile]:
    """Published files that are laid beside train.csv and test.csv."""
    others = competition.files.filter(
        role=DataFile.Role.OTHER, size__lte=settings.SANDBOX_DISK_MB * MB
    )
    return others.exclude(name__in=[TRAIN, TEST, SAMPLE, OUTPUT])


def starter_task(competition: Competition) -> Task:
    solution = competition.solution
    train = data_file(competition, DataFile.Role.TRAIN)
    names = train.preview["names"] if train and train.preview else []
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
