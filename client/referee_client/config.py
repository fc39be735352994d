"""Which site to talk to, and its token. A saved token is only ever found under its own site."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from referee_client.errors import BadToken, UsageError
from referee_client.text import _

_PORTS = {"http": 80, "https": 443}
_THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")


def origin(address: str) -> str:
    """The site of any address as people paste it, in one spelling."""
    address = address.strip().strip("\"'")
    if "://" not in address:
        local = address.startswith(tuple(f"{name}:" for name in _THIS_MACHINE))
        address = f"{'http' if local else 'https'}://{address}"
    try:
        parts = urlsplit(address)
        usual, port = _PORTS[parts.scheme], parts.port
        host = (parts.hostname or "").encode("idna").decode()
    except (KeyError, ValueError):
        host = ""
    if not host or " " in host or not host.isprintable():
        raise UsageError(_("That is no site's address. One looks like https://referee.example.org"))
    host = f"[{host}]" if ":" in host else host
    return f"{parts.scheme}://{host}" + ("" if port in (None, usual) else f":{port}")


def folder() -> Path:
    base = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA")
    return Path(base or Path.home() / ".config", "referee")


def _saved() -> dict[str, Any]:
    path = folder() / "sites.json"
    try:
        saved = json.loads(path.read_bytes())
        return {"url": str(saved["url"]), "tokens": dict(saved["tokens"])}
    except FileNotFoundError:
        return {"url": "", "tokens": {}}
    except (ValueError, KeyError, TypeError):
        raise UsageError(_("%(path)s is damaged. Delete it and log in.") % {"path": path}) from None


def save(url: str, token: str | None) -> Path:
    """Make `url` the usual site, with this token or with none."""
    tokens = {site: secret for site, secret in _saved()["tokens"].items() if site != url}
    if token:
        tokens[url] = token
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = folder() / f"{os.urandom(8).hex()}.part"
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"url": url, "tokens": tokens}, file, indent=2)
    return draft.replace(folder() / "sites.json")


def site_url(given: str | None = None) -> str:
    if address := given or os.environ.get("REFEREE_URL") or _saved()["url"]:
        return origin(address)
    raise BadToken(_("You are not logged in. Run: referee login ADDRESS"))


def token_for(url: str) -> str | None:
    token, its_site = os.environ.get("REFEREE_TOKEN"), os.environ.get("REFEREE_URL")
    if token and (not its_site or origin(its_site) == url):
        return token
    saved: str | None = _saved()["tokens"].get(url)
    return saved
