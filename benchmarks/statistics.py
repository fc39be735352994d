"""Are the leaderboard's statistics right, and how fast are they?

    python -m benchmarks.statistics [--compstats PYTHON] [--million]

PYTHON is the interpreter of an environment of its own with `pip install CompStats`.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from scoring.answer_key import AnswerKey, ScoringConfig, prepare
from scoring.metrics.base import Array
from scoring.statistics import ladder
from scoring.statistics.bootstrap import Estimate, bootstrap
from scoring.statistics.comparisons import Standing, standings
from scoring.tables import write_csv

Row = tuple[str, str, str]
TIMED = {"rmse": 10, "accuracy": 10, "f1_macro": 10, "roc_auc": 60}
SUBSET = {"rmse": 30, "accuracy": 20, "f1_macro": 5, "roc_auc": 10}  # teams: CompStats is slow
PEER = """
import json, sys, time
import numpy as np
from CompStats.interface import Perf
from sklearn import metrics
data, name = np.load(sys.argv[1]), sys.argv[2]
functions = {
    "rmse": dict(score_func=None, error_func=metrics.root_mean_squared_error),
    "accuracy": dict(score_func=metrics.accuracy_score),
    "f1_macro": dict(score_func=lambda y, p: metrics.f1_score(y, p, average="macro")),
    "roc_auc": dict(score_func=metrics.roc_auc_score),
}
teams = {str(n): values for n, values in enumerate(data["teams"])}
start = time.process_time()
perf = Perf(data["truth"], **teams, **functions[name], num_samples=1000, n_jobs=1, use_tqdm=False)
errors = perf.se
perf.ci, perf.difference().p_value()
print(json.dumps([time.process_time() - start, [float(errors[team]) for team in teams]]))
"""


def key_of(metric: str, truth: Array, n_public: int | None = None) -> AnswerKey:
    rows = np.arange(len(truth))
    usage = np.where(rows < (n_public or len(rows)), "Public", "Private")
    return prepare(write_csv({"id": rows, "y": truth, "Usage": usage}), ScoringConfig(metric))


def contest(metric: str, n_rows: int, n_teams: int) -> tuple[AnswerKey, list[Array]]:
    """Teams of nearly the same skill, so that the comparisons cannot drop most of them early."""
    rng = np.random.default_rng(0)
    classes = 2 if metric == "roc_auc" else 10
    truth = rng.normal(size=n_rows) if metric == "rmse" else rng.integers(classes, size=n_rows)
    key, teams = key_of(metric, truth), []
    for noise in rng.uniform(1, 1.1, n_teams):
        if key.metric.takes == "labels":
            guesses = rng.integers(classes, size=n_rows, dtype=np.int32)
            teams.append(np.where(rng.random(n_rows) < 0.3 * noise, guesses, key.truth))
        else:
            teams.append(key.truth + rng.normal(0, noise, n_rows))
    return key, teams


def analyse(key: AnswerKey, teams: list[Array], seed: int) -> tuple[list[Estimate], list[Standing]]:
    estimates = bootstrap(key, "public", teams, seed)
    assert all(low <= high for low, high in (estimate.interval for estimate in estimates))
    return estimates, standings(estimates, key.metric.higher_is_better, key.n_rows)


def coverage(trials: int = 4000) -> Iterator[Row]:
    rng = np.random.default_rng(1)
    zeros = np.zeros(1000)
    worlds: dict[str, tuple[str, float, Callable[[], Array]]] = {
        "accuracy": ("accuracy", 0.85, lambda: (rng.random(1000) > 0.85).astype(np.int32)),
        "RMSE, normal errors": ("rmse", 1, lambda: rng.normal(size=1000)),
        "RMSE, lognormal errors": ("rmse", np.e, lambda: rng.lognormal(size=1000)),
    }
    for name, (metric, true, draw) in worlds.items():
        key = key_of(metric, zeros.astype(int))
        found = [e for seed in range(20) for e in _drawn(key, draw, trials // 20, seed)]
        covered = np.mean([e.interval[0] <= true <= e.interval[1] for e in found])
        warned = np.mean([e.dominated for e in found])
        target = "a warning" if "lognormal" in name else "93-97%"
        yield f"Coverage: {name}", f"{covered:.1%}; {warned:.0%} warned", target


def _drawn(key: AnswerKey, draw: Callable[[], Array], count: int, seed: int) -> list[Estimate]:
    return bootstrap(key, "public", [draw() for _ in range(count)], seed)


def false_losers(classes: int = 600) -> Iterator[Row]:
    rng = np.random.default_rng(2)
    draws: dict[str, Callable[[], Array]] = {
        "accuracy": lambda: (rng.random((50, 1000)) > 0.85).astype(np.int32),
        "rmse": lambda: rng.normal(size=1000) + rng.normal(0, 0.5, (50, 1000)),
    }
    for metric, draw in draws.items():
        key = key_of(metric, np.zeros(1000, dtype=int))
        alarms = [
            not all(standing.tied_with_leader for standing in analyse(key, list(draw()), seed)[1])
            for seed in range(classes)
        ]
        yield (
            f"Classes of 50 equal teams with a false loser: {metric}",
            f"{np.mean(alarms):.1%}",
            "7% at most",
        )


def attack(seed: int, with_ladder: bool) -> float:
    """The public-private gap of a vote over the random submissions that looked lucky."""
    rng = np.random.default_rng(seed)
    key = key_of("accuracy", rng.integers(2, size=8000), 4000)
    best, lucky = None, []
    for values in rng.integers(2, size=(400, 8000)):
        if with_ladder and not ladder.improves(key, values, best):
            continue
        best = values
        if (key.scores(values, private=False)[0] or 0) > 0.5:
            lucky.append(values)
    vote = (np.mean(lucky or [best], axis=0) + rng.uniform(-1e-6, 1e-6, 8000) > 0.5).astype(int)
    return (key.scores(vote, private=False)[0] or 0) - (key.scores(vote, private=True)[0] or 0)


def attacks() -> Iterator[Row]:
    for name, on, target in (
        ("plain board", False, "about 0.067"),
        ("Ladder", True, "under 0.025"),
    ):
        gap = np.mean([attack(seed, on) for seed in range(30)])
        yield f"Gap opened by voting, 30 seeds: {name}", f"{gap:.4f}", target


def timed(metric: str, n_rows: int, n_teams: int) -> tuple[float, float, float, list[float]]:
    """CPU seconds, wall seconds, the process's peak megabytes, and the standard errors."""
    key, teams = contest(metric, n_rows, n_teams)
    cpu, wall = time.process_time(), time.perf_counter()
    estimates, _ = analyse(key, teams, 0)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return cpu, wall, peak, [estimate.standard_error for estimate in estimates]


