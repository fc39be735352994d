"""Each run of a metric imports pandas, so these tests are few and each does several things."""

from statistics import mean

import pytest

from competitions.services.preparing import MetricChoice, NewFile
from competitions.services.review import set_valid
from scoring.sandbox.starters import example_metric
from tests.support.contest import IDS, label, named, table

PUBLIC, PRIVATE = ([label(i) for i in IDS if i % 2 == odd] for odd in (0, 1))
PATH = "/competitions/houses/custom-metric"
METRIC = b"""
class ParticipantVisibleError(Exception):
    pass

def score(solution, submission, row_id_column_name: str) -> float:
    assert list(solution.columns) == list(submission.columns) == [row_id_column_name, "y"]
    assert list(solution.id) == list(submission.id)
    if (submission.y < 0).any():
        raise ParticipantVisibleError(f"Negative at label {solution.y.min()}.")
    if (submission.y > 9000).any():
        raise ValueError(f"classified {list(solution.y)}")
    return float((solution.y - submission.y).abs().max())
"""


def save(api, user, source=METRIC, name="metric.py"):
    return api(user).post(PATH, data={"file": named(source, name), "higher_is_better": "false"})


@pytest.fixture
def custom(make_contest, jobs):
    """Without its constant baseline, which would take two more runs."""
    jobs.hold()
    contest = make_contest(metric=MetricChoice("custom", scorer=NewFile("metric.py", METRIC)))
    contest.competition.submissions.all().delete()
    jobs.held = False
    return contest


def test_a_saved_metric_is_tried_and_then_rescores_everything(contest, student, instructor, api):
    rows = [(i, f"{label(i) + (5 if i == 102 else 7 if i == 103 else 0)},5") for i in reversed(IDS)]
    spreadsheet = "id;y\n" + "".join(f"{i};{y}\n" for i, y in rows)
    sent = contest.send(student, spreadsheet.encode())
    assert save(api, instructor).status_code == 202
    draft = api(instructor).get(PATH).json()
    assert (draft["status"], draft["public_score"]) == (
        "done",
        max(abs(y - mean(map(label, range(1, 61)))) for y in PUBLIC),
    )
    sent.refresh_from_db()
    assert (sent.public_score, sent.private_score) == (5.5, 7.5)
    assert b"".join(api(instructor).get(PATH + "/file").streaming_content) == METRIC


def test_a_metric_that_fails_on_the_sample_changes_nothing(contest, instructor, api, browse):
    source = example_metric("price").encode().replace(b".get(", b".__getitem__(")
    form = {"file": named(source, "metric.py"), "higher_is_better": "False"}
    page = browse(instructor).post("/c/houses/custom-metric/", form, follow=True)
    assert "KeyError" in page.text
    assert api(instructor).get(PATH).json()["status"] == "rejected"
    assert contest.competition.solution.metric == "mae"
    assert save(api, instructor, b"x <- 1", "metric.R").status_code == 400


def test_students_see_only_a_participant_visible_error(custom, student, ta, api):
    def shown(user, sent):
        return api(user).get(f"/submissions/{sent.pk}").text

    negative, huge = custom.score(student, public=-500), custom.score(student, public=9000)
    assert [(one.status, one.charged) for one in (negative, huge)] == [("rejected", False)] * 2
    assert f"Negative at label {min(PUBLIC)}" in shown(student, negative)
    assert "classified" not in shown(student, huge)
    assert "classified" in shown(ta, huge)
    short = custom.send(student, table("id,y", [(101, 1)]))
    assert (short.status, "102" in shown(student, short)) == ("rejected", True)


def test_private_trouble_goes_to_staff_and_holds_the_reveal(custom, student, ta, api, browse):
    sent = custom.score(student, public=1, private=-500)
    reply = api(student).get(f"/submissions/{sent.pk}").json()
    assert (reply["status"], reply["public_score"]) == ("scored", 1)
    assert "Negative" not in str(reply) + browse(student).get(f"/submissions/{sent.pk}/").text
    assert f"Negative at label {min(PRIVATE)}" in api(ta).get(f"/submissions/{sent.pk}").text
    custom.close()
    assert not custom.access(student).revealed
    set_valid(custom.access(), sent, False, "The metric cannot score it.")
    assert custom.access(student).revealed


def test_code_is_checked_by_the_metric_in_its_trial(custom, student, program):
    custom.change(kind="code")
    sent = custom.send(student, program("write(lambda row: -1)"), "model.py")
    assert (sent.status, sent.charged) == ("rejected", False)
    assert "Negative at label" in str(sent.errors)


def test_only_instructors_touch_the_metric(custom, ta, student, outsider, api, browse):
    for user, status in ((ta, 403), (student, 403), (outsider, 404)):
        replies = [save(api, user), api(user).get(PATH), api(user).get(PATH + "/file")]
        replies += [browse(user).get(f"/c/houses/custom-metric/{end}") for end in ("", "file")]
        assert {reply.status_code for reply in replies} == {status}
