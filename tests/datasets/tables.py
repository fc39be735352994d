"""Small tables and competitions for these tests."""

import io

import numpy as np
import pandas as pd
from sklearn import datasets

from scoring.answer_key import ScoringConfig, prepare
from scoring.datasets import SplitPlan, check_competition, split_table
from scoring.tables import read_table


def csv(frame, **options):
    return frame.to_csv(index=False, **options).encode()


def frame(data):
    return pd.read_csv(io.BytesIO(data))


def iris():
    """Sorted by class, as it is shipped."""
    data = datasets.load_iris()
    table = pd.DataFrame(data.data, columns=["sepal_l", "sepal_w", "petal_l", "petal_w"])
    return table.assign(species=data.target_names[data.target])


def passengers(n=900, seed=0):
    """Simulated, in the shape of Kaggle's Titanic: sex predicts survival well."""
    rng = np.random.default_rng(seed)
    female = rng.random(n) < 0.36
    return pd.DataFrame(
        {
            "PassengerId": np.arange(1, n + 1),
            "Survived": (rng.random(n) < np.where(female, 0.78, 0.17)).astype(int),
            "Sex": np.where(female, "female", "male"),
            "Pclass": rng.integers(1, 4, n),
            "Age": np.where(rng.random(n) < 0.2, np.nan, rng.integers(1, 80, n)),
            "Fare": rng.lognormal(3, 1, n).round(4),
        }
    )


def houses(n=900, seed=0):
    rng = np.random.default_rng(seed)
    area, rooms = rng.uniform(30, 300, n).round(5), rng.integers(1, 7, n)
    price = (1500 * area + 9000 * rooms + rng.normal(0, 30000, n) + 150000).round(2)
    return pd.DataFrame({"Id": np.arange(n), "area": area, "rooms": rooms, "price": price})


def split(table, target, seed=1, **plan):
    made = split_table(read_table(csv(table)), SplitPlan(target, seed, **plan))
    return frame(made.train), frame(made.test), frame(made.solution), made


class Kaggle:
    """The files of an ordinary Kaggle competition, to spoil one at a time."""

    def __init__(self, folder, table, target, metric, n_train=600):
        self.folder, self.metric, self.table = folder, metric, table
        self.id = table.columns[0]
        self.train, self.labelled = table[:n_train].copy(), table[n_train:].copy()
        self.test = self.labelled.drop(columns=target)
        self.answers = self.labelled[[self.id, target]]
        usage = np.random.default_rng(9).choice(["Public", "Private"], len(self.test))
        self.solution = self.answers.assign(Usage=usage)
        self.sample = self.answers.assign(**{target: 0})

    def check(self, extra=None):
        files = {"train.csv": self.train, "test.csv": self.test, "sample.csv": self.sample}
        paths = {}
        for number, (name, data) in enumerate((files | (extra or {})).items()):
            if data is not None:
                paths[name] = self.folder / str(number)  # stored files have no suffix
                paths[name].write_bytes(data if isinstance(data, bytes) else csv(data))
        return check_competition(prepare(csv(self.solution), ScoringConfig(self.metric)), paths)


def said(report, level):
    return [str(finding.message) for finding in report.findings if finding.level == level]
