"""Scoring a file, against the usual pandas and scikit-learn script: python -m benchmarks.scoring

Both sides start from bytes in memory and end with the public and the private score, which must
agree. Our side has its solution prepared once, as a worker has.
"""

import argparse
import io
import itertools
import math
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from sklearn import metrics

from scoring.answer_key import ScoringConfig, prepare
from scoring.judge import judge

CLASSES = [str(c) for c in range(10)]  # scikit-learn is many times slower on words
SCORERS: dict[str, Callable[[pd.DataFrame], float]] = {
    "rmse": lambda rows: metrics.root_mean_squared_error(rows["y_true"], rows["y"]),
    "f1_macro": lambda rows: metrics.f1_score(rows["y_true"], rows["y"], average="macro"),
    "roc_auc": lambda rows: metrics.roc_auc_score(rows["y_true"], rows["y"]),
    "log_loss": lambda rows: metrics.log_loss(rows["y_true"], rows[CLASSES]),
}

# A process of its own, which prepares the solution, scores the file and reports its peak memory.
FOOTPRINT = """
import pathlib, re, sys
from scoring.answer_key import ScoringConfig, prepare
from scoring.judge import judge
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
start = peak()
key = prepare(pathlib.Path(sys.argv[1]).read_bytes(), ScoringConfig("rmse"))
assert judge(key, pathlib.Path(sys.argv[2]).read_bytes()).status == "scored"
print(start / 1024, peak() / 1024)
"""


def usual_script(solution: bytes, file: bytes, metric: str) -> list[float]:
    truth = pd.read_csv(io.BytesIO(solution)).rename(columns={"y": "y_true"})
    rows = truth.merge(pd.read_csv(io.BytesIO(file)), on="id")
    return [SCORERS[metric](rows[rows["Usage"] == usage]) for usage in ("Public", "Private")]


def to_csv(table: pa.Table, quoted: bool = False) -> bytes:
    """R's write.csv quotes the header and every text, and adds quoted row names."""
    if quoted:
        table = table.add_column(0, "", pa.array(np.arange(1, len(table) + 1)).cast(pa.string()))
    sink = io.BytesIO()
    sink.write(",".join(f'"{n}"' if quoted else n for n in table.column_names).encode() + b"\n")
    style = "needed" if quoted else "none"
    pyarrow.csv.write_csv(
        table, sink, pyarrow.csv.WriteOptions(include_header=False, quoting_style=style)
    )
    return sink.getvalue()


def make(metric: str, n: int, ids: str) -> tuple[bytes, pa.Table]:
    """A solution, and predictions in its order. The ids are a fifth of a larger dataset's."""
    rng = np.random.default_rng(n)
    numbers = np.sort(rng.choice(5 * n, n, replace=False))
    column = numbers if ids == "integer" else [f"r{k * 2654435761 % 2**40:010x}" for k in numbers]
    truth = codes = rng.integers(0, 10, n)
    if metric == "rmse":
        truth = rng.normal(100, 30, n).round(2)
        predictions = {"y": truth + rng.normal(0, 10, n)}
    elif metric == "roc_auc":
        truth = codes % 2
        predictions = {"y": 1 / (1 + np.exp(rng.normal(-truth, 1)))}
    elif metric == "f1_macro":
        predictions = {"y": np.where(rng.random(n) < 0.7, codes, rng.integers(0, 10, n))}
    else:  # eight decimals, which add up to exactly 1
        shares = rng.multinomial(10**8, rng.dirichlet(np.ones(10), n)) / 10**8
        predictions = dict(zip(CLASSES, shares.T, strict=True))
    usage = pa.array(["Private", "Public"]).take((rng.random(n) < 0.3).astype(int))
    solution = to_csv(pa.table({"id": column, "y": truth, "Usage": usage}))
    return solution, pa.table({"id": column, **predictions})


def shuffled(table: pa.Table) -> pa.Table:
    return table.take(np.random.default_rng(0).permutation(len(table)))


def best_time(work: Callable[[], Any], repeats: int) -> tuple[float, Any]:
    best = math.inf
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def compare(n: int, every_case: bool) -> list[float]:
    ratios = []
    for metric, ids in itertools.product(SCORERS, ("integer", "text")):
        solution, table = make(metric, n, ids)
        key = prepare(solution, ScoringConfig(metric))
        cases = []
        for order, form in itertools.product(("in order", "shuffled"), ("clean", "R-quoted")):
            file = to_csv(table if order == "in order" else shuffled(table), form == "R-quoted")
            usual, expected = best_time(
                partial(usual_script, solution, file, metric), 5 if n < 10**5 else 1
            )
            ours, verdict = best_time(partial(judge, key, file), 15 if n < 10**5 else 2)
            np.testing.assert_allclose([verdict.public, verdict.private], expected, rtol=1e-9)
            cases.append((f"{order}, {form}", usual, ours))
        ratios += [usual / ours for _, usual, ours in cases]
        slowest = min(cases, key=lambda case: case[1] / case[2])
        for name, usual, ours in cases if every_case else [slowest]:
            print(
                f"| {n:,} | {metric} | {ids} | {name} | {usual * 1000:.1f} | {ours * 1000:.1f} "
                f"| {usual / ours:.1f}x |",
                flush=True,
            )
    return ratios


def cost(n: int, ids: str) -> tuple[float, float, float]:
    """Seconds to score shuffled rows; MB of the process at its start and at its peak."""
    solution, table = make("rmse", n, ids)
    file = to_csv(shuffled(table))
    seconds, _ = best_time(partial(judge, prepare(solution, ScoringConfig("rmse")), file), 7)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, "solution"), Path(folder, "file")]
        for path, data in zip(paths, (solution, file), strict=True):
            path.write_bytes(data)
        output = subprocess.check_output([sys.executable, "-c", FOOTPRINT, *paths])
    start, peak = map(float, output.split())
    return seconds, start, peak


def growth() -> None:
    print("\n| Ids | Peak MB, 1,000,000 rows | Time, 10x the rows | Added memory, 10x the rows |")
    print("|---|---|---|---|")
    for ids in ("integer", "text"):
        (small, start, low), (large, _, high) = cost(100_000, ids), cost(1_000_000, ids)
        more = (high - start) / (low - start)
        print(f"| {ids} | {high:.0f} | {large / small:.1f}x | {more:.1f}x |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 1_000_000])
    parser.add_argument("--all", action="store_true", help="show every case, not each worst one")
    options = parser.parse_args()
    print("| Rows | Metric | Ids | File | Usual script, ms | Referee, ms | Ratio |")
    print("|---|---|---|---|---|---|---|")
    ratios = {f"{n:,} rows": compare(n, options.all) for n in options.rows}
    if ratios:
        ratios["All"] = [ratio for part in ratios.values() for ratio in part]
    print("\n| Cases | Count | Geometric mean | Worst | Best |\n|---|---|---|---|---|")
    for name, part in ratios.items():
        mean = statistics.geometric_mean(part)
        print(f"| {name} | {len(part)} | {mean:.1f}x | {min(part):.1f}x | {max(part):.1f}x |")
    growth()


if __name__ == "__main__":
    main()
