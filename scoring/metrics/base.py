"""What a metric is: one function of the truth, the predictions and a matrix of row weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from scoring.messages import Message, gettext_noop

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
Takes: TypeAlias = Literal[
    "numbers", "labels", "probabilities", "scores", "actions", "rankings", "clusters", "custom"
]

GRADED = ("probabilities", "scores")  # a number for each class
CLASSIFYING = ("labels", "actions", *GRADED)

TASKS = {
    "regression": gettext_noop("Regression"),
    "binary": gettext_noop("Binary classification"),
    "classification": gettext_noop("Classification"),
    "multilabel": gettext_noop("Multi-label classification"),
    "ranking": gettext_noop("Ranking"),
    "clustering": gettext_noop("Clustering"),
}

# Truth and predictions within this size cannot overflow any metric, whatever the other holds.
LARGEST = 1e100


@dataclass(frozen=True)
class Settings:
    """A competition's parameters, in terms of class codes."""

    n_classes: int = 2
    positive: int = 1
    quantile: float = 0.5
    k: int = 5
    payoff: Floats | None = None  # true class by action


@dataclass(frozen=True)
class Parameter:
    name: str
    title: str
    type: Literal["number", "integer", "class", "table"]
    default: float | None = None


@dataclass(frozen=True)
class Domain:
    """The values for which a metric is defined."""

    outside: Callable[[Floats], NDArray[np.bool_]]
    rule: Message


Function: TypeAlias = Callable[[Array, Array, Floats, Settings], Floats]
RowValues: TypeAlias = Callable[[Array, Array, Settings], Array]


@dataclass(frozen=True, kw_only=True)
class Metric:
    """`function(truth, predictions, weights[k, n], settings)` gives k scores, NaN if undefined.

    Classes are integer codes. Several targets or labels make `truth` two-dimensional.
    """

    name: str
    title: str
    description: str
    formula: str
    higher_is_better: bool
    task: str
    takes: Takes
    function: Function
    # Where the score rises with a mean of one value a row: those values.
    row_values: RowValues | None = None
    parameters: tuple[Parameter, ...] = ()
    domain: Domain | None = None
    truth_domain: Domain | None = None
    several_targets: bool = True
    needs_variety: bool = False  # undefined when every true value is the same
    needs_positive: bool = False  # the score changes if the two classes swap roles
    needs_order: bool = False
    takes_row_weights: bool = True

    def can_accompany(self, ranking: "Metric") -> bool:
        """Whether this metric can be shown beside `ranking`, from the same predictions."""
        if ranking.takes in GRADED:
            return self.takes in (*GRADED, "labels")  # a row's label is its likeliest class
        return self.takes == ranking.takes


POSITIVE = Parameter("positive", gettext_noop("Positive class"), "class")
QUANTILE = Parameter("quantile", gettext_noop("Quantile"), "number", 0.5)
K = Parameter("k", gettext_noop("Items that count in each list (k)"), "integer", 5)
PAYOFF = Parameter("payoff", gettext_noop("Payoff of each action for each true class"), "table")


def mean(values: Array, weights: Floats) -> Floats:
    """The mean of `values` under each row of weights."""
    if len(weights) == 1:  # pairwise sums: the same digits whatever the BLAS and its threads
        return np.array([(weights[0] * values).sum() / weights.sum()])
    sums = np.stack([values, np.ones(len(values))]) @ weights.T  # one pass over the weights
    return np.asarray(sums[0] / sums[1])


def mean_of(row_values: RowValues) -> Function:
    return lambda y, p, weights, settings: mean(row_values(y, p, settings), weights)


def across_targets(values: Array) -> Array:
    return values if values.ndim == 1 else np.asarray(values.mean(axis=1))


def each_target(function: Function) -> Function:
    """Score several target columns as the plain mean of their scores."""

    def averaged(y: Array, p: Array, weights: Floats, settings: Settings) -> Floats:
        if y.ndim == 1:
            return function(y, p, weights, settings)
        binary = replace(settings, n_classes=2)
        scores = [function(a, b, weights, binary) for a, b in zip(y.T, p.T, strict=True)]
        return np.asarray(np.mean(scores, axis=0))

    return averaged


def tally(codes: Array, weights: Floats, size: int) -> Floats:
    """The weight that falls on each code, for each row of weights: [k, size]."""
    if size <= 32 and len(weights) > 16:  # a matrix product wins while the indicators are few
        return np.asarray(((codes == np.arange(size)[:, None]).astype(float) @ weights.T).T)
    codes = codes.astype(np.intp, copy=False)
    return np.array([np.bincount(codes, row, size) for row in weights], dtype=float)


def ratio(above: Array, below: Array, otherwise: float = 0.0) -> Floats:
    out = np.full(np.broadcast_shapes(above.shape, below.shape), otherwise)
    np.divide(above, below, out=out, where=below != 0)
    return out


CUSTOM = Metric(
    name="custom",
    title=gettext_noop("Custom metric"),
    description=gettext_noop("The score comes from the instructor's own program."),
    formula="",
    higher_is_better=True,
    task="custom",
    takes="custom",
    function=lambda y, p, weights, settings: np.full(len(weights), np.nan),
)
