"""Every page, for every role, in a browser: axe-core, narrow screens and outside hosts."""

import re

import pytest
from axe_playwright_python.base import AXE_SCRIPT

from tests.pages import tour
from tests.support.browser import open_page
from tests.support.server import Site

pytestmark = pytest.mark.once

TAG = re.compile(r'<\w+|\bclass="[^"]*"|\b[\w-]+(?==")')
WIDE, NARROW = {"width": 1280, "height": 800}, {"width": 390, "height": 800}
CONTRAST = ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]
VIOLATIONS = """async (rules) => {
  const options = { resultTypes: ["violations"], preload: false, ...(rules && { runOnly: rules }) };
  return (await axe.run(options)).violations
    .filter((one) => ["serious", "critical"].includes(one.impact))
    .map((one) => `${one.id} at ${one.nodes[0].target}`);
}"""
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("tour")) as site:
        yield site, *tour.set_up(site)


def distinct_pages(site, people, paths):
    """A page whose kinds of markup were all seen at its address's other visits adds nothing."""
    seen = {}
    for role, person in [*people.items(), ("visitor", None)]:
        client = site.client(cookies={"sessionid": person.session} if person else {})
        for path in paths:
            reply = client.get(path)
            if reply.status_code in (200, 403, 404) and reply.text.lower().startswith("<!doctype"):
                route = re.sub(r"^/c/\w+|\d+", "", path) if reply.is_success else reply.status_code
                markup = set(TAG.findall(reply.text))
                if not markup <= seen.setdefault(route, set()):
                    seen[route] |= markup
                    yield role, path


def test_every_page_is_accessible_fits_a_phone_and_stays_on_the_site(demo, browser):
    site, people, paths = demo
    windows = {role: open_page(browser, site, people.get(role)) for role in [*people, "visitor"]}
    faults, requested = [], []
    for page in windows.values():
        page.add_init_script(AXE_SCRIPT)
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: faults.append(str(error)))

    visits = list(distinct_pages(site, people, paths))
    for role, path in visits:
        page = windows[role]
        page.emulate_media(color_scheme="light", reduced_motion="reduce")
        page.set_viewport_size(WIDE)
        page.goto(path)
        found = page.evaluate(VIOLATIONS)
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(NARROW)
        page.wait_for_function("() => document.documentElement.dataset.bsTheme === 'dark'")
        found += [f"narrow and dark: {one}" for one in page.evaluate(VIOLATIONS, CONTRAST)]
        found += ["wider than a phone"] * (page.evaluate(OVERFLOW) > 0)
        faults += [f"{role} {path}: {one}" for one in found]
    assert len(visits) > 60
    page.evaluate("document.querySelector('img').removeAttribute('alt')")
    assert page.evaluate(VIOLATIONS), "axe must be able to object"
    assert not faults, "\n".join(faults)
    assert [url for url in requested if not url.startswith((site.url, "data:", "blob:"))] == []


@pytest.mark.parametrize(
    ("role", "path"),
    [
        ("student", "/c/digits/submissions/"),
        ("student", "/c/diabetes/submissions/"),
        ("instructor", "/c/diabetes/review/"),
        ("instructor", "/c/diabetes/grades/"),
    ],
)
def test_a_phone_shows_scores_and_buttons_without_scrolling_sideways(demo, browser, role, path):
    site, people, _ = demo
    page = open_page(browser, site, people[role], viewport=NARROW, locale="es")
    page.goto(path)
    for part in (".table-responsive", ".site-header .text-truncate"):
        assert page.locator(part).first.evaluate("one => one.scrollWidth <= one.clientWidth"), part


def test_a_first_visit_to_the_board_is_under_300_kb(demo, browser):
    site, people, _ = demo
    page, finished = open_page(browser, site, people["student"]), []
    page.on("requestfinished", lambda request: finished.append(request))
    page.goto("/c/diabetes/leaderboard/", wait_until="networkidle")
    size = sum(request.sizes()["responseBodySize"] for request in finished)
    print(f"{size:,} bytes in {len(finished)} requests")
    assert 10_000 < size < 300_000
