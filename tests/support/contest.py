"""Competitions to test on, and a way to play in them.

The default task has 40 test rows, labelled `label(id)`. Even ids are public and odd ids private,
and the metric is MAE, so `predictions(public=1, private=2)` scores exactly 1 and 2.
"""

from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.utils import timezone

from competitions.access import open_competition
from competitions.models import Competition, Submission
from competitions.services.baselines import set_baseline
from competitions.services.competitions import create_competition, update_competition
from competitions.services.preparing import DataChange, MetricChoice, NewFile
from competitions.services.uploads import Upload, submit
from courses.access import open_course

IDS = range(101, 141)


def label(i):
    return i * 29 % 61


def table(header, rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [[header], *rows]).encode()


def solution(private_shift=0.0):
    rows = [(i, label(i) + i % 2 * private_shift, "Private" if i % 2 else "Public") for i in IDS]
    return table("id,y,Usage", rows)


def predictions(public=0.0, private=0.0):
    return table("id,y", [(i, label(i) + (private if i % 2 else public)) for i in IDS])


TRAIN = table("id,x,y", [(i, i * 37 % 101, label(i)) for i in range(1, 61)])
TEST = table("id,x", [(i, 200 + i * 37 % 101) for i in IDS])


def named(data, name="submission.csv"):
    return ContentFile(data, name=name)


class Contest:
    """One competition, driven through the services."""

    def __init__(self, slug, instructor):
        self.slug, self.instructor = slug, instructor

    @property
    def competition(self):
        return Competition.objects.get(slug=self.slug)

    def access(self, user=None):
        return open_competition(user or self.instructor, self.slug)

    def send(self, user, data, name="submission.csv", **extras):
        """Upload, and return the submission as it stands once inline jobs have run."""
        sent = submit(self.access(user), Upload(named(data, name), **extras))
        return Submission.objects.get(pk=sent.pk)

    def score(self, user, public=0.0, private=0.0, **extras):
        return self.send(user, predictions(public, private), **extras)

    def baseline(self, name, public=0.0, private=0.0):
        return set_baseline(self.access(), name, named(predictions(public, private)))

    def change(self, **settings):
        update_competition(self.access(), settings)

    def revise(self, **change):
        update_competition(self.access(), data=DataChange(**change))

    def close(self):
        """Bring the deadline to now. Unless something holds it back, that is the reveal."""
        self.change(closes_at=timezone.now() - timedelta(microseconds=1))


@pytest.fixture
def make_contest(course, instructor):
    def make_contest(
        slug="houses",
        metric="mae",
        solution=solution(),  # noqa: B008
        train=TRAIN,
        test=TEST,
        publish=True,
        **settings,
    ):
        choice = MetricChoice(metric) if isinstance(metric, str) else metric
        files = [NewFile("train.csv", train), NewFile("test.csv", test)]
        defaults = {"title": slug.capitalize(), "closes_at": timezone.now() + timedelta(days=7)}
        create_competition(
            open_course(instructor, course.slug),
            slug,
            defaults | settings,
            DataChange(add=files, solution=solution, metric=choice),
            publish=publish,
        )
        return Contest(slug, instructor)

    return make_contest


@pytest.fixture
def contest(make_contest):
    return make_contest()
