import io
import zipfile

import pytest

from common.queue import CODE
from competitions.models import Submission
from competitions.selectors.situation import situation_of
from competitions.services.preparing import NewFile
from runs.models import Run
from runs.services.limits import set_limits
from runs.work import bench
from scoring.sandbox.config import SandboxError
from tests.support.contest import named


def attempts(contest, user):
    return situation_of(contest.access(user)).attempts.left


def everything_shown(submission, user, browse, api):
    paths = [f"/submissions/{submission.pk}", f"/submissions/{submission.pk}/runs"]
    replies = [api(user).get(path) for path in paths]
    replies += [browse(user).get(f"/submissions/{submission.pk}/")]
    assert [reply.status_code for reply in replies] == [200] * 3
    return "".join(reply.text for reply in replies)


def test_a_program_is_scored_on_the_hidden_rows_and_on_its_own(
    code_contest, student, program, jobs
):
    body = "write(lambda row: truth(row) + (3 if hidden else 2 if len(test) == 60 else 1))"
    sent = code_contest.send(student, program(body), "model.py")
    assert (sent.status, sent.public_score, sent.train_score) == ("scored", 3, 2)
    assert sent.runs.get(kind="trial").score == 1
    assert attempts(code_contest, student) == 4
    assert jobs.sent[-1][2] == CODE


def test_only_the_hidden_run_sees_a_test_input(code_contest, student, ta, program, browse, api):
    body = """
        for name in sorted(os.listdir()):
            print(name, open(name).read() if name.endswith(".csv") else "")
        write(lambda row: 1)
        """
    sent = code_contest.send(student, program(body), "model.py")
    assert [run.kind for run in sent.runs.all() if "classified" in run.log] == ["hidden"]
    assert "Private" not in sent.runs.get(kind="hidden").log
    assert "classified" not in everything_shown(sent, student, browse, api)
    assert "classified" in everything_shown(sent, ta, browse, api)


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("print('fitting')\ntrain[0]['price']", "KeyError"),
        ("pass", "without writing submission.csv"),
        ("write(lambda row: 'cheap')", "cheap"),
    ],
)
def test_a_failed_trial_is_explained_and_free(code_contest, student, program, api, body, shown):
    sent = code_contest.send(student, program(body), "model.py")
    assert sent.status == "rejected"
    assert shown in " ".join(api(student).get(f"/submissions/{sent.pk}").json()["errors"])
    assert [run.kind for run in sent.runs.all()] == ["trial"]
    assert attempts(code_contest, student) == 5


@pytest.mark.parametrize(
    ("on_hidden", "category"),
    [
        ("raise ValueError(test)", "stopped with an error"),
        ("print(test); time.sleep(20)", "out of time"),
        ("print(test); held = b'x' * (100 << 20); time.sleep(20)", "out of memory"),
        ("print(test); sys.exit()", "valid submission.csv"),
        ("write(lambda row: row['note']); sys.exit()", "Bad output"),
    ],
)
def test_a_failed_hidden_run_gives_a_category_and_costs_an_attempt(
    code_contest, student, ta, program, browse, api, on_hidden, category
):
    set_limits(code_contest.access(), {"memory_mb": 64, "seconds": 1 if "time" in category else 30})
    body = f"if hidden: {on_hidden}\nwrite(lambda row: 1)"
    sent = code_contest.send(student, program(body), "model.py")
    shown = everything_shown(sent, student, browse, api)
    assert sent.status == "rejected"
    assert category in shown
    assert "classified" not in shown
    assert "classified" in everything_shown(sent, ta, browse, api)
    assert attempts(code_contest, student) == 4


