"""Answer keys, read from the store once and then kept by each process."""

import json
from functools import lru_cache

from common import files
from competitions.models import Competition, DataFile, Solution
from scoring.answer_key import AnswerKey, ScoringConfig, prepare
from scoring.judge import training_key
from scoring.messages import Message, Refused
from scoring.tables import DATASET_LIMITS


def config_of(solution: Solution) -> ScoringConfig:
    return ScoringConfig(
        metric=solution.metric,
        params=solution.params,
        secondary=tuple(solution.secondary),
        id_column=solution.id_column,
        classes=tuple(solution.classes),
    )


def key_of(solution: Solution) -> AnswerKey:
    return _key(str(solution.file), json.dumps(vars(config_of(solution))))


@lru_cache(maxsize=8)
def _key(file: str, config: str) -> AnswerKey:
    values = json.loads(config)
    values |= {name: tuple(values[name]) for name in ("secondary", "classes")}
    return prepare(files.read(file), ScoringConfig(**values))


def data_file(competition: Competition, role: DataFile.Role) -> DataFile | None:
    return competition.files.filter(role=role).first()


def training_key_of(solution: Solution) -> AnswerKey:
    """A key over the published training rows. Raises Refused if they cannot make one."""
    train = DataFile.objects.filter(
        competition=solution.competition_id,
        role=DataFile.Role.TRAIN,
        size__lte=DATASET_LIMITS.max_bytes,
    ).first()
    if train is None:
        raise Refused(Message("This competition has no training table to compare with."))
    return _training_key(solution, str(solution.file), str(train.file))


@lru_cache(maxsize=2)
def _training_key(solution: Solution, solution_file: str, train_file: str) -> AnswerKey:
    return training_key(key_of(solution), files.read(train_file))
