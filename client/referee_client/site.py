"""Requests to one site. No redirect is followed, so the token cannot reach another."""

from __future__ import annotations

import base64
import json
import os
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse, HTTPSConnection
from typing import Any, TypeVar
from urllib.parse import quote, unquote, urlencode, urlsplit

from referee_client import config
from referee_client.errors import (
    BadToken,
    NotAllowed,
    NotFound,
    OverLimit,
    RefereeError,
    Unreachable,
)
from referee_client.multipart import Form
from referee_client.text import _

T = TypeVar("T")
CONNECT_SECONDS = 10
SILENT_SECONDS = 60
PAUSES = (0, 0.5, 1, 2, 4)
_BY_STATUS = {403: NotAllowed, 404: NotFound, 429: OverLimit}


class Dropped(Unreachable):
    """Worth trying again at once."""


def route(*parts: object, **query: object) -> str:
    path = "".join(f"/{quote(str(part), safe='', errors='replace')}" for part in parts)
    return f"{path}?{urlencode(query, errors='replace')}" if query else path


def retrying(attempt: Callable[[], T]) -> T:
    """For requests that do no harm if they arrive twice, as all of the client's are."""
    for pause in PAUSES:
        with suppress(Dropped):
            return attempt()
        time.sleep(pause)
    return attempt()


class Site:
    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        self.url = config.site_url(url)
        self.token = (token or config.token_for(self.url) or "").strip().strip("\"'")
        if not self.token:
            raise BadToken(_("You are not logged in. Run: referee login %(url)s") % vars(self))
        if not (self.token.isascii() and self.token.isprintable()):
            raise self._bad_token()
        self.connection: HTTPConnection | None = None
        self.reached = False

    def __enter__(self) -> Site:
        return self

    def __exit__(self, *error: object) -> None:
        self.hang_up()

    def hang_up(self) -> None:
        if self.connection:
            self.connection.close()
        self.connection = None

    def get(self, path: str) -> Any:
        return self.call("GET", path)

    def pages(self, *parts: object, **query: object) -> Iterator[dict[str, Any]]:
        page, seen = 1, 0
        while True:
            reply = self.get(route(*parts, page=page, **query))
            yield from reply["items"]
            page, seen = page + 1, seen + len(reply["items"])
            if seen >= reply["count"] or not reply["items"]:
                return

    def call(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> Any:
        data = retrying(lambda: self.read(self.open(method, path, body, headers)))
        try:
            return json.loads(data)
        except ValueError:
            raise self._stranger() from None

    def open(
        self, method: str, path: str, body: object = None, headers: Mapping[str, str] | None = None
    ) -> HTTPResponse:
        """One try. `body` is a Form, or goes as JSON."""
        sent = {"Authorization": f"Bearer {self.token}", "User-Agent": "referee-client"}
        sent |= {"Accept-Language": _language(), **(headers or {})}
        content: Form | bytes | None = None
        if isinstance(body, Form):
            content, sent["Content-Length"] = body, str(body.size)
            sent["Content-Type"] = f"multipart/form-data; boundary={body.boundary}"
        elif body is not None:
            content, sent["Content-Type"] = json.dumps(body).encode(), "application/json"
        response = self._exchange(method, f"/api/v1{path}", content, sent)
        if response.status >= 300:
            refusal = self._refusal(response, self.read(response))
            self.hang_up()
            raise refusal
        return response

    def read(self, response: HTTPResponse, size: int | None = None) -> bytes:
        try:
            return response.read(size)
        except (OSError, HTTPException):
            raise self.dropped() from None

    def dropped(self) -> Dropped:
        self.hang_up()
        return Dropped(_("The connection to %(url)s was lost. Try again.") % vars(self))

    def _exchange(
        self, method: str, path: str, content: Form | bytes | None, headers: dict[str, str]
    ) -> HTTPResponse:
        connection = self._connected()
        socket = connection.sock
        try:
            socket.settimeout(SILENT_SECONDS)
            # A site that refuses an upload stops reading it, and its answer is waiting.
            with suppress(ConnectionError, ssl.SSLEOFError):
                connection.request(method, path, content, headers)
                if isinstance(content, Form):  # the site may have gigabytes to check
                    socket.settimeout(min(SILENT_SECONDS + content.size / 2**20, 3600))
            return connection.getresponse()
        except (OSError, HTTPException):
            raise self.dropped() from None
        finally:
            if isinstance(content, Form):
                content.bar.wipe()

    def _connected(self) -> HTTPConnection:
        if self.connection and self.connection.sock:
            return self.connection
        connection = _connection_to(self.url)
        try:
            connection.connect()
        except OSError as error:
            connection.close()
            reason = getattr(error, "verify_message", None) or error.strerror or error
            message = _("Cannot reach %(url)s (%(reason)s). Check the address and your network.")
            # A site that answered a moment ago is probably restarting.
            kind = Dropped if self.reached else Unreachable
            raise kind(message % {"url": self.url, "reason": reason}) from None
        self.connection, self.reached = connection, True
        return connection

    def _refusal(self, response: HTTPResponse, data: bytes) -> RefereeError:
        if response.status < 400:
            return Unreachable(
                _("%(url)s redirects to %(other)s. If that is your site, log in to it.")
                % {"url": self.url, "other": response.getheader("Location", "").split("/api/")[0]}
            )
        try:
            detail = str(json.loads(data)["detail"])
        except (ValueError, KeyError, TypeError):
            detail = ""
        if response.status >= 500:
            message = _("%(url)s is not working (HTTP %(status)d). Try again in a moment.")
            kind = Unreachable if response.status == 500 else Dropped
            return kind(detail or message % {"url": self.url, "status": response.status})
        if not detail and response.status == 413:
            return RefereeError(_("The upload is larger than the site's proxy allows."))
        if not detail:
            return self._stranger()
        if response.status == 401:
            return self._bad_token()
        return _BY_STATUS.get(response.status, RefereeError)(detail)

    def _stranger(self) -> Unreachable:
        return Unreachable(_("%(url)s does not answer as a Referee site does.") % vars(self))

    def _bad_token(self) -> BadToken:
        message = _("The token is wrong or revoked. Make one at %(url)s/account/ and log in again.")
        return BadToken(message % vars(self))


def _connection_to(url: str) -> HTTPConnection:
    """Only HTTPS goes through a proxy, which then cannot read the token."""
    site = urlsplit(url)
    if site.scheme == "http":
        return HTTPConnection(site.netloc, timeout=CONNECT_SECONDS)
    from urllib.request import getproxies, proxy_bypass  # slow to import

    address = getproxies().get("https")
    if not address or proxy_bypass(site.netloc):
        return HTTPSConnection(site.netloc, timeout=CONNECT_SECONDS)
    proxy = urlsplit(address if "://" in address else f"http://{address}")
    connection = HTTPSConnection(proxy.hostname or "", proxy.port or 80, timeout=CONNECT_SECONDS)
    login = base64.b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode())
    headers = {"Proxy-Authorization": f"Basic {login.decode()}"} if proxy.username else {}
    connection.set_tunnel(site.hostname or "", site.port or 443, headers)
    return connection


def _language() -> str:
    """The site words its messages in it."""
    names = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    code = next(filter(None, names), "")[:2]
    return code if code.isascii() and code.isalpha() else "en"
