import numpy as np
from django.utils import timezone

from analysis.models import BoardAnalysis
from analysis.sweeps import analyse_changed_boards
from tests.support.contest import IDS, label, table


def analyse():
    """What the sweeper and a worker do once the boards have rested."""
    BoardAnalysis.objects.update(rest_until=timezone.now())
    analyse_changed_boards()


def noisy(seed, size=1.0):
    """Predictions for the default contest, each off by about `size` to twice that."""
    errors = size * np.random.default_rng(seed).uniform(1, 2, len(IDS))
    return table("id,y", [(i, label(i) + error) for i, error in zip(IDS, errors, strict=True)])


def entries(client, board="public"):
    reply = client.get("/competitions/houses/analysis", {"board": board}).json()
    assert reply["status"] == "ready"
    return reply["entries"]
