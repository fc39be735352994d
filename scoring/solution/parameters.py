"""A competition's choice of metrics and parameters, checked against its classes."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from scoring.classes import Classes, in_order, meaning, spelling
from scoring.messages import Message, Refused
from scoring.metrics import METRICS, Metric, Settings
from scoring.metrics.base import CUSTOM, LARGEST, PAYOFF, POSITIVE, QUANTILE, Floats, K
from scoring.tables import PREDICTION_LIMITS, listing, read_table

LARGEST_K = 100
YES = (1, "yes", "y", "sí", "si", "s", "t", "positive", "positivo", "pos")
NO = (0, -1, "no", "n", "f", "negative", "negativo", "neg")


def find_metrics(name: str, secondary: Sequence[str], errors: list[Message]) -> list[Metric]:
    """The metric that ranks, and then the others."""
    ranking = CUSTOM if name == CUSTOM.name else METRICS.get(name)
    for unknown in [name] * (ranking is None) + [n for n in secondary if n not in METRICS]:
        errors.append(
            Message(
                "There is no metric called “%(name)s”. Choose from: %(names)s.",
                {"name": listing([unknown]), "names": ", ".join(METRICS)},
            )
        )
    if ranking is None:
        raise Refused(*errors)
    metrics = [ranking]
    for other in (METRICS[n] for n in dict.fromkeys(secondary) if n in METRICS and n != name):
        if other.can_accompany(ranking):
            metrics.append(other)
        else:
            errors.append(
                Message(
                    "%(other)s cannot be shown beside %(metric)s, because it needs another kind "
                    "of prediction.",
                    {"other": other.name, "metric": name},
                )
            )
    return metrics


def number(value: object) -> float:
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return math.nan


def find_positive(
    given: object, classes: Sequence[str], metrics: Sequence[Metric], errors: list[Message]
) -> int:
    values = {"classes": listing(classes, 10), "name": listing([given])}
    if given is not None:
        if (code := Classes(classes).code(str(given))) < 0:
            errors.append(
                Message("The positive class “%(name)s” is not among %(classes)s.", values)
            )
        return code if code >= 0 and len(classes) == 2 else 1
    if len(classes) == 2:
        for code in (1, 0):
            if meaning(classes[code]) in YES and meaning(classes[1 - code]) in NO:
                return code
        if any(metric.needs_positive for metric in metrics):
            errors.append(
                Message(
                    "Say which class is the positive one: %(classes)s. It sets the score.", values
                )
            )
    return 1


def read_payoff(data: bytes) -> dict[str, dict[str, float]]:
    """A table with a row for each true class and a column for each action, as the parameter."""
    table = read_table(data, PREDICTION_LIMITS)
    classes = table.text(0).to_pylist()
    gains = {name: table.numbers(name) for name in table.names[1:]}
    if (
        table.names[1:] != table.header[1:]
        or len(set(classes)) < len(classes)
        or not all(np.isfinite(column).all() for column in gains.values())
    ):
        raise Refused(BAD_PAYOFF)
    return {
        name: {action: float(column[row]) for action, column in gains.items()}
        for row, name in enumerate(classes)
    }


BAD_PAYOFF = Message(
    "The payoff table needs one row for each true class, one column for each of two or more "
    "actions, and a number in every cell."
)


def find_payoff(given: object, classes: Sequence[str]) -> tuple[Floats, tuple[str, ...]]:
    table = read_payoff(given.encode()) if isinstance(given, str) else given
    if not isinstance(table, Mapping) or not all(isinstance(r, Mapping) for r in table.values()):
        raise Refused(BAD_PAYOFF)
    rows = [{spelling(str(a)): number(gain) for a, gain in row.items()} for row in table.values()]
    actions = in_order(action for row in rows for action in row)
    gains = np.array([[row.get(action, math.nan) for action in actions] for row in rows])
    if len(actions) < 2 or "" in actions or not (np.abs(gains) <= LARGEST).all():
        raise Refused(BAD_PAYOFF)
    listed = Classes([spelling(str(name)) for name in table])
    if missing := [name for name in classes if listed.code(name) < 0]:
        raise Refused(
            Message(
                "The payoff table has no row for these classes: %(names)s.",
                {"names": listing(missing, 10)},
            )
        )
    return gains[[listed.code(name) for name in classes]], actions


def find_settings(
    params: Mapping[str, Any],
    metrics: Sequence[Metric],
    classes: Sequence[str],
    errors: list[Message],
) -> tuple[Settings, tuple[str, ...]]:
    """The settings, and the labels that a file may predict. Other metrics' parameters are idle."""
    known = {parameter.name for metric in METRICS.values() for parameter in metric.parameters}
    if metrics[0] is not CUSTOM and (unknown := sorted(params.keys() - known)):
        errors.append(
            Message("No metric has the parameter %(names)s.", {"names": listing(unknown)})
        )
    used = {parameter.name for metric in metrics for parameter in metric.parameters}
    given = {name: params[name] for name in used if params.get(name) not in (None, "")}
    if not 0 < (quantile := number(given.get(QUANTILE.name, QUANTILE.default))) < 1:
        errors.append(Message("The quantile must be a number between 0 and 1, such as 0.9."))
    if (k := number(given.get(K.name, K.default))) not in range(1, LARGEST_K + 1):
        errors.append(Message("k must be a whole number from 1 to %(most)s.", {"most": LARGEST_K}))
        k = 1
    positive, payoff, labels = 1, None, tuple(classes)
    if POSITIVE.name in used:
        positive = find_positive(given.get(POSITIVE.name), classes, metrics, errors)
    if PAYOFF.name in used:
        try:
            payoff, labels = find_payoff(given.get(PAYOFF.name), classes)
        except Refused as refusal:
            errors += refusal.messages
    return Settings(len(classes), positive, quantile, int(k), payoff), labels
