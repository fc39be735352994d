"""The one reader of predictions, solutions, datasets and rosters."""

from scoring.tables.layout import name_key
from scoring.tables.limits import DATASET_LIMITS, PREDICTION_LIMITS, Limits
from scoring.tables.reading import read_table
from scoring.tables.table import Table, listing
from scoring.tables.writing import write_csv

__all__ = [
    "DATASET_LIMITS",
    "PREDICTION_LIMITS",
    "Limits",
    "Table",
    "listing",
    "name_key",
    "read_table",
    "write_csv",
]
