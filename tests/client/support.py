"""A class on a real site, a competition's folder, and a network that fails on cue."""

import socket
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from tests.support.contest import TEST, TRAIN, solution
from tests.support.server import Person, Site

CONFIG = """\
slug = "{slug}"
title = "Houses"
published = true
closes_at = 2099-05-17 23:59:00
solution = "private/solution.csv"
{more}
[metric]
name = "mae"
"""


def write_folder(folder: Path, slug="houses", more="", **files) -> Path:
    contents = {
        "competition.toml": CONFIG.format(slug=slug, more=more).encode(),
        "description.md": "Predict $y$, mañana.\n".encode(),
        "data/train.csv": TRAIN,
        "data/test.csv": TEST,
        "private/solution.csv": solution(),
    }
    for name, content in (contents | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@dataclass
class Classroom:
    site: Site
    course: str
    instructor: Person
    student: Person

    @classmethod
    def on(cls, site):
        course = f"ml-{uuid4().hex[:6]}"
        emails = [f"{role}-{course}@example.org" for role in ("instructor", "student")]
        instructor, student = site.people(*emails, instructor=True)
        facts = {"slug": course, "name": "Machine Learning", "time_zone": "America/Santiago"}
        instructor.api.post("/courses", json=facts).raise_for_status()
        members = {"members": [{"email": student.email, "role": "student"}]}
        instructor.api.post(f"/courses/{course}/members", json=members).raise_for_status()
        return cls(site, course, instructor, student)

    def competition(self, *files, **settings):
        """`files` are more data, as (name, bytes)."""
        slug = f"houses-{uuid4().hex[:6]}"
        fields = {"slug": slug, "title": "Houses", "metric": "mae", "published": True}
        fields |= {"closes_at": "2099-05-17T23:59:00Z", **settings}
        tables = {"train": TRAIN, "test": TEST, "solution": solution()}
        parts = [(role, (f"{role}.csv", data)) for role, data in tables.items()]
        parts += [("files", file) for file in files]
        path = f"/courses/{self.course}/competitions"
        reply = self.instructor.api.post(path, data=fields, files=parts)
        assert reply.status_code == 201, reply.text
        return slug

    def submissions(self, slug):
        return self.student.api.get(f"/competitions/{slug}/submissions").json()["items"]


def empty_environment(folder: Path, python=sys.executable) -> Path:
    """Return its bin folder. It holds no package, and its `pip` is borrowed."""
    subprocess.run([python, "-m", "venv", "--without-pip", folder], check=True)
    pip = folder / "bin/pip"
    pip.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m pip --python "{folder}" "$@"\n')
    pip.chmod(0o755)
    return folder / "bin"


class FlakyNetwork:
    """A relay to a site. After a request that holds `trigger`, it passes `after` bytes and cuts."""

    def __init__(self, site, trigger: bytes, after=0, times=1):
        self.port, self.trigger, self.after, self.times = site.port, trigger, after, times
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.received = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self.listener.accept()
                far, allowance = socket.create_connection(("127.0.0.1", self.port)), []
                for pump in (self._up, self._down):
                    threading.Thread(target=pump, args=(near, far, allowance), daemon=True).start()

    def _up(self, near, far, allowance):
        with suppress(OSError), near, far:
            while data := near.recv(65536):
                if self.trigger in data and self.times:
                    self.times -= 1
                    allowance.append(self.after)
                far.sendall(data)

    def _down(self, near, far, allowance):
        with suppress(OSError):
            while data := far.recv(65536):
                if allowance:
                    data, allowance[0] = data[: allowance[0]], allowance[0] - len(data)
                self.received += len(data)
                near.sendall(data)
                if allowance and allowance[0] <= 0:
                    break
            near.shutdown(socket.SHUT_RDWR)
