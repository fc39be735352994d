import pytest
from playwright.sync_api import expect

from tests.review.samples import MARKDOWN, SOURCE, notebook, pdf
from tests.scoring.support import zipped
from tests.support.contest import TEST, TRAIN, predictions, solution

pytestmark = pytest.mark.once
SLUG = "review-desk"
INKED = """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height)
    .data.some((value, place) => place % 4 < 3 && value < 50)"""


@pytest.fixture
def people(server):
    [teacher] = server.people("desk-teacher@example.org", instructor=True)
    students = server.people("desk-one@example.org", "desk-two@example.org")
    course = {"slug": SLUG, "name": "Review", "time_zone": "UTC"}
    teacher.api.post("/courses", json=course).raise_for_status()
    members = [{"email": one.email} for one in students]
    teacher.api.post(f"/courses/{SLUG}/members", json={"members": members}).raise_for_status()
    fields = {"slug": SLUG, "title": "Houses", "metric": "mae", "published": "true"}
    teacher.api.post(
        f"/courses/{SLUG}/competitions",
        data=fields | {"closes_at": "2099-01-01T00:00:00Z"},
        files={
            "train": ("train.csv", TRAIN),
            "test": ("test.csv", TEST),
            "solution": ("solution.csv", solution()),
        },
    ).raise_for_status()
    scheme = {"components": [{"rule": "manual", "label": "Report", "max": 40}]}
    teacher.api.put(f"/competitions/{SLUG}/grading", json=scheme).raise_for_status()
    for one in students:
        file = {"file": ("submission.csv", predictions(1, 2))}
        one.result(one.api.post(f"/competitions/{SLUG}/submissions", files=file).json()["id"])
    return teacher, students


def chosen(files):
    return [{"name": name, "mimeType": "text/html", "buffer": data} for name, data in files.items()]


def test_from_attaching_to_marking_by_keyboard(people, page_for):
    teacher, students = people
    board = teacher.api.get(f"/competitions/{SLUG}/leaderboard").json()["entries"]
    [first] = min(board, key=lambda entry: entry["team"])["members"]
    page = page_for(next(one for one in students if one.email == first))
    page.goto(f"/c/{SLUG}/attachments/")
    page.get_by_label("Report", exact=True).set_input_files(
        chosen({"a.pdf": pdf(), "b.md": MARKDOWN})
    )
    code = {"c.ipynb": notebook(), "d.zip": zipped({"d/model.py": SOURCE})}
    page.get_by_label("Code", exact=True).set_input_files(chosen(code))
    page.get_by_role("button", name="Attach").click()
    expect(page.get_by_role("link", name="d.zip")).to_be_visible()

    page, dialogs = page_for(teacher), []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.type), dialog.dismiss()))
    page.goto(f"/c/{SLUG}/desk/")
    page.get_by_role("link", name="Start reviewing").click()
    expect(page.locator("canvas")).to_have_text("Our report")
    assert page.locator("canvas").evaluate(INKED)

    def press(key):
        with page.expect_navigation():
            page.keyboard.press(key)

    for shown in (".katex", "img[src^='data:image/png']", ".source .nf"):
        press("f")
        expect(page.locator(f".reader {shown}").first).to_be_visible()
        assert page.evaluate("window.ran") is None
    assert dialogs == []

    page.keyboard.press("m")
    page.keyboard.type("3,5")
    page.keyboard.press("Tab")
    page.keyboard.type("just fine")
    page.keyboard.press("Escape")
    with page.expect_event("dialog"):
        page.keyboard.press("j")
    assert dialogs == ["beforeunload"]
    press("Control+Enter")
    expect(page.get_by_text("Team 2 of 2")).to_be_visible()
    press("k")
    expect(page.get_by_label("Comment on Report")).to_have_value("just fine")
    expect(page.get_by_label("Report (0 to 40)")).to_have_value("3.5")

    page.goto(f"/c/{SLUG}/similarity/")
    expect(page.get_by_role("heading", name="Identical predictions")).to_be_visible()
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("button", name="Reopen")).to_be_visible()
