"""Calls a custom metric's score() on one split, and writes what came of it to result.json."""

from __future__ import annotations

import json
import numbers
import sys
from pathlib import Path
from typing import Any

import pandas as pd
from cells import Notebook, print_error  # type: ignore[import-not-found]


def call(id_column: str, paths: list[str]) -> dict[str, Any]:
    solution, submission = (
        pd.read_csv(name, float_precision="round_trip", low_memory=False, skip_blank_lines=False)
        for name in ("solution.csv", "submission.csv")
    )
    notebook = Notebook("metric")
    notebook.run_files(paths)
    if not callable(score := notebook.names.get("score")):
        return {"no_function": True}
    try:
        value = score(solution, submission, id_column)
    except Exception as error:
        # Each metric defines this class for itself, so it is known by its name.
        if all(kind.__name__ != "ParticipantVisibleError" for kind in type(error).__mro__):
            raise
        print_error(error)
        return {"visible": str(error)}
    if getattr(value, "shape", None) == ():
        value = value.item()
    if isinstance(value, numbers.Real) and not isinstance(value, bool):
        return {"score": float(value)}
    return {"returned": type(value).__name__}


def main(id_column: str, folder: str, *paths: str) -> None:
    result = Path("result.json").absolute()
    sys.path[0] = str(Path(folder).absolute())
    del sys.argv[1:]
    try:
        result.write_text(json.dumps(call(id_column, list(paths))))
    except Exception as error:
        print_error(error)
        sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
