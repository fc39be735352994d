"""The API's reference, in a browser."""

import pytest
from playwright.sync_api import expect


@pytest.mark.once
def test_a_route_can_be_tried_with_no_outside_host(page_for, server):
    (person,) = server.people("reader-of-docs@example.org")
    page, asked = page_for(), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/client/")
    page.get_by_role("link", name="The API's reference").click()
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").fill(person.token)
    page.get_by_role("button", name="Apply credentials").click()
    page.locator(".close-modal").click()
    page.locator("#operations-tag-Account").click()
    page.get_by_text("Get Me", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(person.email)
    assert all(url.startswith((server.url, "data:")) for url in asked)
