"""A site whose competitions already hold a whole class's submissions, of 10,000 rows each."""

import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx
import numpy as np
import psutil
import pyarrow as pa
from pyarrow import csv

from tests.support.programs import wait_for
from tests.support.server import Person, Site
from tests.support.services import Postgres, Redis

ROWS, UPLOADS = 10_000, 20
STACKS = ("PostgreSQL and Redis", "Embedded")
TRUTH = np.random.default_rng(0).normal(100, 20, ROWS)
PRIVATE = np.arange(ROWS) % 2 == 1


def as_csv(**columns: Any) -> bytes:
    out = io.BytesIO()
    csv.write_csv(pa.table(columns), out, csv.WriteOptions(quoting_style="none"))
    return out.getvalue()


def guesses(seed: int) -> Any:
    rng = np.random.default_rng(seed + 1)
    return TRUTH + rng.normal(0, rng.uniform(4, 9), ROWS)


def predictions(seed: int) -> bytes:
    return as_csv(id=np.arange(ROWS), y=guesses(seed))


def solution(shift: float = 0) -> bytes:
    usage = np.where(PRIVATE, "Private", "Public")
    return as_csv(id=np.arange(ROWS), y=TRUTH + shift, Usage=usage)


@contextmanager
def running(stack: str) -> Iterator[Site]:
    """`serve` with its default settings, on a database that syncs to disk."""
    with ExitStack() as held:
        urls = {"DATABASE_URL": "", "REDIS_URL": ""}
        if stack != "Embedded":
            postgres, redis = held.enter_context(Postgres(True)), held.enter_context(Redis())
            urls = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        site = held.enter_context(Site(held.enter_context(tempfile.TemporaryDirectory()), **urls))
        site.serve()
        yield site


class Crowd:
    """A course and a competition, both named `slug`. The first `signed_in` teams have accounts."""

    def __init__(self, site: Site, teams: int, signed_in: int = 1, files: int = 300) -> None:
        self.site, self.slug = site, f"class-{teams}"
        self.api, self.page = f"/competitions/{self.slug}", f"/c/{self.slug}"
        [self.teacher] = site.people(f"teacher@{self.slug}.example", instructor=True, admin=True)
        self.students = site.people(*(f"s{n}@{self.slug}.example" for n in range(signed_in)))
        self.ask(
            "POST", "/courses", json={"slug": self.slug, "name": "Simulated", "time_zone": "UTC"}
        )
        members = [{"email": one.email} for one in self.students]
        self.ask("POST", f"/courses/{self.slug}/members", json={"members": members})
        self._publish()
        site.python(f"from benchmarks.filling import fill; fill({self.slug!r}, {teams}, {files})")
        self.settle()

    def _publish(self) -> None:
        x, y = np.random.default_rng(1).normal(100, 20, (2, 2 * ROWS))
        ids = np.arange(ROWS)
        tables = {
            "train": as_csv(id=ids + ROWS, x=x[ROWS:], y=y[ROWS:]),
            "test": as_csv(id=ids, x=x[:ROWS]),
            "solution": solution(),
        }
        closes_at = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        fields = {"slug": self.slug, "title": "Simulated", "metric": "rmse", "closes_at": closes_at}
        self.ask(
            "POST",
            f"/courses/{self.slug}/competitions",
            data=fields | {"daily_limit": 1000, "published": True},
            files={name: (f"{name}.csv", data) for name, data in tables.items()},
        )

    def ask(self, method: str, path: str, **request: Any) -> Any:
        reply = self.teacher.api.request(method, path, **request)
        assert reply.is_success, reply.text
        return reply.json()

    def settle(self) -> None:
        """Wait for the statistics, so that no worker is busy."""
        for board in ("public", "private"):
            path = f"{self.api}/analysis?board={board}"
            wait_for(lambda path=path: self.ask("GET", path)["status"] == "ready", 900, every=0.5)

    def browser(self, person: Person) -> httpx.Client:
        return self.site.client(cookies={"sessionid": person.session})

    def send(self, student: Person, data: bytes) -> int:
        reply = student.api.post(f"{self.api}/submissions", files={"file": ("mine.csv", data)})
        return int(reply.raise_for_status().json()["id"])


def memory(site: Site) -> Iterator[Any]:
    for process in site.family():
        with suppress(psutil.NoSuchProcess):
            yield process.memory_full_info()


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def median_ms(request: Callable[[], httpx.Response], repeats: int = 7) -> float:
    return statistics.median(
        milliseconds(lambda: request().raise_for_status()) for _ in range(repeats)
    )


def print_table(corner: str, columns: dict[str, dict[str, str]]) -> None:
    print(f"| {corner} | {' | '.join(columns)} |\n|---|" + "--:|" * len(columns))
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |", flush=True)
