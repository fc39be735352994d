"""The embedded broker: a kombu transport on one SQLite table.

kombu's own SQLAlchemy transport costs every process an ORM, locks the file to poll it, and keeps
delivered messages for ever.
"""

import json
import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import virtual

_SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY AUTOINCREMENT, queue TEXT, body TEXT);
CREATE INDEX IF NOT EXISTS in_line ON message (queue, id);
"""


def connect(path: str) -> sqlite3.Connection:
    # kombu's pool lends a channel to one thread at a time.
    database = sqlite3.connect(path, timeout=2, isolation_level=None, check_same_thread=False)
    database.executescript(_SCHEMA)
    return database


class Channel(virtual.Channel):
    @cached_property
    def database(self) -> sqlite3.Connection:
        return connect(self.connection.client.transport_options["path"])

    def _put(self, queue: str, message: dict[str, Any], **options: Any) -> None:
        self.database.execute(
            "INSERT INTO message (queue, body) VALUES (?, ?)", (queue, json.dumps(message))
        )

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        first = "SELECT id, body FROM message WHERE queue = ? ORDER BY id LIMIT 1"
        # Looking takes no lock. Of two workers that see a message, one deletes it.
        while row := self.database.execute(first, (queue,)).fetchone():
            if self.database.execute("DELETE FROM message WHERE id = ?", (row[0],)).rowcount:
                return json.loads(row[1])
        raise Empty

    def _size(self, queue: str) -> int:
        count = "SELECT count(*) FROM message WHERE queue = ?"
        return int(self.database.execute(count, (queue,)).fetchone()[0])

    def _purge(self, queue: str) -> int:
        return self.database.execute("DELETE FROM message WHERE queue = ?", (queue,)).rowcount

    def close(self) -> None:
        super().close()
        if database := self.__dict__.pop("database", None):
            database.close()


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "sqlite"
    default_connection_params: dict[str, str] = {}
    polling_interval = 0.025
    connection_errors = (*virtual.Transport.connection_errors, sqlite3.OperationalError)
