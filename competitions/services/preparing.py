"""The slow half of a change to the data or the scoring: read, store and check. No row is saved."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from common import files
from competitions.models import CUSTOM, Competition, DataFile, Solution
from competitions.rules.file_roles import role_by_name
from competitions.selectors.keys import key_of
from competitions.services.samples import preview_of
from scoring import datasets
from scoring.answer_key import AnswerKey, ScoringConfig, prepare
from scoring.statistics import ladder
from scoring.tables import DATASET_LIMITS

MAX_FILES = 100
TABLES = (DataFile.Role.TRAIN, DataFile.Role.TEST)
SOLUTION_NAME = "solution.csv"


@dataclass(frozen=True)
class NewFile:
    """It replaces a file of the same name or role. With no `role`, the name decides."""

    name: str
    content: "File[Any] | bytes"
    role: DataFile.Role | None = None


@dataclass(frozen=True)
class MetricChoice:
    """`scorer` and `higher_is_better` belong to a custom metric."""

    metric: str
    params: Mapping[str, Any] = field(default_factory=dict)
    secondary: Sequence[str] = ()
    scorer: NewFile | None = None
    higher_is_better: bool = False


@dataclass(frozen=True)
class DataChange:
    """Whatever is left out stays as it is."""

    add: Sequence[NewFile] = ()
    remove: Collection[str] = ()
    solution: "File[Any] | bytes | None" = None
    id_column: str | None = None
    metric: MetricChoice | None = None
    # Secret fields of the competition that say where the data came from.
    origin: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Prepared:
    base: tuple[int | None, set[int]]  # what it was prepared against
    added: list[DataFile]
    removed: list[DataFile]
    solution: Solution | None  # if the scoring changes
    fields: dict[str, Any]  # of the competition


def latest_solution(competition: Competition) -> Solution | None:
    return competition.next_solution or competition.current_solution


def own_files(competition: Competition) -> list[DataFile]:
    return list(competition.files.filter(automatic=False)) if competition.pk else []


def base_of(competition: Competition) -> tuple[int | None, set[int]]:
    solution_id = competition.next_solution_id or competition.current_solution_id
    return solution_id, {file.pk for file in own_files(competition)}


def prepare_change(competition: Competition, change: DataChange, batch: files.Batch) -> Prepared:
    """`competition` has the settings that it will have, and may be unsaved."""
    base, existing, old = base_of(competition), own_files(competition), latest_solution(competition)
    staying = [file for file in existing if file.name not in change.remove]
    added = _store_files(change.add, staying, batch)
    if unknown := set(change.remove) - {file.name for file in existing}:
        raise ValidationError(_("There is no data file named %(name)s.") % {"name": min(unknown)})
    names = {file.name for file in added} | set(change.remove)
    roles = {file.role for file in added} - {DataFile.Role.OTHER}
    removed = [file for file in existing if file.name in names or file.role in roles]
    published = [file for file in existing if file not in removed] + added
    if len(published) > MAX_FILES:
        raise ValidationError(_("A competition can have 100 data files. Put the rest in a zip."))

    fields = {"split": competition.split or {"seed": secrets.randbits(63)}, **change.origin}
    new_tables = any(file.role in TABLES for file in [*added, *removed])
    solution = None
    if change.solution is not None or change.metric or new_tables or _new_ladder(competition, old):
        solution, key = _solution(competition, change, published, fields["split"]["seed"], batch)
        if old and not new_tables and _same(solution, old):
            files.discard(str(solution.file), str(solution.constant))
            solution = None
    else:
        assert old is not None
        key = key_of(old)
    with ExitStack() as stack:
        paths = {file.name: stack.enter_context(files.local_path(file.file)) for file in published}
        fields["report"] = datasets.check_competition(key, paths).to_json()
    return Prepared(base, added, removed, solution, fields)


def _new_ladder(competition: Competition, old: Solution | None) -> bool:
    return old is None or old.ladder != competition.ladder


def _same(new: Solution, old: Solution) -> bool:
    compared = ("sha256", "metric", "params", "secondary", "higher_is_better", "ladder", "scorer")
    return all(getattr(new, name) == getattr(old, name) for name in (*compared, "id_column"))


def _store_files(
    new_files: Sequence[NewFile], existing: Sequence[DataFile], batch: files.Batch
) -> list[DataFile]:
    added: dict[str, DataFile] = {}
    names = {files.clean_name(new.name) for new in new_files}
    # A role that is only guessed never pushes another file out.
    taken = {file.role for file in existing if file.name not in names}
    taken |= {new.role for new in new_files if new.role}
    roles = {file.name: file.role for file in existing}
    for new in new_files:
        name = files.clean_name(new.name)
        if name in added:
            raise ValidationError(_("Two of the files are named %(name)s.") % {"name": name})
        if not isinstance(new.content, bytes):
            files.check_size(new.content, settings.MAX_DATA_BYTES)
        guess = roles.get(name) or role_by_name(name)
        role = new.role or (DataFile.Role.OTHER if guess in taken else guess)
        taken.add(role)
        file = batch.store(new.content)
        added[name] = DataFile(
            name=name,
            role=role,
            file=file.key,
            size=file.size,
            sha256=file.sha256,
            preview=preview_of(file.key),
        )
    return list(added.values())


def _table(published: Sequence[DataFile], role: str) -> bytes | None:
    for file in published:
        if file.role == role and file.size <= DATASET_LIMITS.max_bytes:
            return files.read(file.file)
    return None


def _solution_bytes(change: DataChange, old: Solution | None) -> bytes:
    if change.solution is None:
        assert old is not None
        return files.read(old.file)
    if isinstance(change.solution, bytes):
        return change.solution
    files.check_size(change.solution, settings.MAX_PREDICTION_BYTES)
    return bytes(change.solution.read())


def _name_of(content: "File[Any] | bytes | None") -> str:
    return files.clean_name(content.name) if isinstance(content, File) else SOLUTION_NAME


def _solution(
    competition: Competition,
    change: DataChange,
    published: Sequence[DataFile],
    seed: int,
    batch: files.Batch,
) -> tuple[Solution, AnswerKey]:
    old = latest_solution(competition)
    choice = change.metric
    if choice is None:
        assert old is not None
        choice = MetricChoice(old.metric, old.params, old.secondary, None, old.higher_is_better)
    data = _solution_bytes(change, old)
    id_column = change.id_column or (old.id_column if old and change.solution is None else None)
    config = ScoringConfig(choice.metric, choice.params, tuple(choice.secondary), id_column)
    key = prepare(data, config)
    if competition.ladder and not ladder.supports(choice.metric):
        message = _("The Ladder needs a metric that is a mean over rows, such as MSE or accuracy.")
        raise ValidationError({"ladder": message})
    name = old.file_name if old and change.solution is None else _name_of(change.solution)
    if not key.has_usage:
        earlier = key_of(old) if old and competition.published else None
        data = datasets.add_usage(data, seed, id_column=key.id_column, earlier=earlier)
        name = SOLUTION_NAME
    train, test = (_table(published, role) for role in TABLES)
    classes = datasets.training_classes(key, train) if train else ()
    key = prepare(data, replace(config, id_column=key.id_column, classes=classes))
    file = batch.store(data)
    custom = choice.metric == CUSTOM
    solution = Solution(
        file=file.key,
        file_name=name,
        sha256=file.sha256,
        metric=choice.metric,
        params=dict(choice.params),
        secondary=list(choice.secondary),
        higher_is_better=choice.higher_is_better if custom else key.metric.higher_is_better,
        ladder=competition.ladder,
        constant=batch.store(datasets.constant_predictions(key, train, test)).key,
        id_column=key.id_column,
        target_columns=list(key.target_columns),
        prediction_columns=list(key.prediction_columns),
        classes=list(key.classes),
        labels=list(key.labels),
        positive=key.classes[key.settings.positive] if _has_positive(key) else "",
        n_rows=key.n_rows,
        n_public=int(key.public.sum()),
        n_private=int(key.private.sum()),
    )
    if custom:
        _add_scorer(solution, choice.scorer, old, batch)
    return solution, key


def _has_positive(key: AnswerKey) -> bool:
    probability = key.metric.takes in ("probabilities", "scores") and not key.has_class_columns
    return len(key.classes) == 2 and (key.metric.needs_positive or probability)


def _add_scorer(
    solution: Solution, scorer: NewFile | None, old: Solution | None, batch: files.Batch
) -> None:
    if scorer:
        solution.scorer = batch.store(scorer.content).key
        solution.scorer_name = files.clean_name(scorer.name)
    elif old and old.scorer:
        solution.scorer, solution.scorer_name = str(old.scorer), old.scorer_name
