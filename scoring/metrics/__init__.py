"""The registry of metrics. Listing one in its module is all it takes to offer and test it."""

from scoring.metrics import clustering, labels, probabilities, ranking, regression
from scoring.metrics.base import TASKS, Metric, Parameter, Settings

__all__ = ["METRICS", "TASKS", "Metric", "Parameter", "Settings"]

METRICS: dict[str, Metric] = {
    metric.name: metric
    for module in (regression, labels, probabilities, ranking, clustering)
    for metric in module.METRICS
}
