"""A first program for a competition, in each form, and a first custom metric."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

NAMES = ("starter.py", "starter.ipynb", "starter.R")
Rule = Literal["numbers", "labels", "probability", "constant"]

PYTHON_START = """\
import pandas as pd

train = pd.read_csv("train.csv")
test = pd.read_csv("test.csv")
# One row for each row of test.csv, in the same order, with the columns that are asked for.
submission = pd.read_csv("sample_submission.csv", dtype=str, keep_default_na=False)
"""
PYTHON_INPUTS = """\
# The numeric inputs, with 0 for an empty cell. Start improving here.
inputs = [name for name in train.select_dtypes("number") if name in test and name != {id}]
X = train[inputs].fillna(0).assign(_constant=1)
X_test = test[inputs].apply(pd.to_numeric, errors="coerce").fillna(0).assign(_constant=1)
known = train[{target}].notna()
X, y = X[known], train.loc[known, {target}]
"""
PYTHON_RULES = {
    "numbers": """\
from sklearn.linear_model import LinearRegression

model = LinearRegression().fit(X, y)
submission[{column}] = model.predict(X_test).clip(y.min(), y.max())
""",
    "labels": """\
from sklearn.tree import DecisionTreeClassifier

model = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, y.astype(str))
submission[{column}] = model.predict(X_test)
""",
    "probability": """\
from sklearn.tree import DecisionTreeRegressor

labels = pd.read_csv("train.csv", dtype=str, keep_default_na=False).loc[known, {target}]
model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, labels == {positive})
submission[{column}] = model.predict(X_test).clip(0.01, 0.99)
""",
}
PYTHON_END = 'submission.to_csv("submission.csv", index=False)\n'

R_START = """\
train <- read.csv("train.csv", check.names = FALSE)
test <- read.csv("test.csv", check.names = FALSE)
# One row for each row of test.csv, in the same order, with the columns that are asked for.
submission <- read.csv(
  "sample_submission.csv", check.names = FALSE, colClasses = "character", na.strings = NULL
)
"""
R_INPUTS = """\
# The numeric inputs, with 0 for an empty cell. Start improving here.
inputs <- setdiff(intersect(names(Filter(is.numeric, train)), names(test)), {id})
as_matrix <- function(table) {{
  values <- cbind(1, data.matrix(table[inputs]))
  replace(values, is.na(values), 0)
}}
labels <- read.csv("train.csv", check.names = FALSE, colClasses = "character")[[{target}]]
known <- !is.na(labels) & labels != ""
X <- as_matrix(train)[known, , drop = FALSE]
y <- labels[known]

least_squares <- function(y) {{
  coefficients <- lm.fit(X, as.numeric(y))$coefficients
  drop(as_matrix(test) %*% replace(coefficients, is.na(coefficients), 0))
}}
"""
R_RULES = {
    "numbers": """\
y <- as.numeric(y)
submission[[{column}]] <- pmin(pmax(least_squares(y), min(y)), max(y))
""",
    "labels": """\
classes <- unique(y)
fits <- do.call(cbind, lapply(classes, function(class) least_squares(y == class)))
submission[[{column}]] <- classes[max.col(fits, "first")]
""",
    "probability": """\
submission[[{column}]] <- pmin(pmax(least_squares(y == {positive}), 0.01), 0.99)
""",
}
R_END = 'write.csv(submission, "submission.csv", row.names = FALSE)\n'
YOUR_RULE = "# The sample predicts the same for every row. Put your rule's predictions there.\n"

METRIC = """\
import pandas as pd


class ParticipantVisibleError(Exception):
    pass


def score(solution, submission, row_id_column_name: str) -> float:
    predicted = submission.get({target})
    if not pd.api.types.is_numeric_dtype(predicted) or predicted.isna().any():
        raise ParticipantVisibleError("Every prediction must be a number.")
    return float((solution[{target}] - predicted).abs().mean())
"""


@dataclass(frozen=True)
class Task:
    rule: Rule
    id_column: str = ""
    target: str = ""  # in train.csv
    column: str = ""  # in submission.csv
    positive: str = ""


def starter(name: str, task: Task) -> bytes:
    """`name` is one of NAMES."""
    if name.endswith(".R"):
        return "\n".join(_cells(task, R_START, R_INPUTS, R_RULES, R_END)).encode()
    cells = _cells(task, PYTHON_START, PYTHON_INPUTS, PYTHON_RULES, PYTHON_END)
    return notebook(cells) if name.endswith(".ipynb") else "\n".join(cells).encode()


def _cells(task: Task, start: str, inputs: str, rules: dict[str, str], end: str) -> list[str]:
    if task.rule == "constant":
        return [start, YOUR_RULE + end]
    names = {
        "id": task.id_column,
        "target": task.target,
        "column": task.column,
        "positive": task.positive,
    }
    # A JSON string is also a string in Python and in R.
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in names.items()}
    return [start, inputs.format(**quoted), rules[task.rule].format(**quoted), end]


def example_metric(target: str) -> str:
    return METRIC.format(target=json.dumps(target, ensure_ascii=False))


def notebook(cells: Sequence[str]) -> bytes:
    document = {
        "cells": [
            {
                "cell_type": "code",
                "execution_count": None,
                "metadata": {},
                "outputs": [],
                "source": cell.rstrip().splitlines(keepends=True),
            }
            for cell in cells
        ],
        "metadata": {
            "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}
        },
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(document, indent=1, ensure_ascii=False).encode()
