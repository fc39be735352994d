"""The manual's links lead somewhere, and its tables list all that the product has."""

import re
from urllib.parse import unquote

import pytest

from competitions.models import SETTINGS
from grading.rules.base import RULES
from scoring.metrics import METRICS
from tests.manual.pages import DOCS, PAGES, anchors_of, links_of, table_of
from tests.support.server import ROOT

pytestmark = pytest.mark.once


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_resolves(page):
    def resolves(link):
        name, _, anchor = unquote(link).partition("#")
        target = page.parent / name if name else page
        return target.exists() and (not anchor or anchor in anchors_of(target))

    assert [link for link in links_of(page) if not resolves(link)] == []


def test_every_metric_is_listed_with_its_direction():
    rows = table_of("files-and-metrics.md", "Metrics")
    assert {name: cells[0] for name, cells in rows.items()} == {
        name: "Higher" if metric.higher_is_better else "Lower" for name, metric in METRICS.items()
    }


def test_every_grade_rule_is_listed():
    assert table_of("grading.md", "Components").keys() == RULES.keys()


def test_every_setting_of_a_competition_is_listed():
    assert table_of("instructors.md", "Settings").keys() == set(SETTINGS)


def test_the_architecture_names_files_that_exist():
    text = (DOCS / "architecture.md").read_text("utf-8")
    paths = set(re.findall(r"`([\w.]+/[\w./]*)`", text))
    assert {path for path in paths if not (ROOT / path).exists()} == {
        "grading/rules/taking_part.py"  # the reader writes it
    }
