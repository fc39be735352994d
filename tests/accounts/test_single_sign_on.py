"""A real `serve`, with a real OIDC provider and mail server beside it."""

import os
import subprocess

import httpx
import pytest

from tests.support.programs import free_port, program, wait_for


class Provider:
    def __init__(self):
        command = os.environ.get("OIDC_PROVIDER_MOCK") or program("oidc-provider-mock")
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.process = subprocess.Popen([command, "--port", str(port)])
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def answers(self):
        try:
            return self.http.get("/.well-known/openid-configuration").is_success
        except httpx.TransportError:
            return False

    def stop(self):
        self.http.close()
        self.process.terminate()
        self.process.wait(30)


@pytest.fixture
def provider():
    provider = Provider()
    yield provider
    provider.stop()


def start(site, destination="/account/"):
    browser = site.client()
    assert "Sign in with Campus" in browser.get("/sign-in/").text
    form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "next": destination}
    return browser, browser.post("/sign-in/sso/", data=form).headers["Location"]


def sign_on(site, provider, subject, action="allow", **claims):
    """The page that the person ends on."""
    provider.http.put(f"/users/{subject}", json=claims).raise_for_status()
    browser, address = start(site)
    back = provider.http.post(address, data={"sub": subject, "action": action}).headers["Location"]
    return browser.get(back, follow_redirects=True)


def test_single_sign_on_and_mail(provider, smtp, new_site):
    site = new_site(
        REFEREE_OIDC_ISSUER=provider.url,
        REFEREE_OIDC_NAME="Campus",
        REFEREE_OIDC_CLIENT_ID="referee",
        REFEREE_OIDC_CLIENT_SECRET="a secret",
        REFEREE_MAIL_URL=f"smtp://127.0.0.1:{smtp.port}",
    )
    site.serve()
    wait_for(provider.answers)
    [teacher] = site.people("teacher@example.org", instructor=True)
    teacher.api.post("/courses", json={"slug": "ml", "name": "ML", "time_zone": "UTC"})
    teacher.api.post("/courses/ml/members", json={"members": [{"email": "one@example.org"}]})

    def seat():
        return teacher.api.get("/courses/ml/members?q=one").json()["items"][0]

    teacher.api.post("/courses/ml/invitations/mail", json={})
    [link] = wait_for(lambda: smtp.links_for("one@example.org"))
    assert "This invitation is for" in site.client().get(link).text

    page = sign_on(site, provider, "0", email="one@example.org", email_verified=False)
    assert "no verified email" in page.text
    assert not seat()["claimed"]

    page = sign_on(
        site, provider, "1", email="One@Example.org", email_verified=True, name="Student 1"
    )
    assert page.url.path == "/account/"
    assert (seat()["claimed"], seat()["name"]) == (True, "Student 1")

    # The provider's subject is the identity, whatever happens to the address later.
    page = sign_on(site, provider, "1", email=teacher.email, email_verified=True)
    assert "one@example.org" in page.text
    page = sign_on(site, provider, "2", email=teacher.email, email_verified=True)
    assert "Teacher" in page.text
    assert teacher.api.get("/me").status_code == 200

    assert "cancelled" in sign_on(site, provider, "3", action="deny").text
    waiting, address = start(site)
    back = provider.http.post(address, data={"sub": "1"}).headers["Location"]
    provider.stop()
    assert "does not answer" in waiting.get(back, follow_redirects=True).text
    browser, address = start(site)
    assert "does not answer" in browser.get(address).text