def test_a_student_gets_no_time_or_notice_of_the_hidden_run(code_contest, student, program, api):
    body = """
        write(lambda row: 1)
        if hidden:
            rows = open("submission.csv").read().splitlines()
            open("submission.csv", "w").write("\\n".join(row + ",classified" for row in rows))
        """
    sent = code_contest.send(student, program(body), "model.py")
    runs = api(student).get(f"/submissions/{sent.pk}/runs").json()["runs"]
    reply = api(student).get(f"/submissions/{sent.pk}").json()
    assert [run["kind"] for run in runs] == ["trial", "training"]
    assert (reply["status"], reply["notices"]) == ("scored", [])
    assert [name for name in reply if name.endswith("_at")] == ["received_at"]


def test_a_failed_training_run_leaves_the_score(code_contest, student, program):
    sent = code_contest.send(student, program("assert len(test) != 60\nwrite(len)"), "model.py")
    assert (sent.status, sent.train_score) == ("scored", None)


def test_missing_tables_are_not_the_students_fault(code_contest, student, program, monkeypatch):
    monkeypatch.setattr("competitions.work.runner.PAUSE_SECONDS", 0)
    code_contest.competition.files.filter(role="test").delete()
    sent = code_contest.send(student, program(), "model.py")
    assert (sent.status, sent.charged) == ("failed", False)


def test_our_own_fault_is_retried_free(code_contest, student, program, monkeypatch):
    monkeypatch.setattr("competitions.work.runner.PAUSE_SECONDS", 0)
    real, calls = bench.run_program, []

    def fail_the_first_hidden_run(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise SandboxError("no space left")
        return real(*arguments)

    monkeypatch.setattr(bench, "run_program", fail_the_first_hidden_run)
    sent = code_contest.send(student, program(), "model.py")
    assert (sent.status, sent.public_score, sent.runs.count()) == ("scored", 1, 3)
    assert attempts(code_contest, student) == 4


def test_code_never_runs_without_the_sandbox(code_contest, student, program, settings, monkeypatch):
    monkeypatch.setattr("competitions.work.runner.PAUSE_SECONDS", 0)
    settings.SANDBOX_BWRAP = "no-such-bwrap"
    sent = code_contest.send(student, program(), "model.py")
    assert (sent.status, Run.objects.count()) == ("failed", 0)
    assert attempts(code_contest, student) == 5


def test_a_zip_finds_the_competitions_other_files(code_contest, student, program):
    code_contest.revise(add=[NewFile("offset.txt", b"7")])
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        body = "from util import offset\nwrite(lambda row: truth(row) + offset)"
        zipped.writestr("work/main.py", program(body))
        zipped.writestr("work/util.py", "offset = int(open('offset.txt').read())")
    assert code_contest.send(student, archive.getvalue(), "work.zip").public_score == 7


def test_predictions_are_refused_at_once(code_contest, student, api):
    reply = api(student).post("/competitions/houses/submissions", data={"file": named(b"id,y\n")})
    assert (reply.status_code, "takes code" in reply.json()["detail"]) == (400, True)


def test_r_where_there_is_none_is_rejected_free(code_contest, student, settings):
    settings.SANDBOX_RSCRIPT = "no-such-rscript"
    sent = code_contest.send(student, b"print(1)", "model.R")
    assert (sent.status, sent.charged) == ("rejected", False)
    assert "R is not installed" in str(sent.errors)


def test_one_team_cannot_starve_the_queue(code_contest, student, classmate, program, jobs, api):
    jobs.hold()
    flood = [code_contest.send(student, program(), "model.py") for _ in range(4)]
    last = code_contest.send(classmate, program(), "model.py")
    waiting = api(classmate).get(f"/submissions/{last.pk}/runs").json()
    assert waiting == {"stage": "queued", "place": 2, "runs": []}
    jobs.run()
    done = Submission.objects.filter(is_code=True).order_by("finished_at")
    assert list(done) == [flood[0], last, *flood[1:]]


def test_runs_are_the_teams_own(code_contest, student, classmate, outsider, program, api):
    sent = code_contest.send(student, program(), "model.py")
    for user in (classmate, outsider):
        assert api(user).get(f"/submissions/{sent.pk}/runs").status_code == 404
