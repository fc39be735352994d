"""Playwright, on the Chromium found on PATH."""

from contextlib import contextmanager

import pytest

from tests.support.programs import program

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # slow, and most tests have no use for it

    path = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


def open_page(browser, site, person=None, **options):
    """A page in a window of its own. Options: `viewport`, `color_scheme`, `locale`..."""
    context = browser.new_context(base_url=site.url, **options)
    if person:
        context.add_cookies([{"name": "sessionid", "value": person.session, "url": site.url}])
    return context.new_page()


@pytest.fixture(scope="module")
def browser():
    """Its event loop bars the ORM from the module's tests: go through `server` instead."""
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page_for(browser, server):
    """`page_for(person)` opens `server`. A script error or a breach of the CSP fails the test."""
    pages, faults = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def page_for(person=None, **options):
        page = open_page(browser, server, person, **options)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", note_breach)
        pages.append(page)
        return page

    yield page_for
    for page in pages:
        page.context.close()
    assert faults == []
