"""A first program for a competition, in each form, and a first custom metric."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal, NamedTuple

from scoring.messages import gettext_noop

NAMES = ("starter.py", "starter.ipynb", "starter.R")
Rule = Literal["numbers", "labels", "probability", "constant"]

ON_ROWS = gettext_noop(
    "One row for each row of test.csv, in the same order, with the columns that are asked for."
)
ON_INPUTS = gettext_noop("The numeric inputs, with 0 for an empty cell. Start improving here.")
ON_YOUR_RULE = gettext_noop(
    "The sample predicts the same for every row. Put your rule's predictions there."
)

PYTHON_START = """\
import pandas as pd

{tables}# {comment}
submission = {sample}
"""
PYTHON_INPUTS = """\
# {comment}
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

labels = {train_text}.loc[known, {target}]
model = DecisionTreeRegressor(max_depth=3, random_state=0).fit(X, labels == {positive})
submission[{column}] = model.predict(X_test).clip(0.01, 0.99)
""",
}
PYTHON_END = 'submission.to_csv("submission.csv", index=False)\n'

R_START = """\
{tables}# {comment}
submission <- {sample}
"""
R_INPUTS = """\
# {comment}
inputs <- setdiff(intersect(names(Filter(is.numeric, train)), names(test)), {id})
as_matrix <- function(table) {{
  values <- cbind(1, data.matrix(table[inputs]))
  replace(values, is.na(values), 0)
}}
labels <- {train_text}[[{target}]]
known <- !is.na(train[[{target}]]) & labels != ""
X <- as_matrix(train)[known, , drop = FALSE]
y <- labels[known]

least_squares <- function(y) {{
  coefficients <- lm.fit(X, as.numeric(y))$coefficients
  drop(as_matrix(test) %*% replace(coefficients, is.na(coefficients), 0))
}}
"""
R_RULES = {
    "numbers": """\
y <- train[[{target}]][known]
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
class Source:
    """A published table, and how it has to be read."""

    name: str
    semicolons: bool = False
    decimal_comma: bool = False

    @property
    def separator(self) -> str:
        return ";" if self.semicolons else "\t" if ".tsv" in self.name.lower() else ","


USUAL_SOURCES = {
    "train": Source("train.csv"),
    "test": Source("test.csv"),
    "sample": Source("sample_submission.csv"),
}


@dataclass(frozen=True)
class Task:
    rule: Rule
    id_column: str = ""
    target: str = ""  # in train.csv
    column: str = ""  # in submission.csv
    positive: str = ""
    sources: Mapping[str, Source] = field(default_factory=USUAL_SOURCES.copy)


def _quote(text: str) -> str:
    """A JSON string is also a string in Python and in R."""
    return json.dumps(text, ensure_ascii=False)


def _read_in_python(source: Source, as_text: bool) -> str:
    name, suffix = _quote(source.name), PurePath(source.name).suffix.lower()
    if suffix == ".parquet":
        return f"pd.read_parquet({name})" + ".astype(str)" * as_text
    options = ", dtype=str, keep_default_na=False" * as_text
    if suffix == ".xlsx":
        return f"pd.read_excel({name}{options})"
    if source.separator != ",":
        options += f", sep={_quote(source.separator)}" + ', decimal=","' * source.decimal_comma
    return f"pd.read_csv({name}{options})"


def _read_in_r(source: Source, as_text: bool) -> str:
    name, suffix = _quote(source.name), PurePath(source.name).suffix.lower()
    if suffix == ".parquet":
        return f"as.data.frame(arrow::read_parquet({name}))"
    if suffix == ".xlsx":
        return f"as.data.frame(readxl::read_excel({name}))"
    options = ', colClasses = "character", na.strings = NULL' * as_text
    if source.separator != ",":
        options += f", sep = {_quote(source.separator)}" + ', dec = ","' * source.decimal_comma
    path = f"unzip({name})[1]" if suffix == ".zip" else name
    return f"read.csv({path}, check.names = FALSE{options})"


class _Language(NamedTuple):
    assign: str
    read: Callable[[Source, bool], str]
    start: str
    inputs: str
    rules: Mapping[str, str]
    end: str


_PYTHON = _Language("=", _read_in_python, PYTHON_START, PYTHON_INPUTS, PYTHON_RULES, PYTHON_END)
_R = _Language("<-", _read_in_r, R_START, R_INPUTS, R_RULES, R_END)


def starter(name: str, task: Task, translate: Callable[[str], str] = str) -> bytes:
    """`name` is one of NAMES. `translate` is for the comments."""
    cells = _cells(task, _R if name.endswith(".R") else _PYTHON, translate)
    return notebook(cells) if name.endswith(".ipynb") else "\n".join(cells).encode()


def _cells(task: Task, language: _Language, translate: Callable[[str], str]) -> list[str]:
    tables = "".join(
        f"{role} {language.assign} {language.read(task.sources[role], False)}\n"
        for role in ("train", "test")
        if role in task.sources
    )
    sample = language.read(task.sources["sample"], True)
    start = language.start.format(tables=tables, sample=sample, comment=translate(ON_ROWS))
    if task.rule == "constant":
        return [start, f"# {translate(ON_YOUR_RULE)}\n{language.end}"]
    values = {
        "comment": translate(ON_INPUTS),
        "id": _quote(task.id_column),
        "target": _quote(task.target),
        "column": _quote(task.column),
        "positive": _quote(task.positive),
        "train_text": language.read(task.sources["train"], True),
    }
    rule = language.rules[task.rule]
    return [start, language.inputs.format(**values), rule.format(**values), language.end]


def example_metric(target: str) -> str:
    return METRIC.format(target=_quote(target))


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
