"""A student's way through a code competition, against `serve` and its real workers."""

import re
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.contest import IDS, table


def line(i):
    return 3 * (i % 23) + 2


@pytest.fixture
def student(server):
    """Enrolled in a competition on a straight line, with test labels that are 1.5 above it."""
    (teacher,) = server.people("code-teacher@example.org", instructor=True)
    (student,) = server.people("coder@example.org")
    course = {"slug": "coding", "name": "Coding", "time_zone": "UTC"}
    members = [{"email": student.email, "role": "student"}]
    files = {
        "train": table("id,x,y", [(i, i % 23, line(i)) for i in range(1, 61)]),
        "test": table("id,x", [(i, i % 23) for i in IDS]),
        "solution": table("id,y,Usage", [(i, line(i) + 1.5, "Public") for i in IDS]),
    }
    fields = {"slug": "line", "title": "A line", "metric": "mae", "kind": "code"}
    fields |= {"closes_at": (datetime.now(UTC) + timedelta(days=1)).isoformat()}
    fields |= {"published": True, "despite_check": True}
    for reply in (
        teacher.api.post("/courses", json=course),
        teacher.api.post("/courses/coding/members", json={"members": members}),
        teacher.api.post("/courses/coding/competitions", data=fields, files=files),
    ):
        assert reply.is_success, reply.text
    return student


@pytest.mark.once
def test_a_script_and_a_notebook_are_scored(student, page_for, tmp_path):
    page = page_for(student)

    def submit(path):
        page.goto("/c/line/submit/")
        page.locator("input[name=file]").set_input_files(path)
        page.get_by_role("button", name="Send and score").click()

    page.goto("/c/line/code/")
    with page.expect_download() as download:
        page.get_by_role("link", name="starter.ipynb").click()
    download.value.save_as(notebook := tmp_path / "starter.ipynb")
    submit(notebook)
    expect(page.locator("#public-score")).to_have_text("1.50000")

    (script := tmp_path / "model.py").write_text("print('fitting')\nslope")
    submit(script)
    expect(page.locator("#result")).to_contain_text("NameError")
    expect(page.locator("#result")).to_contain_text("used no attempt")

    script.write_text(
        "import csv\n"
        "print('fitting')\n"
        "rows = [(r['id'], 3 * int(r['x']) + 3) for r in csv.DictReader(open('test.csv'))]\n"
        "with open('submission.csv', 'w') as file:\n"
        "    csv.writer(file).writerows([('id', 'y'), *rows])\n"
    )
    submit(script)
    expect(page.locator("#public-score")).to_have_text("0.50000")
    page.get_by_role("link", name="Details and log").click()
    expect(page.get_by_role("region", name="Trial run")).to_have_text("fitting")

    page.get_by_role("link", name="Bias-variance lab").click()
    page.get_by_label("Training sets").fill("5")
    page.get_by_role("button", name="Run the lab").click()
    expect(page.get_by_role("row", name="Squared error measured")).to_contain_text(re.compile("1$"))
    expect(page.locator("#lab canvas")).to_have_attribute("width", re.compile(r"\d"))  # drawn

    page.goto("/c/line/leaderboard/")
    expect(page.get_by_role("row").nth(1)).to_contain_text("0.50000")
