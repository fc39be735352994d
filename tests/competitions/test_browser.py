"""The whole loop in a browser, against `serve` and its real workers."""

import csv
import io

from playwright.sync_api import expect

from tests.support.contest import TEST, TRAIN, predictions, solution, table

LABELLED = table("size,tint,price", [(i * 37 % 101, i % 7, 3 * (i * 37 % 101)) for i in range(90)])


def as_file(data, name="submission.csv"):
    return {"name": name, "mimeType": "text/csv", "buffer": data}


def send(page, data, note=""):
    page.get_by_label("Drop a file here").set_input_files(as_file(data))
    page.get_by_label("Note").fill(note)
    page.get_by_role("button", name="Send and score").dblclick()


def test_from_a_labelled_table_to_the_revealed_board(server, page_for):
    (teacher,) = server.people("loop-teacher@example.org", instructor=True)
    student, ta = server.people("loop-student@example.org", "loop-ta@example.org")
    teacher.api.post("/courses", json={"slug": "loop", "name": "Loop", "time_zone": "UTC"})
    members = [{"email": student.email, "role": "student"}, {"email": ta.email, "role": "ta"}]
    teacher.api.post("/courses/loop/members", json={"members": members})

    staff = page_for(teacher)
    staff.goto("/")
    staff.get_by_role("link", name="Create the first competition").click()
    staff.get_by_label("Labelled table").set_input_files(as_file(LABELLED, "loop_prices.csv"))
    staff.get_by_role("button", name="Continue").click()
    staff.get_by_label("Column to predict").select_option("tint")
    expect(staff.get_by_label("Metric", exact=True)).to_have_value("accuracy")
    staff.get_by_label("Column to predict").select_option("price")
    expect(staff.get_by_label("Metric", exact=True)).to_have_value("rmse")
    staff.get_by_role("button", name="Create and check").click()
    staff.get_by_role("button", name="Publish").click()
    expect(staff.get_by_text("Published.")).to_be_visible()

    page = page_for(student)
    page.goto("/")
    page.get_by_role("link", name="Loop prices").click()
    page.get_by_role("link", name="Data", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download test.csv").click()
    rows = list(csv.DictReader(io.StringIO(download.value.path().read_text())))

    def off_by(error):
        return table("id,price", [(row["id"], 3 * int(row["size"]) + error) for row in rows])

    page.get_by_role("link", name="Submit", exact=True).click()
    page.evaluate("window.neverReloaded = true")
    send(page, off_by(2).rsplit(b"\n", 2)[0])
    expect(page.locator("#result")).to_contain_text("This used no attempt")
    expect(page.locator("#result")).to_contain_text(rows[-1]["id"])
    send(page, off_by(2).replace(b"price", b"guess"), "honest")
    expect(page.locator("#public-score")).to_have_text("2.00000")
    expect(page.locator("#result")).to_contain_text("How the file was read")
    send(page, off_by(0), "too good")
    expect(page.locator("#public-score")).to_have_text("0.00000")
    expect(page.locator("#facts")).to_contain_text("3 of 5")
    assert page.evaluate("window.neverReloaded")

    page.get_by_role("link", name="Submissions").click()
    page.get_by_role("row", name="honest").get_by_role("button", name="Select").click()
    expect(page.get_by_role("row", name="honest")).to_contain_text("Selected")

    desk = page_for(ta)
    desk.goto("/c/loop-prices/review/")
    desk.get_by_role("link", name="too good").click()
    desk.get_by_label("Reason").fill("Outside labels")
    desk.get_by_role("button", name="Invalidate").click()
    expect(desk.get_by_text("took this submission off")).to_be_visible()

    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("tr.mine")).to_contain_text("2.00000")
    expect(page.get_by_role("link", name="Private")).to_have_count(0)
    staff.get_by_role("link", name="Settings").click()
    staff.get_by_label("Deadline", exact=True).fill("2020-01-01T10:00")
    staff.get_by_role("button", name="Save", exact=True).click()
    expect(staff.get_by_text("The settings were saved")).to_be_visible()
    page.reload()
    expect(page.get_by_role("link", name="Private")).to_have_attribute("aria-current", "page")
    expect(page.locator("tr.mine")).to_contain_text("2.00000")


def test_a_lapsed_sign_in_keeps_the_file_and_the_keyboard_is_enough(server, page_for):
    (person,) = server.people("lapsed-teacher@example.org", instructor=True)
    (student,) = server.people("lapsed@example.org")
    person.api.post("/courses", json={"slug": "lapsed", "name": "Lapsed", "time_zone": "UTC"})
    members = [{"email": student.email, "role": "student"}]
    person.api.post("/courses/lapsed/members", json={"members": members})
    form = {"slug": "lapsed", "title": "Lapsed", "metric": "mae", "published": "true"}
    person.api.post(
        "/courses/lapsed/competitions",
        data=form | {"closes_at": "2100-01-01T00:00Z"},
        files={"train": TRAIN, "test": TEST, "solution": solution()},
    ).raise_for_status()

    def press(page, target):
        for _ in range(40):
            page.keyboard.press("Tab")
            if target.evaluate("node => node === document.activeElement"):
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab never reaches {target}")

    page = page_for(student)
    page.goto("/")
    press(page, page.locator("article a"))
    page.wait_for_url("**/c/lapsed/")
    press(page, page.get_by_role("link", name="Submit", exact=True))
    page.wait_for_url("**/submit/")
    with page.expect_file_chooser() as chooser:
        press(page, page.get_by_label("Drop a file here"))
    chooser.value.set_files(as_file(predictions(1)))
    page.context.clear_cookies(name="sessionid")
    press(page, page.get_by_role("button", name="Send and score"))
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Sign in again").click()
    popup.value.get_by_label("Email").fill(student.email)
    popup.value.get_by_label("Password").fill(student.password)
    popup.value.keyboard.press("Enter")
    popup.value.wait_for_url(f"{server.url}/")
    page.get_by_role("button", name="Send and score").press("Enter")
    expect(page.get_by_role("status").locator("#public-score")).to_have_text("1.00000")
