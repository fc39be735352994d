"""The client as a wheel, so that students install it from their own site and need no index."""

import base64
import hashlib
import io
import tomllib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGE = "referee_client"
_HERE = Path(__file__).resolve().parent
# The server's wheel holds the client's source inside this package, a checkout at its root.
SOURCE = _HERE / "client" if (_HERE / "client").is_dir() else _HERE.parent / "client"


class Wheel(NamedTuple):
    name: str
    content: bytes


def _metadata(project: dict[str, Any]) -> dict[str, str]:
    return {
        "METADATA": (
            "Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nSummary: {description}\n"
            "License: {license}\nRequires-Python: {requires-python}\n"
        ).format_map(project),
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": "[console_scripts]\n"
        + "".join(f"{name} = {target}\n" for name, target in project["scripts"].items()),
    }


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


@cache
def client_wheel() -> Wheel:
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]
    stem = f"{PACKAGE}-{project['version']}"
    members = {
        path.relative_to(SOURCE).as_posix(): path.read_bytes()
        for path in sorted((SOURCE / PACKAGE).rglob("*"))
        if path.is_file() and path.suffix in (".py", ".typed", ".toml", ".mo")
    }
    for name, text in _metadata(project).items():
        members[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    members[record] = "".join([*map(_record, members, members.values()), f"{record},,\n"]).encode()
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for name, data in members.items():
            # With no date, every process of a site makes the same bytes.
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return Wheel(f"{stem}-py3-none-any.whl", content.getvalue())
