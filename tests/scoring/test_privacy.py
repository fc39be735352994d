"""A verdict depends on the file and on what is published, and on nothing hidden."""

import numpy as np
import pytest

from scoring.judge import judge
from scoring.metrics import METRICS
from tests.scoring.support import key_for, rejected, scored
from tests.scoring.test_metrics import each_metric, file_of, key_of, make_case

FAULTS = ["", "-7", "0", "0.5", "2", "1e200", "f", "[1]"]


def files(key, case):
    """The good file, and for each row one without it and one with a doubtful value in it."""
    header, *rows = file_of(key, case).splitlines()
    yield [header, *rows]
    for place, row in enumerate(rows):
        changed = f"{row.rsplit(',', 1)[0]},{FAULTS[place % len(FAULTS)]}"
        yield [header, *rows[:place], changed, *rows[place + 1 :]]
    yield [header, *rows[8:]]
    yield [header, *rows, *rows[:8]]


def shown(key, lines):
    verdict = judge(key, "\n".join(lines).encode())
    return (verdict.status, verdict.notices, verdict.errors), verdict


@each_metric
def test_two_worlds(metric):
    case = make_case(metric, 0, n=16, weighted=True)
    fitting = [m for m in METRICS.values() if m.can_accompany(metric) and m.takes_row_weights]
    secondary = tuple(other.name for other in fitting if other.task != "binary")[:3]
    y = case.y.copy()
    y[~case.public] = y[0]  # the private rows now have a single class, or value
    first = key_of(metric, case, secondary=secondary)
    other_labels = key_of(metric, case._replace(y=y), secondary=secondary)
    other_split = key_of(metric, case._replace(public=~case.public))
    for lines in files(first, case):
        (told, verdict), (retold, other) = shown(first, lines), shown(other_labels, lines)
        assert told == retold == shown(other_split, lines)[0]
        assert (verdict.public, verdict.secondary_public) == (other.public, other.secondary_public)


def test_an_undefined_private_score_is_no_rejection():
    key = key_for("id,y,Usage\n1,0,Public\n2,1,Public\n3,1,Private\n", "roc_auc")
    verdict = scored(key, "id,y\n1,.1\n2,.9\n3,.5\n")
    assert (verdict.public, verdict.private, verdict.notices) == (1, None, [])


@pytest.mark.parametrize("prefix", ["", "row"])
def test_missing_ids_do_not_show_the_order_of_the_solution(prefix):
    """Instructors often sort a solution by class or by split."""
    told = set()
    for seed in range(3):
        ids = np.random.default_rng(seed).permutation(20) + 10
        key = key_for("id,y\n" + "".join(f"{prefix}{n},1\n" for n in ids))
        told.add(rejected(key, f"id,y\n{prefix}12,1\n"))
    assert len(told) == 1
