"""Many threads for slow transfers, and few database connections for pages.

A request borrows one of a few lasting connections while it computes, and hands it back while its
body arrives and its reply leaves. So a class that downloads data over a poor network neither holds
up pages nor uses up the database's connections.
"""

from collections.abc import Iterable
from contextlib import suppress
from queue import LifoQueue
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.core.exceptions import BadRequest
from django.core.signals import request_finished
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper

CONNECTIONS = 12
STALLED_SECONDS = 300
DISCARDED_BYTES = 16 * 2**20


class Turn:
    """One request's hold on a connection."""

    def __init__(self, idle: LifoQueue[BaseDatabaseWrapper]) -> None:
        self.idle = idle
        self.held: BaseDatabaseWrapper | None = None

    def take(self) -> None:
        if self.held is None:
            self.held = connections[DEFAULT_DB_ALIAS] = self.idle.get()

    def give_back(self) -> None:
        if self.held is not None:
            del connections[DEFAULT_DB_ALIAS]
            self.idle.put(self.held)
            self.held = None


class Body:
    """A request's body, read out of turn."""

    def __init__(self, stream: Any, length: int, turn: Turn) -> None:
        self.stream, self.left, self.turn = stream, length, turn

    def read(self, size: int) -> bytes:
        return self._receive(self.stream.read, size)

    def readline(self, size: int) -> bytes:
        return self._receive(self.stream.readline, size)

    def discard(self) -> None:
        """Closing on an unread body resets the connection, which can lose the reply to it."""
        with suppress(OSError):
            while 0 < self.left <= DISCARDED_BYTES and (data := self.stream.read(2**16)):
                self.left -= len(data)

    def _receive(self, read: Any, size: int) -> bytes:
        if self.turn.held and not self.turn.held.in_atomic_block:
            self.turn.give_back()
        try:
            data: bytes = read(size)
        except OSError:
            data = b""
        self.left -= len(data)
        if not self.left or not data:
            self.turn.take()
        if size and self.left and not data:
            raise BadRequest("The upload was cut short")
        return data


def _close_spare(**signal: Any) -> None:
    """A reply that reads rows while it streams has opened a connection of its own."""
    connections.close_all()


def taking_turns(application: WSGIApplication) -> WSGIApplication:
    idle: LifoQueue[BaseDatabaseWrapper] = LifoQueue()
    for _ in range(CONNECTIONS):
        connection = connections.create_connection(DEFAULT_DB_ALIAS)  # connects on first use
        connection.inc_thread_sharing()
        idle.put(connection)
    request_finished.connect(_close_spare)

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ["gunicorn.socket"].settimeout(STALLED_SECONDS)
        turn = Turn(idle)
        body = Body(environ["wsgi.input"], int(environ.get("CONTENT_LENGTH") or 0), turn)
        if body.left:
            environ["wsgi.input"] = body
        turn.take()
        try:
            return application(environ, start_response)
        finally:
            turn.give_back()
            body.discard()

    return serve
