"""A short form of each drill. benchmarks/drills.py runs them in full, and times them."""

import pytest

from tests.operations.drills import faults
from tests.operations.drills.stage import stage


@pytest.fixture(scope="class")
def scene(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("drills")
    with stage(folder, request.cls.stack, students=3, rows=200, short=True) as scene:
        yield scene


def lose_nothing(scene, drill):
    seen = len(scene.site.log)
    try:
        assert faults.run(drill, scene, senders=2, pause=0.3, outage=0.7).acknowledged >= 3
    finally:
        print(scene.site.log[seen:])


class TestEmbedded:
    stack = "embedded"

    @pytest.mark.parametrize("drill", faults.DRILLS[stack])
    def test_nothing_is_lost(self, scene, drill):
        lose_nothing(scene, drill)


class TestOnPostgresqlAndRedis:
    stack = "services"

    @pytest.mark.parametrize("drill", faults.DRILLS[stack])
    def test_nothing_is_lost(self, scene, drill):
        lose_nothing(scene, drill)
