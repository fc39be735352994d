"""A simulated class whose teams really train models, and copies planted among them."""

import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import numpy as np
from sklearn import datasets, ensemble, linear_model, neighbors, svm, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from scoring.metrics.base import Array

TEAMS = 100
COPIES = 9
FAMILIES = ("linear", "neighbours", "tree", "forest", "extra", "kernel")


@dataclass(frozen=True)
class Task:
    """`output` is "numbers", "probabilities" or "labels". Half of the rows are to train on."""

    output: str
    draw: Callable[[int], tuple[Array, Array]]


def _bundled(load: Callable[..., Any]) -> Callable[[int], tuple[Array, Array]]:
    def draw(seed: int) -> tuple[Array, Array]:
        x, y = load(return_X_y=True)
        order = np.random.default_rng(seed).permutation(len(y))
        return x[order], y[order]

    return draw


def _two_classes(seed: int) -> Any:
    return datasets.make_classification(2000, 16, n_informative=8, flip_y=0.05, random_state=seed)


TASKS = {
    "friedman": Task("numbers", lambda s: datasets.make_friedman1(1600, noise=1, random_state=s)),
    "two classes": Task("labels", _two_classes),
    "diabetes": Task("numbers", _bundled(datasets.load_diabetes)),
    "digits": Task("labels", _bundled(datasets.load_digits)),
    "breast cancer": Task("probabilities", _bundled(datasets.load_breast_cancer)),
}


def _model(family: str, numbers: bool, rng: np.random.Generator | None) -> Any:
    """With no `rng`, the library's defaults: every team that takes those gets the same model."""
    kinds = {
        "linear": (linear_model.LogisticRegression, linear_model.Ridge),
        "neighbours": (neighbors.KNeighborsClassifier, neighbors.KNeighborsRegressor),
        "tree": (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor),
        "forest": (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor),
        "extra": (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor),
        "kernel": (svm.SVC, svm.SVR),
    }
    model = kinds[family][numbers]()
    choices: dict[str, Any] = {"random_state": 0, "n_estimators": 15}
    if rng:
        choices = {
            "random_state": int(rng.integers(10**6)),
            "n_estimators": int(rng.choice([10, 15, 20])),
            "max_depth": int(rng.choice([4, 6, 8, 12, 20])),
            "n_neighbors": int(rng.choice([3, 5, 7, 10, 15, 25])),
            "alpha": float(rng.choice([0.1, 1, 10, 100])),
            "C": float(rng.choice([0.1, 1, 10, 100])),
        }
    model.set_params(**{name: choices[name] for name in choices.keys() & model.get_params()})
    return make_pipeline(StandardScaler(), model)


def _predict(task: Task, x: Array, y: Array, family: str, rng: np.random.Generator | None) -> Array:
    half = len(y) // 2
    rows, columns = np.arange(half), np.arange(x.shape[1])
    if rng and rng.random() < 0.8:  # keeps a validation set back
        rows = rng.permutation(half)[: int(half * rng.choice([0.7, 0.75, 0.8, 0.9]))]
    if rng and rng.random() < 0.5:  # drops some features
        columns = np.sort(rng.permutation(columns)[int(rng.integers(1, len(columns) // 4 + 1)) :])
    model = _model(family, task.output == "numbers", rng)
    with warnings.catch_warnings(action="ignore"):
        model.fit(x[rows][:, columns], y[rows])
    test = x[half:, columns]
    if task.output != "probabilities":
        return np.asarray(model.predict(test))
    if family == "kernel":
        return np.asarray(1 / (1 + np.exp(-2 * model.decision_function(test))))
    return np.asarray(model.predict_proba(test)[:, 1])


def _disguised(values: Array, how: str, rng: np.random.Generator, output: str) -> Array:
    if how == "rounded":
        return np.round(values, 2)
    if how == "1% noise":
        noisy = values + rng.normal(0, 0.01 * values.std(), len(values))
        return np.asarray(np.clip(noisy, 0, 1) if output == "probabilities" else noisy)
    copy = values.copy()
    if how == "0.5% flipped":
        rows = rng.choice(len(values), round(0.005 * len(values)), replace=False)
        copy[rows] = (copy[rows] + 1) % (values.max() + 1)
    return copy


@dataclass(frozen=True)
class Class:
    truth: Array
    baseline: Array
    submissions: list[tuple[int, Array]]  # with the team, oldest first
    planted: dict[frozenset[int], str]


def train_class(task: Task, seed: int) -> Class:
    """Each team sends a default model, which many share, and then two of its own.

    Nine teams, drawn at random, then send the better own model of nine others. What honest
    teams also arrived at, digit for digit, is not planted: a copy of it leaves no trace.
    """
    rng = np.random.default_rng(seed)
    x, y = task.draw(seed)
    truth = y[len(y) // 2 :]
    defaults = [_predict(task, x, y, family, None) for family in FAMILIES]
    submissions, best = [], []

    def loss(values: Array) -> float:
        return float(np.mean(values != truth if task.output == "labels" else (values - truth) ** 2))

    for team in range(TEAMS):
        own = [_predict(task, x, y, str(family), rng) for family in rng.choice(FAMILIES, 2)]
        submissions += [(team, one) for one in (defaults[rng.integers(len(defaults))], *own)]
        best.append(min(own, key=loss))
    ways = (
        ["exact", "0.5% flipped"] if task.output == "labels" else ["exact", "rounded", "1% noise"]
    )
    senders = Counter(sent for _, sent in {(team, one.tobytes()) for team, one in submissions})
    copiers, others = np.split(rng.permutation(TEAMS), [COPIES])
    sources = (int(team) for team in others if senders[best[team].tobytes()] == 1)
    planted = {}
    for copier, source, how in zip(copiers.tolist(), sources, cycle(ways)):
        planted[frozenset((source, copier))] = how
        submissions.append((copier, _disguised(best[source], how, rng, task.output)))
    return Class(truth, defaults[0], submissions, planted)
