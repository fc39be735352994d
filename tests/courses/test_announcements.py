PATH = "/courses/ml/announcements"


def titles(client):
    return [one["title"] for one in client.get(PATH).json()["items"]]


def test_an_announcement_is_posted_edited_and_deleted(contest, ta, student, api, browse):
    staff, reader = api(ta), api(student)
    body = {"title": "<b>New data</b>", "body": "**Soon** <script>alert(1)</script>"}
    posted = staff.post(PATH, json=body).json()["id"]
    for page in ("/courses/ml/", "/c/houses/", "/courses/ml/announcements/"):
        html = browse(student).get(page).text
        assert "&lt;b&gt;New data" in html
        assert "<strong>Soon</strong> &lt;script&gt;" in html
    staff.put(f"{PATH}/{posted}", json={"title": "Newer data"})
    assert titles(reader) == ["Newer data"]
    assert staff.delete(f"{PATH}/{posted}").status_code == 204
    assert titles(reader) == []


def test_news_of_a_draft_waits_until_it_is_published(make_contest, instructor, student, api):
    make_contest(publish=False)
    staff = api(instructor)
    assert staff.post(PATH, json={"title": "Hint", "competition": "houses"}).status_code == 201
    assert staff.post(PATH, json={"title": "Hint", "competition": "none"}).status_code == 400
    assert (titles(staff), titles(api(student))) == (["Hint"], [])
    staff.patch("/competitions/houses", json={"published": True})
    assert titles(api(student)) == ["Hint"]
