"""What the instructor's pages do, done through the API."""

from datetime import timedelta

from django.utils import timezone

from tests.support.contest import TEST, label, named, predictions, solution, table

HOUSES = "/competitions/houses"


def test_a_draft_from_one_table_can_be_split_again(api, instructor, course):
    staff = api(instructor)
    labelled = table("id,x,y", [(i, i * 37 % 101, label(i) + 0.5) for i in range(200)])
    fields = {"slug": "houses", "title": "Houses", "closes_at": "2099-01-01T00:00", "target": "y"}
    made = staff.post("/courses/ml/competitions", data=fields | {"table": named(labelled)})
    assert made.json()["test_rows"] == 60
    again = {"target": "y", "test_share": 0.5, "metric": "mae"}
    split = staff.post(f"{HOUSES}/split", json=again).json()
    assert (split["test_rows"], split["metric"]) == (100, "mae")
    staff.patch(HOUSES, json={"published": True})
    assert staff.post(f"{HOUSES}/split", json=again).status_code == 403


def test_data_by_name_and_its_preview_keep_to_who_may_see_it(api, contest, student, outsider):
    me = api(student)
    (file,) = (one for one in me.get(f"{HOUSES}/files").json() if one["role"] == "test")
    paths = [f"{HOUSES}/data/test.csv", f"{HOUSES}/files/{file['id']}/preview"]
    assert me.get(paths[0]).getvalue() == TEST
    assert "101" in str(me.get(paths[1]).json()["rows"][0])
    assert me.get(f"{HOUSES}/data/solution.csv").status_code == 404
    assert {api(outsider).get(path).status_code for path in paths} == {404}
    contest.change(opens_at=timezone.now() + timedelta(days=1))
    assert {me.get(path).status_code for path in paths} == {404}


def test_files_baselines_and_a_correction(api, contest, instructor, student):
    staff, sent = api(instructor), contest.score(student)
    added = staff.post(f"{HOUSES}/files", data={"file": named(b"Notes", "notes.txt")}).json()
    (notes,) = (one for one in added if one["name"] == "notes.txt")
    assert staff.delete(f"{HOUSES}/files/{notes['id']}").status_code == 204
    assert len(staff.get(f"{HOUSES}/files").json()) == len(added) - 1

    linear = {"name": "Linear", "file": named(predictions(2))}
    baseline = staff.post(f"{HOUSES}/baselines", data=linear).json()
    assert staff.get(f"/submissions/{baseline['id']}").json()["public_score"] == 2
    assert staff.delete(f"{HOUSES}/baselines/{baseline['id']}").status_code == 204
    assert [one["team"] for one in staff.get(f"{HOUSES}/baselines").json()] == ["Constant"]

    corrected = {"solution": named(solution(private_shift=3)), "reason": "Wrong labels"}
    assert staff.post(f"{HOUSES}/solution", data=corrected).status_code == 202
    assert staff.get(f"/submissions/{sent.pk}").json()["private_score"] == 3


def test_teams_and_extensions(api, make_contest, instructor, student, classmate):
    make_contest(max_team_size=2)
    staff, me, other = api(instructor), api(student), api(classmate)
    invitation = me.post(f"{HOUSES}/team/invitations", json={"email": classmate.email}).json()
    team = other.post(f"{HOUSES}/team/invitations/{invitation['id']}/accept").json()["team"]
    assert set(team["members"]) == {student.email, classmate.email}
    assert me.patch(f"{HOUSES}/team", json={"name": "Owls"}).json()["team"]["name"] == "Owls"

    more = {"team_id": team["id"], "extra_daily": 2, "reason": "A power cut"}
    extension = staff.post(f"{HOUSES}/extensions", json=more).json()
    assert other.get(HOUSES).json()["attempts"]["left"] == 7
    staff.delete(f"{HOUSES}/extensions/{extension['id']}?reason=Over")
    assert other.get(HOUSES).json()["attempts"]["left"] == 5

    staff.patch(f"{HOUSES}/teams/{team['id']}", json={"disqualified": True, "reason": "Copied"})
    assert me.post(f"{HOUSES}/submissions", data={"file": named(predictions())}).status_code == 403
