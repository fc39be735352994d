"""From an LMS's roster to its grade file, against `serve` and its real workers."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.support.contest import TEST, TRAIN, predictions, solution

pytestmark = pytest.mark.once

MOODLE = """\ufeffNombre,Apellido(s),Dirección de correo,Grupos
Uno,Simulación,uno@moodle.example.org,G1
Dos,Simulación,dos@moodle.example.org,G1
Tres,Simulación,tres@moodle.example.org,G2
"""
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (501),Current Score
    Points Possible,,,,,10.00,(read only)
"Simulated, One",11,0071,sim1,ML-A,9.00,90.00
"Simulated, Three",13,0073,sim3,ML-B,,
"Simulated, Two",12,0072,sim2,ML-A,7.00,70.00
"Student, Test",99,,0123456789abcdef0123456789abcdef01234567,ML-A,,
"""


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("link", name=name).click()
    return list(csv.reader(io.StringIO(started.value.path().read_text("utf-8-sig"))))


def press(page, name):
    page.get_by_role("button", name=name).click()


class Class:
    """A course and its competition, both called `slug`, with an easy and a hard baseline."""

    def __init__(self, server, page_for, slug):
        self.slug, self.page_for = slug, page_for
        (self.teacher,) = server.people(f"{slug}-teacher@example.org", instructor=True)
        self.page, self.api = page_for(self.teacher), self.teacher.api
        closes_at = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        fields = {"slug": slug, "title": "Houses", "metric": "mae", "closes_at": closes_at}
        self.post("/courses", json={"slug": slug, "name": slug, "time_zone": "America/Santiago"})
        self.post(
            f"/courses/{slug}/competitions",
            data=fields | {"published": True},
            files={"train": TRAIN, "test": TEST, "solution": solution()},
        )
        for name, error in (("easy", 8), ("hard", 5)):
            file = {"file": ("baseline.csv", predictions(error, error))}
            sent = self.post(
                f"/competitions/{slug}/baselines",
                data={"name": name, "complexity": "1"},
                files=file,
            )
            self.teacher.result(sent["id"])

    def post(self, path, **content):
        reply = self.api.post(path, **content)
        assert reply.is_success, reply.text
        return reply.json()

    def import_roster(self, text):
        """Return each student's invitation, by name."""
        self.page.goto(f"/courses/{self.slug}/people/roster/")
        file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": text.encode()}
        self.page.locator("input[name=file]").set_input_files(file)
        press(self.page, "Preview")
        press(self.page, "Import the roster")
        return {row[0]: row[-1] for row in download(self.page, "Download the links")}

    def join_and_submit(self, link, email, public, private):
        page = self.page_for()
        page.goto(link)
        if page.locator("input[name=email]").count():
            page.locator("input[name=email]").fill(email)
        page.locator("input[name=password]").fill("a long password for a test")
        press(page, "Create my account and join")
        page.wait_for_url(f"**/courses/{self.slug}/")
        page.goto(f"/c/{self.slug}/submit/")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": predictions(public, private)}
        page.locator("input[name=file]").set_input_files(file)
        press(page, "Send and score")
        expect(page.locator("#result")).to_contain_text(f"{public:.5f}")
        return page

    def choose_preset(self, name):
        self.page.goto(f"/c/{self.slug}/grades/")
        self.page.get_by_role("link", name="Set up grading").click()
        press(self.page, name)

    def end_and_release(self):
        ended = {"closes_at": datetime.now(UTC).isoformat()}
        self.api.patch(f"/competitions/{self.slug}", json=ended).raise_for_status()
        self.page.goto(f"/c/{self.slug}/grades/")
        self.page.get_by_role("link", name="Release", exact=True).click()
        press(self.page, "Release the grades")
        expect(self.page.get_by_text("The grades are released.")).to_be_visible()


def test_from_a_moodle_roster_to_a_moodle_grade_file(server, page_for):
    klass = Class(server, page_for, "moodle")
    links, page = klass.import_roster(MOODLE), klass.page
    student = klass.join_and_submit(links["Uno Simulación"], "uno@moodle.example.org", 4, 6)

    klass.choose_preset("Milestones and a report")
    expect(page.locator("#preview")).to_contain_text("25 – 25")
    page.locator("#component-0").get_by_label("Points").fill("22")
    expect(page.locator("#preview")).to_contain_text("27 – 27")
    press(page, "Save the scheme")
    page.get_by_role("link", name="Uno Simulación").click()
    page.get_by_label("Report (0 to 40)").fill("35.5")
    page.get_by_label("Comment on Report").fill("Well argued.")
    press(page, "Save the marks")
    expect(page.get_by_text("The marks are saved.")).to_be_visible()

    student.goto("/c/moodle/grade/")
    expect(student.get_by_role("row", name="Provisional points")).to_contain_text("57")
    klass.end_and_release()
    student.reload()
    expect(student.locator(".grade")).to_have_text("62.5 / 102")
    expect(student.locator(".lines")).to_contain_text("6.00000, misses the baseline “hard”")
    expect(student.locator(".lines")).to_contain_text("Well argued.")

    page.get_by_role("link", name="Export").click()
    assert download(page, "Download for Moodle") == [
        ["Full name", "Email address", "ID number", "Username", "Houses"],
        ["Dos Simulación", "dos@moodle.example.org", "", "", "0"],
        ["Tres Simulación", "tres@moodle.example.org", "", "", "0"],
        ["Uno Simulación", "uno@moodle.example.org", "", "", "62.5"],
    ]


def test_from_a_canvas_export_to_a_canvas_grade_file(server, page_for):
    klass = Class(server, page_for, "canvas")
    links, page = klass.import_roster(CANVAS), klass.page
    auditor = {"email": "visitor@canvas.example.org", "role": "student"}
    klass.post("/courses/canvas/members", json={"members": [auditor]})
    klass.join_and_submit(links["One Simulated"], "one@canvas.example.org", 3, 3)

    klass.choose_preset("Baseline to second best")
    page.get_by_label("Anchor 2").select_option("score")
    page.locator(".anchor").last.get_by_label("The score or place").fill("1")
    expect(page.locator("#preview")).to_contain_text("80 – 80")
    press(page, "Save the scheme")
    klass.end_and_release()

    page.goto("/courses/canvas/grades/")
    page.get_by_role("link", name="Export").click()
    expect(page.get_by_role("region", name="Canvas")).to_contain_text(auditor["email"])
    assert download(page, "Download for Canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Houses"],
        ["    Points Possible", "", "", "", "", "100"],
        [auditor["email"], "", "", "", "", "0"],
        ["Simulated, One", "11", "0071", "sim1", "ML-A", "80"],
        ["Simulated, Three", "13", "0073", "sim3", "ML-B", "0"],
        ["Simulated, Two", "12", "0072", "sim2", "ML-A", "0"],
    ]
