from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.core.exceptions import ValidationError

from catalogue.selectors import advice_for
from catalogue.services import cloning
from catalogue.services.examples import add_example
from competitions.models import Competition, SourceTable
from competitions.services import splitting
from competitions.services.baselines import set_baseline
from competitions.services.competitions import create_competition
from competitions.services.preparing import MetricChoice, NewFile
from courses.models import Course
from courses.services.deleting import delete_course
from grading.selectors.schemes import scheme_json
from grading.services.schemes import set_scheme
from runs.models import Allowance
from scoring.datasets import SplitPlan
from tests.catalogue.support import baselines, frame, table
from tests.support import contest as support
from tests.support.contest import Contest, label, named


def chile(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("America/Santiago"))


NEXT = chile("2090-01-20 23:59")
BEAT = {"rule": "threshold", "bar": {"baseline": "easy"}, "points": 5}
REACH = {"rule": "threshold", "bar": {"score": 3}, "points": 2}


@pytest.fixture
def clone(teaching):
    def clone(contest, **options):
        draft = cloning.clone_competition(contest.access(), teaching, NEXT, **options)
        made = Contest(draft.competition.slug, contest.instructor)
        made.warnings, made.notes = map(" ".join, advice_for(draft))
        return made

    return clone


@pytest.fixture
def make_split(teaching, instructor):
    def make_split(**plan):
        rows = [(i * 37 % 1009 / 7, f"20{10 + i % 15}-01-01", label(i)) for i in range(200)]
        source = splitting.keep_table(teaching, named(support.table("x,day,y", rows), "all.csv"))
        data = splitting.split_data(source, SplitPlan("y", 1, **plan), MetricChoice("mae"))
        create_competition(teaching, "split", {"title": "Split", "closes_at": NEXT}, data)
        return Contest("split", instructor)

    return make_split


def test_own_files_are_copied_with_all_that_hangs_on_them(contest, student, clone):
    contest.score(student, 1, 2)
    contest.revise(
        add=[NewFile("notes.txt", b"Read me.")],
        metric=MetricChoice("pinball", {"quantile": 0.9}, ["mae"]),
    )
    contest.change(ladder=True, daily_limit=9, solution_published=True)
    contest.baseline("easy", 4, 5)
    set_scheme(contest.access(), {"components": [BEAT, REACH], "cap": 6})
    Allowance.objects.create(competition=contest.competition, seconds=7)
    made = clone(contest)
    old, new = contest.competition, made.competition
    assert (new.slug, new.published, new.ladder, new.daily_limit) == ("houses-ml", False, True, 9)
    for name in ("sha256", "metric", "params", "secondary"):
        assert getattr(new.solution, name) == getattr(old.solution, name)
    assert set(new.files.values_list("name", "sha256")) == set(
        old.files.values_list("name", "sha256")
    )
    assert not {*new.files.values_list("file")} & {*old.files.values_list("file")}
    assert baselines(new)["easy"].secondary_private == {"mae": 5}
    assert scheme_json(made.access()) == scheme_json(contest.access())
    assert (
        Allowance.objects.get(competition=new).seconds
        == Allowance.objects.get(competition=old).seconds
    )
    assert not new.teams.exists()
    assert "same as last term's" in made.warnings
    assert "could know every answer" in made.warnings
    assert made.notes == ""


def test_dates_keep_their_time_of_day_when_the_clocks_change(make_contest, clone):
    # Chile's clocks go back early in April, between the opening and the deadline.
    contest = make_contest(opens_at=chile("2089-03-30 09:00"), closes_at=chile("2089-04-20 23:59"))
    checkpoint = {**REACH, "rule": "checkpoint", "by": chile("2089-03-31 18:00").isoformat()}
    set_scheme(contest.access(), {"components": [checkpoint]})
    made = clone(contest)
    assert (made.competition.opens_at, made.competition.closes_at) == (
        chile("2089-12-30 09:00"),
        NEXT,
    )
    by = scheme_json(made.access())["components"][0]["by"]
    assert datetime.fromisoformat(by) == chile("2089-12-31 18:00")


def test_a_table_is_split_afresh(make_split, clone):
    contest = make_split()
    guesses = table(contest.competition, "test.csv")[["id"]].assign(y=30)
    set_baseline(contest.access(), "easy", named(guesses.to_csv(index=False).encode()))
    set_scheme(contest.access(), {"components": [BEAT, REACH]})
    made = clone(contest)
    old, new = (set(table(one.competition, "test.csv").x) for one in (contest, made))
    assert len(new) == len(old) == 60
    assert len(new - old) > 25
    assert "About 70% of the new test rows" in made.warnings
    assert baselines(made.competition) == {}
    assert [part["bar"] for part in scheme_json(made.access())["components"]] == [{"score": 3}]
    assert all(words in made.notes for words in ("“easy” was left out", ": easy.", "fixed scores"))

    kept = clone(contest, fresh_split=False)
    assert kept.competition.solution.sha256 == contest.competition.solution.sha256
    assert list(baselines(kept.competition)) == ["easy"]
    assert "split afresh" in clone(kept).notes


