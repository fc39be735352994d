import numpy as np
import pytest

from competitions.models import Status
from competitions.services import teams
from review.models import CopyCheck
from tests.support.contest import IDS, label, named, table

PATH = "/competitions/houses/similarity"


def model(seed, digits=12, step=1):
    errors = np.random.default_rng(seed).normal(0, 5, len(IDS))
    rows = [(i, round(label(i) + error, digits)) for i, error in zip(IDS, errors, strict=True)]
    return table("id,y", rows[::step])


@pytest.fixture
def copied(contest, student, classmate, enrol):
    """The classmate sends the student's first model, rounded and in reverse, among other work."""
    first = contest.send(student, model(0))
    for seed in range(1, 5):
        contest.send(enrol(f"other{seed}@example.org"), model(seed))
    second = contest.send(classmate, model(0, digits=2, step=-1))
    contest.send(student, model(8))
    contest.send(classmate, model(9))
    return first, second


def test_a_copy_is_flagged_with_who_was_first_and_not_punished(copied, student, ta, api, browse):
    reply = api(ta).get(PATH).json()
    [pair] = reply["pairs"]
    assert (reply["status"], pair["relation"], pair["state"]) == ("ready", "rounded", "open")
    assert [pair[side]["members"] for side in "ab"] == [[student.email], ["classmate@example.org"]]
    assert [pair[side]["submission_id"] for side in "ab"] == [one.pk for one in copied]
    assert "at 2 decimals" in browse(ta).get("/c/houses/similarity/").text
    assert "copy check flagged" in browse(ta).get(f"/c/houses/desk/{copied[1].team_id}/").text
    board = api(student).get("/competitions/houses/leaderboard").json()["entries"]
    assert sum(bool(row["rank"]) for row in board) == 6


def test_a_worker_does_it_once_and_again_after_an_upload(copied, contest, student, ta, api, jobs):
    client = api(ta)
    jobs.hold()
    assert [client.get(PATH).json()["status"] for _ in range(2)] == ["pending", "pending"]
    assert contest.competition.jobs.filter(kind="copy_check").count() == 1
    jobs.run()
    assert client.get(PATH).json()["status"] == "ready"
    contest.send(student, model(2))
    jobs.run()
    stale = client.get(PATH).json()
    assert (stale["status"], len(stale["pairs"])) == ("pending", 1)
    jobs.run()
    assert len(client.get(PATH).json()["pairs"]) == 2


def test_a_failed_run_says_so_and_can_be_repeated(copied, contest, ta, api, browse):
    contest.competition.jobs.create(kind="copy_check", queue="background", status=Status.FAILED)
    assert api(ta).get(PATH).json()["status"] == "failed"
    browse(ta).post("/c/houses/similarity/")
    assert CopyCheck.objects.get().submissions == 8


def test_a_baseline_that_explains_the_pair_clears_it(copied, contest, ta, api):
    assert api(ta).get(PATH).json()["pairs"]
    body = {"name": "Starter", "file": named(model(0))}
    reply = api(contest.instructor).post("/competitions/houses/baselines", data=body)
    assert reply.status_code == 202, reply.content
    assert api(ta).get(PATH).json()["pairs"] == []


def test_decisions_are_recorded_reversible_and_outlast_a_run(copied, contest, student, ta, api):
    client, path = api(ta), f"{PATH}/{copied[0].pk}/{copied[1].pk}"
    client.get(PATH)
    assert client.put(path, json={"state": "noted"}).status_code == 400
    for seed, state in enumerate(["noted", "dismissed", "open"], 20):
        assert client.put(path, json={"state": state, "note": "Asked both"}).status_code == 204
        contest.send(student, model(seed))
        [pair] = client.get(PATH).json()["pairs"]
        assert (pair["state"], pair["note"]) == (state, "Asked both")
        event = contest.competition.course.events.first()
        assert (event.actor, event.reason) == (ta, "Asked both")


def test_a_dismissal_does_not_cover_a_new_copy(copied, contest, student, classmate, ta, api):
    client = api(ta)
    client.get(PATH)
    client.put(f"{PATH}/{copied[0].pk}/{copied[1].pk}", json={"state": "dismissed"})
    contest.send(classmate, model(8, digits=1))
    [pair] = client.get(PATH).json()["pairs"]
    assert pair["state"] == "open"
    assert pair["b"]["submission_id"] > copied[1].pk


def test_disqualifying_needs_a_reason_and_can_be_undone(copied, contest, classmate, ta, browse):
    client, team = browse(ta), copied[1].team_id
    client.get("/c/houses/similarity/")

    def press(action, note=""):
        path = f"/c/houses/similarity/{copied[0].pk}/{copied[1].pk}/"
        client.post(path, {"action": f"{action}:{team}", "note": note})
        return contest.competition.standings.filter(team=team).exists()

    assert press("disqualify")
    assert not press("disqualify", "Admitted it")
    assert "Reinstate" in client.get("/c/houses/similarity/").text
    assert press("reinstate")


def test_teams_that_merge_are_no_pair(copied, contest, student, classmate, ta, api):
    assert api(ta).get(PATH).json()["pairs"]
    contest.change(max_team_size=2)
    invitation = teams.invite(contest.access(student), classmate.email)
    teams.accept(contest.access(classmate), invitation.pk)
    assert api(ta).get(PATH).json()["pairs"] == []
    teams.leave(contest.access(classmate))
    contest.send(classmate, model(9))
    assert "moved between" in api(ta).get(PATH).json()["pairs"][0]["evidence"][-1]
