import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common import files
from competitions.models import Attachment


@pytest.fixture
def attach(contest, student):
    """Attach code to a submission that is 1 too high on every row."""
    sent = contest.score(student, public=1, private=1)

    def attach(source, name="model.py"):
        file = files.store("tests", source)
        fields = {"file": file.key, "size": file.size, "sha256": file.sha256}
        return Attachment.objects.create(team=sent.team, kind="code", name=name, **fields)

    return attach


def reproduced(api, user, attachment):
    path = f"/competitions/houses/reproductions/{attachment.pk}"
    assert api(user).post(path).status_code == 202
    return api(user).get(path).json()


def test_the_same_predictions_match(attach, ta, program, browse):
    page = browse(ta).post(f"/c/houses/reproduce/{attach(program()).pk}/", follow=True)
    assert "40 of 40 rows agree" in page.text
    assert "Matches" in browse(ta).get("/c/houses/reproduce/").text


def test_other_predictions_are_measured(attach, ta, program, api):
    body = "write(lambda row: truth(row) + (4 if int(row['id']) % 2 else 1))"
    found = reproduced(api, ta, attach(program(body)))
    assert (found["rows"], found["same_rows"], found["largest_difference"]) == (40, 20, 3)
    assert (found["public_score"], found["private_score"]) == (1, 4)
    [listed] = api(ta).get("/competitions/houses/reproductions").json()["items"]
    assert listed["reproduction"] == found


@pytest.mark.parametrize(
    ("source", "name", "shown"),
    [
        (b"open('C:/data/train.csv')", "a.py", "FileNotFoundError"),
        (b"open('submission.csv', 'w').write('id,y\\n101,1')", "a.py", "102"),
        (b"%PDF-1.7", "a.pdf", "is not a program"),
    ],
)
def test_code_that_fails_says_why(attach, ta, api, source, name, shown):
    found = reproduced(api, ta, attach(source, name))
    assert found["status"] == "rejected"
    assert shown in str(found["errors"]) + found["log"]


def test_it_is_for_staff(attach, student, outsider, ta, make_contest, program, api, browse):
    number = attach(program()).pk
    for user, status in ((student, 403), (outsider, 404)):
        replies = [
            api(user).get("/competitions/houses/reproductions"),
            api(user).post(f"/competitions/houses/reproductions/{number}"),
            api(user).get(f"/competitions/houses/reproductions/{number}"),
            browse(user).get("/c/houses/reproduce/"),
            browse(user).get(f"/c/houses/reproduce/{number}/"),
        ]
        assert {reply.status_code for reply in replies} == {status}
    make_contest("other")
    assert api(ta).post(f"/competitions/other/reproductions/{number}").status_code == 404


def test_the_list_takes_as_many_queries_however_long(attach, ta, program, api, browse):
    def queries():
        client = browse(ta)
        with CaptureQueriesContext(connection) as captured:
            client.get("/c/houses/reproduce/")
        return len(captured)

    reproduced(api, ta, attach(program()))
    few = queries()
    for _ in range(30):
        attach(b"pass")
    assert queries() == few
