"""From an instructor's files to a competition: the split, a baseline, a check and previews."""

from scoring.datasets.baseline import constant_predictions, training_classes
from scoring.datasets.check import BalanceRow, Report, check_competition
from scoring.datasets.description import (
    ColumnSummary,
    Description,
    Suggestion,
    describe,
    suggest,
)
from scoring.datasets.files import Preview, preview
from scoring.datasets.findings import Finding
from scoring.datasets.split import Split, SplitPlan, split_table
from scoring.datasets.usage import add_usage

__all__ = [
    "BalanceRow",
    "ColumnSummary",
    "Description",
    "Finding",
    "Preview",
    "Report",
    "Split",
    "SplitPlan",
    "Suggestion",
    "add_usage",
    "check_competition",
    "constant_predictions",
    "describe",
    "preview",
    "split_table",
    "suggest",
    "training_classes",
]
