import pytest

from scoring.messages import Refused
from scoring.sandbox.config import Limits, Sandbox
from scoring.sandbox.custom import Scorer, read_metric
from scoring.sandbox.starters import notebook

HEAD = """
class ParticipantVisibleError(Exception):
    pass

def score(solution, submission, row_id_column_name: str) -> float:
    """


def measured(data, name="metric.py"):
    tables = {"id": [1, 2], "y": [1.5, 3]}, {"id": [1, 2], "y": [1, 5]}
    return Scorer(Sandbox(), read_metric(name, data), Limits()).measure(*tables, "id")


def test_a_notebook_in_kaggles_form_is_scored():
    body = "del solution[row_id_column_name]\n    return (solution.y - submission.y).abs().mean()"
    cells = [HEAD + body, "if __name__ == '__main__':\n    raise SystemExit(1)"]
    assert measured(notebook(cells), "metric.ipynb").score == 1.25


@pytest.mark.parametrize(
    ("body", "visible", "trouble"),
    [
        ("raise ParticipantVisibleError('Too high.')", "Too high.", "Too high."),
        ("raise ValueError(solution.y[0])", None, "stopped with an error"),
        ("return float('nan')", None, "returned nan"),
        ("return solution.y", None, "returned Series"),
        ("pass\ndel score", None, "no function score"),
    ],
)
def test_only_a_participant_visible_error_is_for_students(body, visible, trouble):
    result = measured((HEAD + body).encode())
    assert (result.score, result.visible) == (None, visible)
    assert trouble in str(result.trouble)


def test_a_metric_is_python():
    with pytest.raises(Refused, match="Python"):
        read_metric("metric.R", b"score <- function() 1")
