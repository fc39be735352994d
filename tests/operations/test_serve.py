import re
import signal
import socket
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import psutil
import pytest

from referee.processes import web
from referee.web.turns import CONNECTIONS
from tests.support.programs import wait_for


def titled(site, title):
    with suppress(psutil.NoSuchProcess):
        return [process for process in site.family() if title in " ".join(process.cmdline())]


def gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_new_site_starts_restarts_what_dies_and_stops(new_site):
    site = new_site()
    serve = site.serve()
    link = re.search(rf"{site.url}/link/\S+", site.log)[0]
    assert site.http.get(link).status_code == 200
    assert site.url in site.manage("adduser", "someone@example.org").stdout
    assert (site.folder / "data").stat().st_mode & 0o777 == 0o700
    assert "Traceback" not in site.log

    for title in ("gunicorn: master", "celery scoring", "celery background", "sweeper"):
        (old,) = wait_for(lambda: titled(site, title))  # noqa: B023
        old.kill()
        wait_for(lambda: set(titled(site, title) or []) - {old})  # noqa: B023
    site.wait_until_ready(serve)

    family = site.family()
    site.transport.close()
    serve.send_signal(signal.SIGINT)
    assert serve.wait(30) == 0
    wait_for(lambda: all(map(gone, family)), 10)


@pytest.mark.once
def test_no_process_outlives_a_killed_supervisor(new_site):
    site = new_site()
    serve = site.serve()
    family = site.family()
    serve.kill()
    assert wait_for(lambda: all(map(gone, family)), 10)


@pytest.mark.once
def test_a_busy_port_is_reported(server):
    done = server.manage("serve", "--port", server.port, check=False)
    assert done.returncode == 1
    assert "Choose another --host or --port" in done.stderr


@pytest.mark.once
def test_static_files_are_compressed_and_kept_for_good(server):
    page = server.http.get("/", follow_redirects=True)
    sheet = server.http.get(re.search(r'href="(/static/\w+/referee/site.css)"', page.text)[1])
    assert sheet.headers["Content-Encoding"] == "gzip"
    assert "immutable" in sheet.headers["Cache-Control"]


def test_stalled_uploads_hold_up_no_page(server):
    (person,) = server.people("stalled@example.org", instructor=True)
    head = (
        f"POST /api/v1/courses HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000\r\n"
        f"Authorization: Bearer {person.token}\r\nContent-Type: application/json\r\n\r\n{{"
    )
    with ExitStack() as stalled:
        for _ in range(10 * CONNECTIONS):
            upload = stalled.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            upload.sendall(head.encode())
        for _ in range(10):
            assert person.api.get("/courses").status_code == 200
        upload.shutdown(socket.SHUT_WR)
        assert upload.recv(100).startswith(b"HTTP/1.1 400")


@pytest.mark.once
def test_scoring_files_needs_no_site(new_site):
    site = new_site()
    (site.folder / "solution.csv").write_text("id,y\n1,1\n2,3\n")
    (site.folder / "guess.csv").write_text("id,y\n1,2\n2,5\n")
    done = site.manage("score", "--solution", "solution.csv", "--metric", "mae", "guess.csv")
    assert "1.5" in done.stdout
    assert not (site.folder / "data").exists()


@pytest.mark.once
def test_the_server_imports_nothing_heavy_before_it_is_needed(server):
    """Each of these would be paid for in every process."""
    code = (
        "import sys; from referee.processes.preload import preload; preload(); print(*sys.modules)"
    )
    loaded = set(server.python(code).split())
    assert loaded & {"pandas", "scipy", "sklearn", "openpyxl", "boto3"} == set()


def test_a_visitor_who_comes_before_the_web_server_gets_undelayed_replies(monkeypatch):
    monkeypatch.setenv("REFEREE_URL", "http://127.0.0.1")
    with web.listen("127.0.0.1", 0) as listener, socket.create_connection(listener.getsockname()):
        accepted, _ = listener.accept()
        with accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_refusal_reaches_a_sender_whose_file_was_never_read(server):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=30)) as connection:
        for _ in range(3):
            connection.request("POST", "/api/v1/competitions/any/submissions", bytes(12 * 2**20))
            reply = connection.getresponse()
            assert (reply.status, b"token" in reply.read()) == (401, True)
