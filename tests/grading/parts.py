"""Components, classes to grade, and a reader of forms."""

from datetime import timedelta
from html.parser import HTMLParser
from zoneinfo import ZoneInfo

from grading.explaining import lines_of
from grading.rules.cases import Cohort, Work
from grading.rules.schemes import check_scheme, read_scheme
from grading.rules.totals import Entrant, Grade

REPORT = {"rule": "manual", "label": "Report", "max": 40}


def threshold(points=10, **bar):
    return {"rule": "threshold", "bar": bar, "points": points}


def line(*anchors, **settings):
    return {"rule": "line", "anchors": [{"at": at, "points": p} for at, p in anchors], **settings}


def _work(number, score, late=timedelta(0)):
    public, private = score if isinstance(score, tuple) else (score, score)
    return Work(number, public, private, late)


def cohort(scores, baselines=None, late=None, higher=True, best_by=None, **options):
    """Teams count from 1. A score is one number for both boards, or (public, private)."""
    return Cohort(
        higher,
        5,
        ZoneInfo("UTC"),
        {team: _work(team, score) for team, score in enumerate(scores, 1)},
        {team: [_work(99, *one) for one in sent] for team, sent in (late or {}).items()},
        {name: _work(0, score) for name, score in (baselines or {}).items()},
        best_by or {},
        **options,
    )


def grade_of(given, klass, team, **own):
    scheme = read_scheme(given if "components" in given else {"components": [given]})
    check_scheme(scheme, klass.higher_is_better, klass.baselines)
    return Grade(scheme, klass, Entrant(team, **own))


def grades(given, klass, **own):
    return [grade_of(given, klass, team, **own).value for team in klass.on_time]


def explanation(result):
    return " ".join(f"{one.label} {one.figure} {one.why}" for one in lines_of(result.steps))


class Typed(HTMLParser):
    """What a page's fields would send."""

    def __init__(self, html):
        super().__init__()
        self.values, self.menu = {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            default = "on" if given.get("type") == "checkbox" else ""
            self.values.setdefault(given["name"], []).append(given.get("value", default))
        elif tag == "select":
            self.menu = given["name"]
        elif tag == "option" and ("selected" in given or self.menu not in self.values):
            self.values[self.menu] = [given["value"]]
