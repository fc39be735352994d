"""Keys and predictions for any metric, made the way that the product makes them."""

import numpy as np

from scoring.answer_key import ScoringConfig, prepare
from scoring.judge import read_predictions
from scoring.metrics import METRICS
from scoring.tables import write_csv

PAYOFF = "class,call,skip\n0,-1,0\n1,5,0\n"


def key_of(metric, truth, public=None, params=None, **hidden):
    """Every row is public, unless `public` says how many of the first are."""
    rows = np.arange(len(truth))
    usage = np.where(rows < (len(rows) if public is None else public), "Public", "Private")
    solution = write_csv({"id": rows, "y": truth, "Usage": usage, **hidden})
    return prepare(solution, ScoringConfig(metric, params or {}))


def aligned(key, values):
    data = write_csv({"id": key.ids, key.prediction_columns[0]: values})
    return read_predictions(key, data).values


def world(metric, n=400, seed=0, **options):
    """A key, and a function from a share of spoilt rows to predictions."""
    rng, takes = np.random.default_rng(seed), METRICS[metric].takes
    truth = rng.uniform(5, 10, n) if takes == "numbers" else rng.integers(2, size=n)
    key = key_of(metric, truth, params={"payoff": PAYOFF} if takes == "actions" else {}, **options)

    def model(spoilt):
        guesses = np.where(rng.random(n) < spoilt, rng.permutation(truth), truth)
        if takes == "numbers":
            guesses = guesses + spoilt * rng.normal(size=n)
        elif takes in ("probabilities", "scores"):
            guesses = 0.5 * guesses + rng.uniform(0.05, 0.45, n)
        elif takes == "actions":
            guesses = np.where(guesses, "call", "skip")
        return aligned(key, guesses)

    return key, model
