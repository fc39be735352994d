import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from referee import cli, environment
from tests.support.server import ROOT

PUBLIC = "https://referee.example.edu"

_THROUGH_A_PROXY = """
import json
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

call_command("migrate", verbosity=0)
call_command("check", deploy=True, fail_level="WARNING")
host = {"Host": "referee.example.edu"}
client = Client(enforce_csrf_checks=True, headers=host)
page = client.get(reverse("account_login"), headers={"X-Forwarded-For": "6.6.6.6, 192.0.2.7"})
form = {"csrfmiddlewaretoken": page.cookies["csrftoken"].value, "language": "es"}

def post_from(origin):
    return client.post(reverse("set_language"), form, headers={"Origin": origin}).status_code

print(json.dumps({
    "page": page.status_code,
    "secure cookie": page.cookies["csrftoken"]["secure"],
    "hsts": page.has_header("Strict-Transport-Security"),
    "visitor": page.wsgi_request.META["REMOTE_ADDR"],
    "own form": post_from("https://referee.example.edu"),
    "foreign form": post_from("https://elsewhere.example.com"),
    "over http": client.get("/", headers={"X-Forwarded-Proto": "http"})["Location"],
    "other host": client.get("/", headers={"Host": "elsewhere.example.com"}).status_code,
    "health": client.get("/healthz", headers={"Host": "web:8000"}).status_code,
}))
"""


@pytest.mark.once
def test_the_public_address_alone_sets_up_https(new_site):
    site = new_site(REFEREE_URL="https://Referee.example.edu/")
    assert json.loads(site.python(_THROUGH_A_PROXY).splitlines()[-1]) == {
        "page": 200,
        "secure cookie": True,
        "hsts": True,
        "visitor": "192.0.2.7",
        "own form": 302,
        "foreign form": 403,
        "over http": f"{PUBLIC}/",
        "other host": 400,
        "health": 200,
    }


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (f" {PUBLIC}/ ", PUBLIC),
        (f"{PUBLIC}:443", PUBLIC),
        (f"{PUBLIC}:8443", f"{PUBLIC}:8443"),
        ("HTTP://LAB-7:8080", "http://lab-7:8080"),
    ],
)
def test_an_address_is_read_as_a_browser_states_it(typed, meant):
    assert environment.origin(typed) == meant


@pytest.mark.parametrize("typed", ["referee.example.edu", f"{PUBLIC}/ml", "ftp://example.edu"])
def test_an_address_that_cannot_work_is_refused(typed):
    with pytest.raises(ImproperlyConfigured, match="Write it like"):
        environment.origin(typed)


def test_processes_that_start_together_agree_on_a_private_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(environment.generated_secret, [tmp_path] * 8))
    assert len(key) >= 50
    assert (tmp_path / "secret-key").stat().st_mode & 0o777 == 0o600


def test_the_static_prefix_follows_every_apps_files(tmp_path, monkeypatch):
    (tmp_path / "plugin/static").mkdir(parents=True)
    (tmp_path / "plugin/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    prefixes = set()
    for rule in ("a {}", "b {}", "a {}"):
        (tmp_path / "plugin/static/site.css").write_text(rule)
        prefixes.add(environment.static_fingerprint(["referee", "plugin"]))
    assert len(prefixes) == 2


def test_the_demo_stays_out_of_a_real_site(monkeypatch):
    environ = {"REFEREE_DATA_DIR": "/srv/site", "DATABASE_URL": "postgres:///real"}
    monkeypatch.setattr(cli.os, "environ", environ)
    monkeypatch.setattr(cli, "_manage", lambda: 0)
    monkeypatch.setattr(sys, "argv", ["referee-server", "serve", "--demo"])
    cli.main()
    assert environ == {"REFEREE_DATA_DIR": "/srv/site/demo"}


def test_the_manual_lists_every_setting():
    sources = [ROOT / "platform/referee/settings.py", *ROOT.glob("*/settings.py")]
    names = {name for path in sources for name in re.findall(r'"(REFEREE_\w+)"', path.read_text())}
    manual = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("operating", "sandbox"))
    assert {name for name in names if f"`{name}`" not in manual} == set()
