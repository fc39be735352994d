"""What adding an example and cloning have in common."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.files.base import ContentFile

from catalogue.examples.base import Baseline, Problem
from competitions.access import CompetitionAccess
from competitions.models import Submission
from competitions.services.baselines import set_baseline
from competitions.services.competitions import create_competition, delete_competition
from competitions.services.preparing import DataChange, NewFile
from courses.access import Access
from scoring.messages import Message

PUBLIC_LABELS = Message(
    "Anyone can look up this example's labels or formula, so it suits practice and not grades. A "
    "graded copy of a simulated example has a secret one."
)


@contextmanager
def new_draft(
    access: Access, slug: str, settings: Mapping[str, Any], data: DataChange
) -> Iterator[CompetitionAccess]:
    """It is deleted again if the rest fails. A transaction this long would hold up uploads."""
    draft = create_competition(access, slug, settings, data)
    try:
        yield draft
    except Exception:
        delete_competition(draft, slug)
        raise


def data_of(problem: Problem) -> DataChange:
    return DataChange(
        add=[NewFile(name, content) for name, content in problem.tables.items()],
        solution=problem.solution,
        id_column="id",
        origin={"generator": problem.generator and problem.generator.to_json()},
    )


def warnings_about(problem: Problem) -> list[Message]:
    return [] if problem.generator and problem.generator.secret else [PUBLIC_LABELS]


def fit_baseline(
    access: CompetitionAccess, name: str, problem: Problem, baseline: Baseline
) -> Submission:
    test = ContentFile(problem.predictions(baseline, problem.test), "submission.csv")
    train = None
    if len(problem.train.labels):
        train = ContentFile(problem.predictions(baseline, problem.train), "train_predictions.csv")
    return set_baseline(access, name, test, train, baseline.complexity)
