"""Lost connections cost nothing, and the token goes only to its own site."""

import io
import random
import socket
import stat
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from referee_client import config
from referee_client.downloads import inside
from referee_client.errors import Unreachable
from tests.client.support import FlakyNetwork
from tests.support.contest import predictions

BIG = random.Random(0).randbytes(6_000_000)


@pytest.fixture
def mine():
    Path("mine.csv").write_bytes(predictions(1))
    return "mine.csv"


def test_a_lost_reply_makes_no_second_submission(room, referee, mine, monkeypatch):
    slug = room.competition(daily_limit=1)
    with FlakyNetwork(room.site, b"POST ", times=2) as network:
        monkeypatch.setenv("REFEREE_URL", network.url)
        assert referee("submit", mine, "-c", slug).code == 0
    assert (network.times, len(room.submissions(slug))) == (0, 1)


def test_nor_does_running_the_command_again(room, referee, mine, monkeypatch):
    slug = room.competition()
    with FlakyNetwork(room.site, b"POST ", times=3) as network:
        monkeypatch.setenv("REFEREE_URL", network.url)
        assert referee("submit", mine, "-c", slug).code == 4
        assert referee("submit", mine, "-c", slug).code == 0
        assert len(room.submissions(slug)) == 1
        referee("submit", mine, "-c", slug)  # answered, so this one is meant
        assert len(room.submissions(slug)) == 2


def test_a_download_resumes(room, referee, monkeypatch):
    slug = room.competition(("big.bin", BIG))
    with FlakyNetwork(room.site, b"/files/", after=1_500_000, times=3) as network:
        monkeypatch.setenv("REFEREE_URL", network.url)
        assert referee("competitions", "download", slug, "-f", "big.bin").code == 0
    assert Path("big.bin").read_bytes() == BIG
    assert network.times == 0
    assert network.received < len(BIG) + 50_000


def test_a_download_resumes_in_a_later_run(room, referee, monkeypatch):
    slug = room.competition(("big.bin", BIG))

    def interrupt(bar, size):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("referee_client.progress.Bar.add", interrupt)
        assert referee("competitions", "download", slug, "-f", "big.bin").code == 130
    assert not Path("big.bin").exists()
    with FlakyNetwork(room.site, b"", times=0) as network:
        monkeypatch.setenv("REFEREE_URL", network.url)
        referee("competitions", "download", slug, "-f", "big.bin")
    assert Path("big.bin").read_bytes() == BIG
    assert network.received < len(BIG) - 1_000_000


def test_an_unreachable_site_gets_one_line(referee, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("REFEREE_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("REFEREE_TOKEN", "ref_any")
        done = referee("competitions", "list")
    assert (done.code, done.err.count("\n")) == (4, 1)
    assert done.err.startswith("Cannot reach")


@contextmanager
def other_site(status=200, **headers):
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(self.headers["Authorization"])
            self.send_response_only(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}", seen
        site.shutdown()


def test_login_keeps_the_token_private_and_for_its_own_site(room, referee, monkeypatch):
    monkeypatch.delenv("REFEREE_URL")
    monkeypatch.delenv("REFEREE_TOKEN")
    assert referee("competitions", "list").code == 3
    monkeypatch.setattr("sys.stdin", io.StringIO(f" {room.student.token}\r\n"))
    assert room.student.email in referee("login", f"{room.site.url}/c/houses/").out
    saved = config.folder() / "sites.json"
    assert stat.S_IMODE(saved.stat().st_mode) == 0o600
    assert referee("competitions", "list").code == 0

    with other_site() as (url, seen), monkeypatch.context() as patch:
        patch.setenv("REFEREE_URL", url)
        assert referee("competitions", "list").code == 3
    assert seen == []
    referee("logout")
    assert room.student.token not in saved.read_text()


def test_a_redirect_is_not_followed(referee, monkeypatch):
    with other_site() as (elsewhere, seen), other_site(302, Location=elsewhere) as (url, _):
        monkeypatch.setenv("REFEREE_URL", url)
        monkeypatch.setenv("REFEREE_TOKEN", "ref_any")
        assert elsewhere in referee("competitions", "list").err
    assert seen == []


@pytest.mark.parametrize("name", ["../x", "/x", "C:\\x", "a\\..\\..\\x", "x:y", ""])
def test_a_site_cannot_name_a_file_outside_the_folder(name):
    with pytest.raises(Unreachable):
        inside(Path("data"), name)