def test_a_split_by_time_tests_the_same_rows_again(make_split, clone):
    assert "same as last term's" in clone(make_split(method="time", column="day")).warnings


def test_corrected_labels_are_not_lost_to_a_fresh_split(make_split, clone):
    contest = make_split()
    corrected = frame(contest.competition.solution).assign(y=lambda rows: rows.y + 0.5)
    contest.revise(solution=corrected.to_csv(index=False).encode())
    made = clone(contest)
    assert frame(made.competition.solution).equals(corrected)
    assert "copied as they are" in made.notes


def test_public_and_private_are_drawn_again_only_if_referee_drew_them(make_contest, clone):
    contest = make_contest(solution=support.predictions())
    contest.baseline("easy", 4, 4)
    made = clone(contest)
    old, new = (frame(one.competition.solution) for one in (contest, made))
    assert new[["id", "y"]].equals(old[["id", "y"]])
    assert not new.Usage.equals(old.Usage)
    assert baselines(made.competition)["easy"].private_score == 4


def test_a_graded_example_gets_a_new_secret_term_after_term(teaching, instructor, clone):
    first = Contest(add_example(teaching, "three_fits", graded=True).competition.slug, instructor)
    first.change(title="Homework 1")
    terms = [first, second := clone(first), clone(second)]
    assert len({one.competition.generator["knee"] for one in terms}) == 3
    for one in terms[1:]:
        assert (one.competition.title, one.warnings) == ("Homework 1", "")
        assert 450 < baselines(one.competition)["Cubic"].private_score < 1500
        assert scheme_json(one.access()) == scheme_json(first.access())


def test_a_course_outlives_the_one_it_was_cloned_from(contest, make_split, teaching, student, api):
    make_split()
    body = {"name": "Next", "slug": "next", "days": 364}
    reply = api(teaching.user).post("/courses/ml/clone", json=body)
    assert reply.status_code == 201
    assert [one["slug"] for one in reply.json()["competitions"]] == ["houses-next", "split-next"]
    assert all(one["warnings"] for one in reply.json()["competitions"])
    delete_course(teaching, "ml")
    new = Course.objects.get()
    assert [seat.user for seat in new.enrolments.all()] == [teaching.user]
    assert Competition.objects.get(slug="split-next").closes_at == NEXT + timedelta(days=364)
    reply = api(teaching.user).post(
        "/competitions/split-next/clone", json={"closes_at": NEXT.isoformat()}
    )
    assert reply.json()["notes"] == ["The table was split afresh."]


def test_a_course_is_cloned_whole_or_not_at_all(make_split, teaching, make_contest):
    make_split()
    make_contest(closes_at=chile("2200-12-01 12:00"))
    with pytest.raises(ValidationError, match="between the years"):
        cloning.clone_course(teaching, "Next", 364)
    assert (Course.objects.count(), Competition.objects.count(), SourceTable.objects.count()) == (
        1,
        2,
        1,
    )


def test_the_pages(contest, instructor, browse):
    client = browse(instructor)
    assert "/c/houses/clone/" in client.get("/c/houses/settings/").text
    reply = client.post("/courses/ml/clone/", {"name": "Next", "days": 182}, follow=True)
    assert "Students could know the answers to these drafts" in reply.text
    form = {"course": "next", "closes_at": "2090-01-20T23:59", "slug": "houses"}
    assert "has this short name" in client.post("/c/houses/clone/", form).text
    reply = client.post("/c/houses/clone/", form | {"slug": "again"}, follow=True)
    assert "same as last term&#x27;s" in reply.text
    assert Competition.objects.get(slug="again", course__slug="next").closes_at == NEXT


@pytest.mark.parametrize(("role", "status"), [("ta", 403), ("student", 403), ("outsider", 404)])
def test_only_instructors(contest, request, api, browse, role, status):
    user = request.getfixturevalue(role)
    body = {"example": "iris", "name": "Next", "days": 1, "closes_at": NEXT.isoformat()}
    for path in ("/courses/ml/examples", "/courses/ml/clone", "/competitions/houses/clone"):
        assert api(user).post(path, json=body).status_code == status
        page = path.replace("competitions", "c") + "/"
        assert {browse(user).get(page).status_code, browse(user).post(page).status_code} == {status}
    assert Competition.objects.count() == Course.objects.count() == 1


def test_nothing_is_cloned_into_a_course_that_one_only_studies(contest, instructor, api):
    other = Course.objects.create(slug="other", name="Other", time_zone="UTC")
    other.enrolments.create(user=instructor)
    body = {"course": "other", "closes_at": NEXT.isoformat()}
    assert api(instructor).post("/competitions/houses/clone", json=body).status_code == 403