def apart(*arguments: Any) -> tuple[float, float, float, list[float]]:
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(timed, *arguments).result()


def speed(million: bool) -> Iterator[Row]:
    for metric, limit in TIMED.items():
        cpu, wall, peak, _ = apart(metric, 10_000, 300)
        figure = f"{wall:.1f} s ({cpu:.1f} s CPU), {peak:.0f} MB"
        yield f"300 teams x 10,000 rows: {metric}", figure, f"{limit} s, 1 GB"
        yield f"One new submission: {metric}", f"{apart(metric, 10_000, 1)[1]:.2f} s", ""
    for metric in ("rmse", "roc_auc") if million else ():
        _, wall, peak, _ = apart(metric, 1_000_000, 2)
        yield f"2 teams x 1,000,000 rows: {metric}", f"{wall:.0f} s, {peak:.0f} MB", "2 GB"


def against_compstats(python: str) -> Iterator[Row]:
    for metric in TIMED:
        key, teams = contest(metric, 10_000, SUBSET[metric])
        with tempfile.TemporaryDirectory() as folder:
            np.savez(path := Path(folder, "data.npz"), truth=key.truth, teams=teams)
            reply = subprocess.check_output([python, "-c", PEER, path, metric], cwd=folder)
        theirs, their_errors = json.loads(reply)
        ours, _, _, errors = apart(metric, 10_000, SUBSET[metric])
        apart_by = np.abs(np.divide(errors, their_errors) - 1).max()
        figure = f"{theirs / ours:.0f}x ({ours:.2f} s against {theirs:.1f} s CPU)"
        figure += f"; standard errors within {apart_by:.0%}"
        yield f"CompStats, {SUBSET[metric]} teams: {metric}", figure, "30x; 10%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compstats", metavar="PYTHON")
    parser.add_argument("--million", action="store_true", help="also measure 1,000,000 rows")
    options = parser.parse_args()
    print("| Measure | Result | Target |\n|---|---|---|")
    peer = against_compstats(options.compstats) if options.compstats else ()
    for rows in (speed(options.million), peer, coverage(), false_losers(), attacks()):
        for row in rows:
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
