"""Whether a metric makes sense for a solution."""

from collections.abc import Iterator, Sequence

import numpy as np

from scoring.classes import are_numbers
from scoring.messages import Message
from scoring.metrics.base import Array, Metric
from scoring.solution.columns import Roles
from scoring.tables import listing


def target_errors(metrics: Sequence[Metric], roles: Roles) -> Iterator[Message]:
    for metric in metrics:
        if len(roles.targets) > 1 and not metric.several_targets:
            yield Message(
                "%(metric)s scores one target column, but the solution has several: %(names)s. "
                "Remove the others.",
                {"metric": metric.name, "names": listing(roles.targets)},
            )


def class_errors(
    metrics: Sequence[Metric], roles: Roles, classes: Sequence[str]
) -> Iterator[Message]:
    for metric in metrics:
        values = {"metric": metric.name, "classes": listing(classes, 10)}
        if metric.task == "binary" and len(classes) > 2:
            yield Message(
                "%(metric)s is for two classes, but there are more: %(classes)s. Choose a metric "
                "such as f1_macro or balanced_accuracy.",
                values,
            )
        if metric.needs_order and not are_numbers(classes):
            yield Message(
                "%(metric)s needs to know the order of the classes. Replace %(classes)s with "
                "numbers.",
                values,
            )
        if roles.weight and not metric.takes_row_weights:
            yield Message("%(metric)s cannot weight rows. Remove the Weight column.", values)


def lacks_variety(metric: Metric, truth: Array) -> bool:
    if not metric.needs_variety:
        return False
    constant = np.all(truth == truth[:1], axis=0)
    # A label that never varies is left out of the mean; a quantity is not.
    return bool(constant.any() if metric.takes == "numbers" else constant.all())


def split_errors(metric: Metric, public_truth: Array) -> Iterator[Message]:
    """`public_truth` has the public rows whose weight is not 0."""
    if not len(public_truth):
        yield Message("Every public row has the weight 0, so there would be no public score.")
    elif lacks_variety(metric, public_truth):
        yield Message(
            "Every public row has the same true value, so %(metric)s is not defined. Make more "
            "rows public, or choose another metric.",
            {"metric": metric.name},
        )
