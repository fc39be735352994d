"""The demo's two problems, and the models that its simulated teams try."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from competitions.services.preparing import MetricChoice

PUBLIC_LABELS = (
    "\n\nThis data ships with scikit-learn, so its labels are public: it suits practice, "
    "not grades."
)


@dataclass(frozen=True)
class Family:
    """`note` describes the model at one of its `settings`."""

    note: str
    make: Callable[[Any], Any]
    settings: Sequence[float]


@dataclass(frozen=True)
class Problem:
    slug: str
    title: str
    description: str
    table: Callable[[], pd.DataFrame]
    target: str
    metric: MetricChoice
    families: Sequence[Family]
    baseline: str
    baseline_inputs: list[str]
    classifies: bool = False

    def predict(self, model: Any, train: pd.DataFrame, rows: pd.DataFrame) -> bytes:
        """Fit on whichever inputs `train` has, and write a submission for `rows`."""
        inputs = train.columns.drop(["id", self.target])
        fitted = make_pipeline(StandardScaler(), model)
        fitted.fit(train[inputs].to_numpy(), train[self.target].to_numpy())
        values = fitted.predict(rows[inputs].to_numpy())
        table = pd.DataFrame({"id": rows["id"], self.target: np.round(values, 6)})
        return table.to_csv(index=False).encode()


def _digits() -> pd.DataFrame:
    data = datasets.load_digits(as_frame=True)
    table: pd.DataFrame = data.data.astype(int).assign(digit=data.target)
    return table


def _diabetes() -> pd.DataFrame:
    data = datasets.load_diabetes(as_frame=True, scaled=False)
    table: pd.DataFrame = data.data.assign(progression=data.target)
    return table


DIGITS = Problem(
    "digits",
    "Handwritten digits",
    "Each row is an image of a handwritten digit, with $8 \\times 8$ pixels from 0 (white) to 16 "
    "(black). Predict which digit it is." + PUBLIC_LABELS,
    _digits,
    "digit",
    MetricChoice("accuracy", secondary=["f1_macro"]),
    [
        Family("Ridge classifier, alpha = {}", RidgeClassifier, (3000, 300, 1)),
        Family("Nearest neighbours, k = {}", KNeighborsClassifier, (1, 5, 40)),
        Family(
            "Tree of depth {}",
            lambda depth: DecisionTreeClassifier(max_depth=depth, random_state=0),
            (3, 6, 12),
        ),
    ],
    "Linear, on two rows of pixels",
    [f"pixel_{row}_{column}" for row in (3, 4) for column in range(8)],
    classifies=True,
)
DIABETES = Problem(
    "diabetes",
    "Diabetes progression",
    "From ten measurements of a patient, predict how far the disease has progressed one year "
    "later. Find a rule $\\hat f$ that does well on patients it has never seen." + PUBLIC_LABELS,
    _diabetes,
    "progression",
    MetricChoice("rmse"),
    [
        Family("Ridge regression, alpha = {}", Ridge, (0.1, 30, 300)),
        Family("Nearest neighbours, k = {}", KNeighborsRegressor, (1, 5, 15, 40)),
        Family(
            "Tree of depth {}",
            lambda depth: DecisionTreeRegressor(max_depth=depth, random_state=0),
            (1, 2, 4, 8),
        ),
    ],
    "Body mass index alone",
    ["bmi"],
)
