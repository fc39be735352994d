"""A competition as a folder. The site reads competition.toml, so its rules live in one place."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from referee_client.downloads import Download, inside, is_current
from referee_client.errors import RefereeError, UsageError
from referee_client.multipart import Attachment, Form, sha256_of
from referee_client.site import Site, route
from referee_client.text import _

CONFIG, DESCRIPTION, DATA, PRIVATE = "competition.toml", "description.md", "data", "private"
_LITTER = re.compile(r"\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__pycache__", re.IGNORECASE)


def _prepare(folder: Path) -> None:
    """The guards come before anything secret does."""
    (folder / DATA).mkdir(parents=True, exist_ok=True)
    (folder / PRIVATE).mkdir(mode=0o700, exist_ok=True)
    note = _("This keeps the solution out of git. Empty it only if no student can read the repo.")
    guards = {
        folder / PRIVATE / ".gitignore": f"# {note}\n*\n",
        # Else git on Windows changes line ends, and each file looks new to the next push.
        folder / ".gitattributes": f"{DATA}/** -text\n{PRIVATE}/** -text\n",
    }
    for path, text in guards.items():
        if not path.exists():
            path.write_bytes(text.encode())


def init(folder: Path, slug: str | None, course: str | None) -> None:
    if (folder / CONFIG).exists():
        raise UsageError(_("%(path)s is already there.") % {"path": folder / CONFIG})
    title = folder.resolve().name
    letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode()
    values = {
        "slug": slug or "-".join(re.findall(r"\w+", letters.lower()))[:50],
        "course": course or "",
        "title": title,
    }
    quoted = {name: json.dumps(value, ensure_ascii=False) for name, value in values.items()}
    deadline = datetime.now().astimezone() + timedelta(weeks=2)
    template = Path(__file__).with_name(CONFIG).read_text(encoding="utf-8")
    _prepare(folder)
    (folder / CONFIG).write_bytes(template.format(day=f"{deadline:%Y-%m-%d}", **quoted).encode())
    (folder / DESCRIPTION).touch()


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if not _LITTER.fullmatch(path.name):
            yield from _walk(path) if path.is_dir() else [path]


class Push:
    """`options` are the fields that the site's plan and push both take."""

    def __init__(self, folder: Path, options: Mapping[str, str]) -> None:
        folder = folder.parent if folder.name == CONFIG else folder
        if not (folder / CONFIG).is_file():
            message = _("%(path)s has no competition.toml. Run: referee competitions init")
            raise UsageError(message % {"path": folder.absolute()})
        self.paths = {
            unicodedata.normalize("NFC", path.relative_to(folder).as_posix()): path
            for part in (DATA, PRIVATE)
            for path in _walk(folder / part)
        }
        listing = {name: sha256_of(path) for name, path in self.paths.items()}
        self.parts: list[tuple[str, str | Attachment]] = [*options.items()]
        self.parts.append(("listing", json.dumps(listing)))
        for field, name in (("config", CONFIG), ("description", DESCRIPTION)):
            if (folder / name).exists():
                self.parts.append((field, Attachment(name, (folder / name).read_bytes())))

    def plan(self, site: Site) -> dict[str, Any]:
        plan: dict[str, Any] = site.call("POST", "/folders/plan", Form(self.parts))
        return plan

    def apply(
        self, site: Site, needed: Sequence[str], confirmed: bool, quiet: bool
    ) -> dict[str, Any]:
        parts = [*self.parts, ("confirmed", json.dumps(confirmed))]
        for name in needed:
            path = self.paths[name]
            parts += [("paths", name), ("files", Attachment(path.name, path))]
        outcome: dict[str, Any] = site.call("POST", "/folders/push", Form(parts, quiet))
        return outcome


def pull(site: Site, slug: str, folder: Path, force: bool, quiet: bool) -> list[Path]:
    """Return the files written. None takes its place until all have arrived."""
    remote = site.get(route("competitions", slug, "folder"))
    texts = {folder / CONFIG: remote["config"], folder / DESCRIPTION: remote["description"]}
    texts = {path: text for path, text in texts.items() if _text_of(path) != text.encode()}
    files = {inside(folder, file["path"]): file for file in remote["files"]}
    # The next push would publish these.
    extra = [path for path in _walk(folder / DATA) if path not in files]
    files = {path: file for path, file in files.items() if not is_current(path, file)}
    if not force and (lost := [path for path in (*texts, *files, *extra) if path.exists()]):
        message = _("These differ from the site: %(names)s. Add --force to replace or remove them.")
        raise RefereeError(message % {"names": ", ".join(map(str, lost))})
    _prepare(folder)
    arrived = {}
    for path, file in files.items():
        source = route("competitions", slug, "folder", "file", path=file["path"])
        arrived[path] = Download(site, source, file, path, quiet).fetch()
    for path in extra:
        path.unlink()
    for path, whole in arrived.items():
        whole.replace(path)
    for path, text in texts.items():
        path.write_bytes(text.encode())
    return [*texts, *files]


def _text_of(path: Path) -> bytes | None:
    return path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None
