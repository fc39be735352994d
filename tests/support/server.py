"""A real site in processes of its own: on PostgreSQL and Redis if the environment names them."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import httpx
import psutil
import psycopg
import pytest
import redis

from tests.support.programs import free_port, wait_for

ROOT = Path(__file__).resolve().parents[2]
MANAGE = (sys.executable, str(ROOT / "manage.py"))
PASSWORD = "a test's long password"

_MAKE_PEOPLE = """
import json, sys
from django.contrib.auth.hashers import make_password
from django.test import Client
from accounts.services.tokens import create_token
from accounts.services.users import create_user

emails, flags, password = json.load(sys.stdin)
hashed = make_password(password)
for email in emails:
    user = create_user(email, name=email.partition("@")[0].capitalize(), **flags)
    user.password = hashed
    user.save()
    client = Client()
    client.force_login(user)
    print(create_token(user, "tests"), client.session.session_key)
"""


@dataclass
class Person:
    email: str
    token: str
    session: str  # the value of a signed-in browser's cookie
    api: httpx.Client  # takes paths under /api/v1
    password: str = PASSWORD

    def result(self, submission_id, seconds=60):
        """The submission, once a worker has dealt with it."""

        def settled():
            reply = self.api.get(f"/submissions/{submission_id}").raise_for_status().json()
            return reply["status"] not in ("queued", "running") and reply

        return wait_for(settled, seconds)


@contextmanager
def scratch_database(url):
    name = f"site_{uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    try:
        yield urlsplit(url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def scratch_prefix(url):
    prefix = f"site_{uuid4().hex}:"
    try:
        yield prefix
    finally:
        with redis.Redis.from_url(url) as broker:
            for key in broker.scan_iter(f"{prefix}*"):
                broker.delete(key)


class Site:
    """`with Site(folder) as site: site.serve()`. Keywords are environment variables.

    DATABASE_URL and REDIS_URL name servers on which the site gets a place of its own. Pass them
    empty for the embedded stack.
    """

    def __init__(self, folder, *, command=MANAGE, **settings):
        self.folder, self.command = Path(folder), command
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("REFEREE_", "DJANGO_"))
        }
        self.env |= {"REFEREE_DATA_DIR": str(self.folder / "data"), "REFEREE_LOG_DETAILS": "1"}
        self.env |= settings
        self.cleanup = ExitStack()
        self.transport = self.cleanup.enter_context(httpx.HTTPTransport(verify=False))
        self.http = self.client()

    def __enter__(self):
        if url := self.env.get("DATABASE_URL"):
            self.env["DATABASE_URL"] = self.cleanup.enter_context(scratch_database(url))
        if url := self.env.get("REDIS_URL"):
            self.env["REFEREE_REDIS_PREFIX"] = self.cleanup.enter_context(scratch_prefix(url))
        return self

    def __exit__(self, *error):
        with self.cleanup:
            self.stop()

    def client(self, path="", **options):
        options |= {"transport": self.transport, "timeout": 60, "trust_env": False}
        return httpx.Client(base_url=self.url + path, **options)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self, *arguments, **settings):
        """Run a command in the background, with its output going to `log`."""
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.command, *arguments],
                env=self.env | settings,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.processes.append(process)
        return process

    def serve(self, *arguments, command="serve"):
        process = self.start(command, "--port", str(self.port), *arguments)
        self.wait_until_ready(process)
        return process

    def wait_until_ready(self, process):
        def ready():
            assert process.poll() is None, self.log
            try:
                return self.http.get("/healthz", timeout=2).status_code == 200
            except httpx.TransportError:
                return False

        wait_for(ready, 180)

    def family(self):
        """Every live process of the site."""
        roots = [psutil.Process(one.pid) for one in self.processes if one.poll() is None]
        return [member for root in roots for member in (root, *root.children(recursive=True))]

    def stop(self):
        for process in self.processes:
            process.terminate()
        self.transport.close()
        while self.processes:
            self.processes.pop().wait(30)

    def manage(self, *arguments, stdin="", check=True):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
        )
        assert not (check and done.returncode), done.stderr
        return done

    def python(self, code, stdin=""):
        """Run code inside the site, and return what it prints. Each call takes a second or two."""
        return self.manage("shell", "--no-imports", "-c", code, stdin=stdin).stdout

    def people(self, *emails, **flags):
        """New accounts, signed in. Flags: `instructor`, `admin`."""
        lines = self.python(_MAKE_PEOPLE, json.dumps([emails, flags, PASSWORD])).splitlines()
        return [self.person(*facts) for facts in zip(emails, lines, strict=True)]

    def person(self, email, line):
        token, session = line.split()
        api = self.client("/api/v1", headers={"Authorization": f"Bearer {token}"})
        return Person(email, token, session, api)


@pytest.fixture(scope="session")
def _shared_site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        site.serve()
        yield site


@pytest.fixture
def server(_shared_site):
    """A running `serve` that tests share, so each needs slugs and emails of its own."""
    seen = len(_shared_site.log)
    yield _shared_site
    print(_shared_site.log[seen:])  # pytest shows it if the test failed


@pytest.fixture
def new_site(tmp_path):
    """Makes sites that are not started yet, for tests that need their own settings."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(Site(tmp_path / uuid4().hex[:8], **options))
