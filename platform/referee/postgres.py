"""Times from PostgreSQL. Django reads them in Python, which is much of the cost of a long list."""

from datetime import UTC, datetime
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from psycopg.abc import Buffer
from psycopg.adapt import Loader


class TimeLoader(Loader):
    timezone = UTC  # Django keeps a loader whose zone is the connection's

    def load(self, data: Buffer) -> datetime:
        return datetime.fromisoformat(str(data, "ascii"))


def read_times_quickly(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    connection.connection.adapters.register_loader("timestamptz", TimeLoader)
