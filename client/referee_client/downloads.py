"""Fetching a file: streamed, resumed where it stopped, and checked before it takes its name."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

from referee_client.errors import Unreachable
from referee_client.multipart import CHUNK, chunks_of, sha256_of
from referee_client.progress import Bar
from referee_client.site import Dropped, Site, retrying
from referee_client.text import _


def inside(folder: Path, name: str) -> Path:
    """The place for a file that the site named."""
    path = PureWindowsPath(name)  # the stricter reading, on every system
    if path.anchor or not path.parts or ".." in path.parts or ":" in name:
        raise Unreachable(_("The site sent an unsafe file name: %(name)s") % {"name": name})
    return folder.joinpath(*path.parts)


def is_current(path: Path, file: Mapping[str, Any]) -> bool:
    return (
        path.is_file() and path.stat().st_size == file["size"] and sha256_of(path) == file["sha256"]
    )


def set_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.old-{n}{path.suffix}") for n in itertools.count(1))
    return path.rename(next(name for name in names if not name.exists()))


class Download:
    """`file` has the `size` and `sha256` to expect."""

    def __init__(
        self, site: Site, source: str, file: Mapping[str, Any], target: Path, quiet: bool
    ) -> None:
        self.site, self.source, self.target = site, source, target
        self.size, self.sha256 = file["size"], file["sha256"]
        # Named after the content, so that two versions of a file are never spliced.
        mark = hashlib.sha256(f"{target.name} {self.sha256}".encode()).hexdigest()[:16]
        self.part = target.with_name(f".{mark}.part")
        self.bar = Bar(target.name, self.size, quiet)
        self.digest, self.have = hashlib.sha256(), 0

    def fetch(self) -> Path:
        """Return the whole file, still under its temporary name."""
        self.part.parent.mkdir(parents=True, exist_ok=True)
        self.part.touch()
        for chunk in chunks_of(self.part):
            self.digest.update(chunk)
            self.have += len(chunk)
        try:
            while self.have < self.size:
                retrying(self._advance)
        finally:
            self.bar.wipe()
        if self.digest.hexdigest() != self.sha256:
            self.part.unlink()
            message = _("%(name)s arrived damaged, or has just changed on the site. Try again.")
            raise Unreachable(message % {"name": self.target.name})
        return self.part

    def _advance(self) -> None:
        """A try that gets further does not count as a failure."""
        before = self.have
        resume = {"Range": f"bytes={before}-", "If-Range": f'"{self.sha256}"'} if before else {}
        response = self.site.open("GET", self.source, headers=resume)
        if response.status != 206:
            self.digest, self.have = hashlib.sha256(), 0
        self.bar.start_at(self.have)
        with self.part.open("ab" if self.have else "wb") as part, suppress(Dropped):
            while chunk := self.site.read(response, CHUNK):
                part.write(chunk)
                self.digest.update(chunk)
                self.have += len(chunk)
                self.bar.add(len(chunk))
        if self.have < self.size:
            dropped = self.site.dropped()
            if self.have <= before:
                raise dropped
