"""What the settings work out from the environment and the data folder."""

import hashlib
import os
import secrets
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

SECRET_KEY_FILE = "secret-key"
ADDRESS_FILE = "address"


def data_folder(name: str) -> Path:
    folder = Path(name).expanduser().resolve()
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        (folder / "tmp").mkdir(exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} for data ({error.strerror}). Set REFEREE_DATA_DIR to a folder "
            "that this user may write to."
        ) from error
    return folder


def generated_secret(folder: Path) -> str:
    path = folder / SECRET_KEY_FILE
    if not path.exists():
        # Of processes that start together, one link succeeds, and none sees half a key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()


def last_address(folder: Path) -> str:
    """Where the site was last served, so that the links which commands print lead there."""
    path = folder / ADDRESS_FILE
    return (path.read_text() if path.exists() else "") or "http://127.0.0.1:8000"


def origin(url: str) -> str:
    """The address as a browser states it: in lower case, without a default port or a slash."""
    parts = urlsplit(url.strip().lower())
    default_port = {"http": ":80", "https": ":443"}.get(parts.scheme)
    if not default_port or not parts.hostname or parts.path.strip("/") or parts.query:
        raise ImproperlyConfigured(
            f"REFEREE_URL is {url!r}. Write it like https://referee.example.edu, with no path."
        )
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"


def static_fingerprint(apps: Iterable[str]) -> str:
    """Changes whenever a static file does. As a URL prefix, it keeps relative imports working."""
    digest = hashlib.sha256()
    # Looking for a dotted name would import its parent. None of those has static files.
    specs = [find_spec(app) for app in apps if "." not in app]
    for folder in [Path(str(spec.origin)).with_name("static") for spec in specs if spec]:
        for path in sorted(folder.rglob("*")):
            if path.is_file():
                digest.update(bytes(path.relative_to(folder)) + path.read_bytes())
    return digest.hexdigest()[:12]
