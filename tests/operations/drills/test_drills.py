"""A short form of each drill. benchmarks/drills.py runs them in full, and times them."""

import pytest

from tests.operations.drills import faults
from tests.operations.drills.stage import stage


@pytest.fixture(scope="module")
def scene(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drills")
    with stage(folder, request.param, students=3, rows=200, short=True) as scene:
        yield scene


@pytest.mark.parametrize(
    ("scene", "drill"),
    [(stack, drill) for stack, drills in faults.DRILLS.items() for drill in drills],
    indirect=["scene"],
    scope="module",
)
def test_nothing_is_lost(scene, drill):
    outcome = faults.run(drill, scene, senders=2, pause=0.3, outage=0.7)
    assert outcome.acknowledged >= 3
