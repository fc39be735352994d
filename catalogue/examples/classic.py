"""The small datasets that come with scikit-learn, which is imported only when one is added."""

from functools import partial
from typing import Any

import numpy as np

from catalogue.examples.base import Baseline, Example, Problem, Rows, matrix
from scoring.metrics.base import Array
from scoring.simulation.base import Inputs

TRAIN_SHARE = 0.5


def shuffled(
    data: Any, target: str, labels: Array, rng: np.random.Generator, share: float
) -> Problem:
    names = [name.removesuffix(" (cm)").replace(" ", "_") for name in data.feature_names]
    train, test = (
        Rows(dict(zip(names, data.data[rows].T, strict=True)), labels[rows])
        for rows in np.split(rng.permutation(len(labels)), [round(share * len(labels))])
    )
    return Problem(target, train, test)


def breast_cancer(rng: np.random.Generator, graded: bool) -> Problem:
    from sklearn.datasets import load_breast_cancer

    data = load_breast_cancer()
    return shuffled(data, "malignant", 1 - data.target, rng, TRAIN_SHARE)


def digits(rng: np.random.Generator, graded: bool) -> Problem:
    from sklearn.datasets import load_digits

    data = load_digits()
    return shuffled(data, "digit", data.target, rng, TRAIN_SHARE)


def diabetes(rng: np.random.Generator, graded: bool) -> Problem:
    from sklearn.datasets import load_diabetes

    data = load_diabetes(scaled=False)
    return shuffled(data, "progression", data.target, rng, TRAIN_SHARE)


def iris(rng: np.random.Generator, graded: bool) -> Problem:
    from sklearn.datasets import load_iris

    data = load_iris()
    return shuffled(data, "cluster", data.target, rng, 0)


def columns(inputs: Inputs, only: str) -> Array:
    return matrix({only: inputs[only]} if only else inputs)


def logistic(train: Rows, inputs: Inputs, only: str = "") -> Array:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(columns(train.inputs, only), train.labels)
    return np.asarray(model.predict_proba(columns(inputs, only))[:, 1])


def linear(train: Rows, inputs: Inputs, only: str = "") -> Array:
    from sklearn.linear_model import LinearRegression

    model = LinearRegression().fit(columns(train.inputs, only), train.labels)
    return np.asarray(model.predict(columns(inputs, only)))


def nearest_mean(train: Rows, inputs: Inputs) -> Array:
    classes, images = np.unique(train.labels), matrix(train.inputs)
    means = np.array([images[train.labels == one].mean(axis=0) for one in classes])
    return np.asarray(classes[((matrix(inputs)[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)])


def neighbours(train: Rows, inputs: Inputs) -> Array:
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(5).fit(matrix(train.inputs), train.labels)
    return np.asarray(model.predict(matrix(inputs)))


def k_means(train: Rows, inputs: Inputs, only: str = "") -> Array:
    from sklearn.cluster import KMeans

    return np.asarray(KMeans(3, n_init=10, random_state=0).fit_predict(columns(inputs, only)))


EXAMPLES = (
    Example(
        name="breast_cancer",
        metric="roc_auc",
        secondary=("accuracy",),
        decimals=4,
        draw=breast_cancer,
        baselines={
            "weak": Baseline(partial(logistic, only="mean_radius")),
            "strong": Baseline(logistic),
        },
    ),
    Example(
        name="digits",
        metric="accuracy",
        secondary=("f1_macro",),
        decimals=4,
        draw=digits,
        baselines={"weak": Baseline(nearest_mean), "strong": Baseline(neighbours)},
    ),
    Example(
        name="diabetes",
        metric="rmse",
        secondary=("r2",),
        decimals=3,
        draw=diabetes,
        baselines={"weak": Baseline(partial(linear, only="bmi")), "strong": Baseline(linear)},
    ),
    Example(
        name="iris",
        metric="ari",
        secondary=("nmi",),
        decimals=4,
        draw=iris,
        baselines={
            "weak": Baseline(partial(k_means, only="sepal_length")),
            "strong": Baseline(k_means),
        },
    ),
)
