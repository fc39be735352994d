"""A solution file, read once and ready to judge predictions against."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from scoring.classes import Classes
from scoring.ids import Ids
from scoring.messages import Message, Refused
from scoring.metrics import METRICS, Metric, Settings
from scoring.metrics.base import CLASSIFYING, GRADED, Array, Floats
from scoring.metrics.probabilities import UNIT_INTERVAL, likeliest
from scoring.solution import columns, fitness
from scoring.solution.parameters import find_metrics, find_settings
from scoring.solution.truth import find_classes, find_items, read_truth
from scoring.tables import DATASET_LIMITS, PREDICTION_LIMITS, listing, read_table
from scoring.tables.table import is_blank


@dataclass(frozen=True)
class ScoringConfig:
    metric: str
    params: Mapping[str, Any] = field(default_factory=dict)
    secondary: tuple[str, ...] = ()
    id_column: str | None = None
    classes: tuple[str, ...] = ()  # known from the training data


@dataclass(frozen=True, eq=False, kw_only=True)
class AnswerKey:
    config: ScoringConfig
    metric: Metric
    secondary: tuple[Metric, ...]
    settings: Settings
    id_column: str
    target_columns: tuple[str, ...]
    classes: tuple[str, ...]
    labels: tuple[str, ...]  # what a file may predict: the classes, or a payoff table's actions
    index: Ids
    # The rest is hidden from students.
    truth: Array = field(repr=False)
    items: Mapping[str, int] = field(repr=False)  # the codes in a ranking's truth
    target_text: tuple[pa.Array, ...] = field(repr=False)  # for rankings and custom metrics
    public: NDArray[np.bool_] = field(repr=False)
    private: NDArray[np.bool_] = field(repr=False)
    has_usage: bool
    weights: Floats | None = field(repr=False)
    groups: NDArray[np.int64] | None = field(repr=False)

    @property
    def ids(self) -> pa.Array:
        return self.index.text

    @property
    def n_rows(self) -> int:
        return len(self.index)

    @property
    def has_class_columns(self) -> bool:
        return self.metric.takes in GRADED and len(self.classes) > 2

    @property
    def prediction_columns(self) -> tuple[str, ...]:
        return self.classes if self.has_class_columns else self.target_columns

    @property
    def actions(self) -> tuple[str, ...]:
        return self.labels if self.metric.takes == "actions" else ()

    @cached_property
    def label_codes(self) -> Classes:
        return Classes(self.labels)

    def take(self, rows: NDArray[np.intp]) -> Self:
        """The key over these rows alone."""
        numbers = self.index.numbers
        return replace(
            self,
            index=Ids(self.ids.take(rows), None if numbers is None else numbers[rows]),
            truth=self.truth[rows],
            target_text=tuple(cells.take(rows) for cells in self.target_text),
            public=self.public[rows],
            private=self.private[rows],
            weights=None if self.weights is None else self.weights[rows],
            groups=None if self.groups is None else self.groups[rows],
        )

    def evaluate(
        self, predictions: Array, weights: Array, metric: Metric | str | None = None
    ) -> Floats:
        """One score for each row of `weights[k, n]`; NaN where it is not defined."""
        weights = np.atleast_2d(np.asarray(weights, dtype=float))
        if self.weights is not None:
            weights = weights * self.weights
        chosen = METRICS[metric] if isinstance(metric, str) else metric or self.metric
        return self._apply(chosen, self.truth, predictions, weights)

    def scores(self, predictions: Array, private: bool) -> list[float | None]:
        """The score of one split by each metric, the ranking one first.

        The other rows are left out, not weighted 0, so that they cannot move even the last digit.
        """
        rows, truth, weights = self._splits[private]
        if len(rows) < self.n_rows:
            predictions = predictions.take(rows, axis=0)
        metrics = (self.metric, *self.secondary)
        if not len(rows):
            return [None] * len(metrics)
        scores = (self._apply(metric, truth, predictions, weights)[0] for metric in metrics)
        return [None if np.isnan(score) else float(score) for score in scores]

    @cached_property
    def _splits(self) -> list[tuple[NDArray[np.intp], Array, Floats]]:
        weights = np.ones(self.n_rows) if self.weights is None else self.weights
        splits = (np.flatnonzero(mask) for mask in (self.public, self.private))
        return [(rows, self.truth[rows], weights[None, rows]) for rows in splits]

    def _apply(self, metric: Metric, truth: Array, predictions: Array, weights: Floats) -> Floats:
        if metric is not self.metric:  # whose domain the file was not held to
            as_labels = metric.takes == "labels" and self.metric.takes in GRADED
            domain = UNIT_INTERVAL if as_labels and not self.has_class_columns else metric.domain
            if domain and domain.outside(predictions).any():
                return np.full(len(weights), np.nan)
            if as_labels:
                predictions = likeliest(truth, predictions, self.settings)
        with np.errstate(all="ignore"):
            scores = metric.function(truth, predictions, weights, self.settings)
        return np.where(np.isfinite(scores) & weights.any(axis=1), scores, np.nan)


def prepare(solution: bytes, config: ScoringConfig) -> AnswerKey:
    """Raises Refused, with every cause that can be told apart."""
    errors: list[Message] = []
    try:
        key = read_key(solution, config, errors)
    except Refused as refusal:
        raise Refused(*errors, *(m for m in refusal.messages if m not in errors)) from None
    if not errors:
        counted = key.public if key.weights is None else key.public & (key.weights > 0)
        errors += fitness.split_errors(key.metric, key.truth[counted])
    if errors:
        raise Refused(*errors)
    if key.n_rows > 50_000:  # Arrow would keep several times the file's size for reuse
        pa.default_memory_pool().release_unused()
    return key


def read_key(solution: bytes, config: ScoringConfig, errors: list[Message]) -> AnswerKey:
    metrics = find_metrics(config.metric, config.secondary, errors)
    table = read_table(solution, PREDICTION_LIMITS, (config.id_column or "id", "Usage"))
    if not table.n_rows:
        raise Refused(Message("The solution has a header but no rows."))
    takes = metrics[0].takes
    roles = columns.find_roles(table, config.id_column, metrics[0])
    index = columns.read_ids(table, roles.id, errors)
    usage = columns.read_usage(table, roles.usage, errors)
    scored = usage != columns.IGNORED
    weights = columns.read_weights(table, roles.weight, scored, errors) if roles.weight else None
    if too_many := list(fitness.target_errors(metrics, roles)):
        raise Refused(*too_many)
    classes: tuple[str, ...] = ()
    if takes in CLASSIFYING:
        classes = find_classes(table, roles.targets, scored, config.classes)
    errors += fitness.class_errors(metrics, roles, classes)
    items = find_items(table, roles.targets[0]) if takes == "rankings" else {}
    settings, labels = find_settings(config.params, metrics, classes, errors)
    return AnswerKey(
        config=config,
        metric=metrics[0],
        secondary=tuple(metrics[1:]),
        settings=settings if len(roles.targets) == 1 else replace(settings, positive=1),
        id_column=roles.id if roles.id in table.header else "id",
        target_columns=tuple(roles.targets),
        classes=classes,
        labels=labels,
        index=index,
        truth=read_truth(table, roles.targets, scored, metrics, classes, items, errors),
        items=items,
        target_text=tuple(
            map(table.text, roles.targets if takes in ("rankings", "custom") else ())
        ),
        public=usage == columns.PUBLIC,
        private=usage == columns.PRIVATE,
        has_usage=roles.usage is not None,
        weights=weights,
        groups=columns.read_groups(table.text(roles.group)) if roles.group else None,
    )


def training_key(key: AnswerKey, train: bytes) -> AnswerKey:
    """A key over the training rows, for the training error. Every labelled row is public."""
    wanted = (key.id_column, *key.target_columns)
    table = read_table(train, DATASET_LIMITS, wanted)
    found = {name: columns.named(table.names, name) for name in wanted}
    if missing := [name for name in wanted if not found[name] or not table.n_rows]:
        raise Refused(
            Message(
                "The training file lacks these columns, so predictions for it cannot be scored: "
                "%(names)s.",
                {"names": listing(missing)},
            )
        )
    id_name, *targets = (name for name in found.values() if name)
    errors: list[Message] = []
    index = columns.read_ids(table, id_name, errors)
    labelled = ~np.any([is_blank(table.raw(name)) for name in targets], axis=0)
    items = find_items(table, targets[0]) if key.metric.takes == "rankings" else {}
    truth = read_truth(table, targets, labelled, [key.metric], key.classes, items, errors)
    if errors:
        raise Refused(*errors)
    return replace(
        key,
        secondary=tuple(metric for metric in key.secondary if not metric.truth_domain),
        index=index,
        truth=truth,
        items=items,
        target_text=tuple(map(table.text, targets if key.target_text else ())),
        public=labelled,
        private=np.zeros(table.n_rows, dtype=bool),
        has_usage=False,
        weights=None,
        groups=None,
    )
