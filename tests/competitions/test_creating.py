"""Making and publishing a competition through its pages."""

import io
import subprocess
import sys
import zipfile

import pytest
from django.core.exceptions import ValidationError

from common import files
from competitions.models import Competition
from competitions.services.preparing import MetricChoice, NewFile
from tests.support.contest import IDS, TEST, TRAIN, label, named, solution, table
from tests.support.programs import program

BASICS = {"title": "Flores y más", "closes_at": "2100-01-01T10:00", "kind": "file"}
SPLIT = {"target": "kind", "method": "stratified", "test_percent": 50, "public_percent": 50}
SORTED = table("size,tint,kind", [(i * 37 % 101, i * 11 % 17, "ab"[i // 60]) for i in range(120)])


@pytest.fixture
def client(course, instructor, browse):
    return browse(instructor)


def from_table(client, **changes):
    second = client.post("/courses/ml/new/", {"table": named(SORTED, "flowers.csv")}).url
    form = BASICS | SPLIT | {"metric": "accuracy", "quantile": 0.5} | changes
    return client.get(second), client.post(second, form, follow=True)


def test_a_table_becomes_a_published_competition_in_three_screens(client, student, browse):
    second, third = from_table(client)
    assert second.context["metric_form"]["metric"].value() == "accuracy"
    assert "Class balance" in third.text
    assert browse(student).get("/c/flores-y-mas/").status_code == 404
    assert "what students will see" in client.get("/c/flores-y-mas/data/?as=student").text
    client.post("/c/flores-y-mas/manage/publish/", {"published": "yes"})
    page = browse(student).get("/c/flores-y-mas/data/")
    names = [file.name for file in page.context["files"]]
    assert names == ["train.csv", "test.csv", "sample_submission.csv"]
    assert "Flores y más" in browse(student).get("/").text


def test_a_draft_can_be_split_again_and_a_published_one_cannot(client):
    from_table(client)
    again = SPLIT | {"metric": "f1_macro", "drop": ["tint"], "secondary": ["accuracy", "rmse"]}
    client.post("/c/flores-y-mas/manage/split/", again)
    competition = Competition.objects.get()
    assert competition.files.get(role="test").preview["names"] == ["id", "size"]
    assert (competition.solution.metric, competition.solution.secondary) == (
        "f1_macro",
        ["accuracy"],
    )
    client.post("/c/flores-y-mas/manage/publish/", {"published": "yes"})
    assert client.get("/c/flores-y-mas/manage/split/").status_code == 403


def test_a_metric_that_does_not_suit_the_target_is_explained(client):
    _, reply = from_table(client, metric="rmse")
    assert "alert-danger" in reply.text
    assert not Competition.objects.exists()


def test_kaggles_files_are_taken_unchanged(client):
    with zipfile.ZipFile(images := io.BytesIO(), "w") as archive:
        archive.writestr("images/101.png", b"\x89PNG")
    given = {"train.csv": TRAIN, "test.csv": TEST, "images.zip": images.getvalue()}
    form = {"data_files": [named(data, name) for name, data in given.items()], "metric": "mae"}
    without_usage = table("id,y", [(i, label(i)) for i in IDS])
    client.post("/courses/ml/new/files/", BASICS | form | {"solution": named(without_usage)})
    competition = Competition.objects.get()
    kept = {one.name: files.read(one.file) for one in competition.files.filter(automatic=False)}
    assert kept == given
    assert (competition.solution.n_public, competition.solution.n_private) == (20, 20)


def test_the_solution_cannot_be_published_by_mistake(client):
    published = [named(TRAIN, "train.csv"), named(solution(), "extra.csv")]
    form = BASICS | {"data_files": published, "solution": named(solution()), "metric": "mae"}
    assert "Fix this:" in client.post("/courses/ml/new/files/", form, follow=True).text
    for typed, published in [("", False), ("yes", False), ("flores-y-mas", True)]:
        client.post("/c/flores-y-mas/manage/publish/", {"published": "yes", "despite": typed})
        assert Competition.objects.get().published is published


def test_nor_added_to_a_published_competition(contest):
    with pytest.raises(ValidationError, match=r"extra.csv"):
        contest.revise(add=[NewFile("extra.csv", solution())])
    assert contest.competition.files.count() == 3


def test_saving_the_settings_unchanged_changes_nothing(contest, client, course):
    before, events = contest.competition, course.events.count()
    form = client.get("/c/houses/settings/").context["form"]
    sent = {field.name: field.value() for field in form if field.value() not in (None, False)}
    sent |= {"closes_at": sent["closes_at"].strftime("%Y-%m-%dT%H:%M"), "late_hours": 0}
    assert client.post("/c/houses/settings/", sent).status_code == 302
    assert (contest.competition.closes_at, course.events.count()) == (before.closes_at, events)


def test_the_payoff_table_is_shown_and_survives_its_form(make_contest, client, student, browse):
    rows = [(i, "good" if label(i) % 3 else "bad", "Private" if i % 2 else "Public") for i in IDS]
    payoff = {"good": {"lend": 1, "refuse": 0}, "bad": {"lend": -5, "refuse": 0}}
    choice = MetricChoice("payoff", {"payoff": payoff})
    make_contest(metric=choice, solution=table("id,risk,Usage", rows))
    shown = browse(student).get("/c/houses/").context["payoff"]
    assert shown == [("bad", [-5, 0]), ("good", [1, 0])]
    text = client.get("/c/houses/scoring/").context["metric_form"]["payoff"].value()
    client.post("/c/houses/scoring/", {"action": "correct", "metric": "payoff", "payoff": text})
    assert browse(student).get("/c/houses/").context["payoff"] == shown


def test_deleting_takes_the_short_name_and_removes_the_files(contest, client, student, settings):
    contest.score(student)
    client.post("/c/houses/delete/", {"confirm": "house"})
    assert Competition.objects.exists()
    client.post("/c/houses/delete/", {"confirm": "houses"})
    assert not Competition.objects.exists()
    assert [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()] == []


@pytest.mark.once
@pytest.mark.parametrize("language", ["python", "r"])
def test_the_starter_works_on_files_as_they_were_given(
    make_contest, student, browse, tmp_path, language
):
    def spanish(rows):
        return rows.replace(b",", b";").replace(b".", b",")

    train = table("id,x,y", [(i, i % 7 + 0.25, 2 * (i % 7) + 0.5) for i in range(1, 61)])
    rows = [(i, i % 11 + 0.25, 2 * (i % 11) + 0.5 + i % 3 / 10) for i in IDS]
    truth = [(i, y, "Private" if i % 2 else "Public") for i, _, y in rows]
    test = table("id,x", [row[:2] for row in rows])
    contest = make_contest(solution=table("id,y,Usage", truth), publish=False)
    given = [NewFile("entrenamiento.csv", spanish(train)), NewFile("prueba.csv", spanish(test))]
    contest.revise(add=given, remove=["train.csv", "test.csv"])
    Competition.objects.update(published=True)
    page = browse(student).get("/c/houses/data/").context
    for file in page["files"]:
        (tmp_path / file.name).write_bytes(files.read(file.file))
    (tmp_path / "starter").write_text(page[language])
    interpreter = sys.executable if language == "python" else program("Rscript")
    subprocess.run([interpreter, "starter"], cwd=tmp_path, check=True)
    sent = contest.send(student, (tmp_path / "submission.csv").read_bytes())
    constant = contest.competition.submissions.get(constant=True)
    assert sent.public_score < constant.public_score / 2
