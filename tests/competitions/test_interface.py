"""The routes that scripts rely on, used as a script would."""

from datetime import timedelta

from django.utils import timezone

from tests.support.contest import TEST, TRAIN, named, predictions, solution, table


def creation(**fields):
    return {
        "slug": "houses",
        "title": "Houses",
        "metric": "rmse",
        "closes_at": (timezone.now() + timedelta(days=1)).isoformat(),
        "train": named(TRAIN, "train.csv"),
        "test": named(TEST, "test.csv"),
        "solution": named(solution(), "solution.csv"),
    } | fields


def test_from_creation_to_the_revealed_board(api, instructor, student, classmate):
    staff, me, other = api(instructor), api(student), api(classmate)
    made = staff.post("/courses/ml/competitions", data=creation(daily_limit=2, published="true"))
    assert made.status_code == 201, made.content

    sent = me.post("/competitions/houses/submissions", data={"file": named(predictions(1, 3))})
    other.post("/competitions/houses/submissions", data={"file": named(predictions(2, 1))})
    assert sent.status_code == 202
    path = f"/submissions/{sent.json()['id']}"
    mine = me.get(path).json()
    assert (mine["status"], mine["public_score"], mine["errors"]) == ("scored", 1, [])
    assert "private_score" not in mine
    assert staff.get(path).json()["private_score"] == 3
    assert other.get(path).status_code == 404

    board = "/competitions/houses/leaderboard"
    entries = me.get(board).json()["entries"]
    assert [(entry["rank"], entry["score"]) for entry in entries] == [(1, 1), (2, 2)]
    assert "members" not in entries[0]
    assert staff.get(board).json()["entries"][0]["members"] == [student.email]
    assert me.get(board, {"board": "private"}).status_code == 403

    past = (timezone.now() - timedelta(hours=1)).isoformat()
    assert staff.patch("/competitions/houses", json={"closes_at": past}).status_code == 200
    entries = me.get(board, {"board": "private"}).json()["entries"]
    assert [(entry["score"], entry["move"]) for entry in entries] == [(1, 1), (3, -1)]
    assert me.get(path).json()["private_score"] == 3


def test_a_competition_is_a_draft_until_it_is_published(api, instructor, student):
    assert api(instructor).post("/courses/ml/competitions", data=creation()).status_code == 201
    assert api(student).get("/competitions/houses").status_code == 404
    assert api(student).get("/competitions").json()["items"] == []
    api(instructor).patch("/competitions/houses", json={"published": True})
    assert api(student).get("/competitions/houses").json()["attempts"]["left"] == 5
    assert api(student).get("/competitions").json()["items"][0]["phase"] == "open"


def test_over_the_limit_is_429_with_a_reason(api, make_contest, student):
    make_contest(daily_limit=1)
    replies = [
        api(student).post("/competitions/houses/submissions", data={"file": named(predictions())})
        for _ in range(2)
    ]
    assert [reply.status_code for reply in replies] == [202, 429]
    assert "More come on" in replies[1].json()["detail"]


def test_fold_scores_give_the_paired_tests(api, contest, student):
    folds = {"train_scores": ".90,.92,.91,.93,.92", "validation_scores": ".80,.82,.81,.79,.83"}
    data = {"file": named(predictions()), **folds}
    sent = api(student).post("/competitions/houses/submissions", data=data).json()
    test = api(student).get(f"/submissions/{sent['id']}").json()["overfitting"]
    assert round(test["t"], 3) == 12.159
    assert (test["wilcoxon_w"], test["wilcoxon_p"]) == (0, 0.0625)
    assert (round(test["low"], 4), round(test["high"], 4)) == (0.0818, 0.1302)


def test_one_labelled_table_is_enough(api, instructor, course):
    rows = [(i * 7 % 31, "yes" if i < 100 else "no") for i in range(200)]
    data = {key: creation()[key] for key in ("slug", "title", "closes_at")}
    data |= {"table": named(table("x,sick", rows)), "target": "sick"}
    made = api(instructor).post("/courses/ml/competitions", data=data)
    assert (made.status_code, made.json()["classes"]) == (201, ["no", "yes"])
    names = [file["name"] for file in api(instructor).get("/competitions/houses/files").json()]
    assert names == ["train.csv", "test.csv", "sample_submission.csv"]


def test_bad_input_names_its_field_and_creates_nothing(api, instructor, course):
    for change, cause in [
        ({"metric": "rmsee"}, "rmsee"),
        ({"slug": "two words"}, "slug"),
        ({"closes_at": ""}, "closes_at"),
        ({"daily_limit": 0}, "daily_limit"),
        ({"solution": named(b"id,y,Usage\n1,2,Secret\n2,3,Public\n")}, "Secret"),
    ]:
        reply = api(instructor).post("/courses/ml/competitions", data=creation(**change))
        assert reply.status_code == 400
        assert cause in reply.json()["detail"]
    assert not course.competitions.exists()
