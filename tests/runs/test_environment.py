from datetime import timedelta

import numpy
import pytest
from django.utils import timezone

from common.refusals import Unavailable
from courses.models import AuditEvent
from runs.models import Survey
from runs.selectors import environment
from runs.work.surveying import take_survey
from tests.support.contest import named

ENVIRONMENT = "/competitions/houses/environment"


def test_the_page_lists_languages_packages_and_limits(code_contest, student, browse, api):
    assert api(student).get(ENVIRONMENT).json()["available"] is None
    take_survey()
    found = api(student).get(ENVIRONMENT).json()
    assert (found["available"], found["seconds"], found["memory_mb"]) == (True, 120, 2048)
    assert found["languages"]["python"]["packages"]["numpy"] == numpy.__version__
    page = browse(student).get("/c/houses/code/").text
    for text in (
        numpy.__version__,
        f"R {found['languages']['r']['version']}",
        "120 s",
        "starter.R",
    ):
        assert text in page
    assert "classified" not in page


def test_the_starter_is_scored_as_it_is(code_contest, student, api, browse):
    starter = api(student).get("/competitions/houses/starters/starter.R").content
    assert browse(student).get("/c/houses/code/starter.R").content == starter
    sent = code_contest.send(student, starter, "starter.R")
    assert (sent.status, sent.train_score) == ("scored", pytest.approx(15, abs=1))
    assert api(student).get("/competitions/houses/starters/other.py").status_code == 404


def test_starters_wait_for_the_opening(code_contest, student, api, browse):
    code_contest.change(opens_at=timezone.now() + timedelta(days=1))
    assert api(student).get("/competitions/houses/starters/starter.py").status_code == 403
    assert "LinearRegression" not in browse(student).get("/c/houses/code/").text


def test_without_a_sandbox_code_is_off_and_files_still_work(
    code_contest, make_contest, student, instructor, settings, browse, api
):
    settings.SANDBOX_BWRAP = "no-such-bwrap"
    take_survey()
    upload = {"file": named(b"pass", "a.py"), "higher_is_better": "true"}
    refusals = [
        api(student).post("/competitions/houses/submissions", data=upload),
        api(instructor).post("/competitions/houses/custom-metric", data=upload),
    ]
    for reply in refusals:
        assert (reply.status_code, "apt install bubblewrap" in reply.text) == (503, True)
    assert "apt install bubblewrap" in browse(student).get("/c/houses/code/").text
    with pytest.raises(Unavailable):
        make_contest("more-code", kind="code")
    assert make_contest("files").score(student, public=1).status == "scored"


def test_a_sandbox_that_was_turned_on_is_noticed(db, settings):
    settings.SANDBOX_BWRAP, settings.SANDBOX_RSCRIPT = "no-such-bwrap", "no-such-rscript"
    take_survey()
    settings.SANDBOX_BWRAP = "bwrap"
    Survey.objects.update(asked_at=timezone.now() - timedelta(minutes=1))
    assert environment.current().problem
    assert environment.current().problem is None


def test_only_instructors_set_the_limits_and_within_the_sites(
    code_contest, instructor, ta, student, outsider, api, browse
):
    def change(user, **values):
        return api(user).patch(ENVIRONMENT, json=values).status_code

    assert [change(user, seconds=5) for user in (ta, student, outsider)] == [403, 403, 404]
    assert [change(instructor, seconds=value) for value in (0, 601, 5)] == [400, 400, 200]
    assert AuditEvent.objects.latest("id").after == {"seconds": 5}
    form = {"seconds": 9, "memory_mb": 100, "daily_labs": 0}
    browse(student).post("/c/houses/code/", form)
    assert api(student).get(ENVIRONMENT).json()["seconds"] == 5
    browse(instructor).post("/c/houses/code/", form)
    assert form.items() <= api(student).get(ENVIRONMENT).json().items()
