"""From a file's name and bytes to what the reader shows."""

import re
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from zipfile import ZipFile, ZipInfo

from review.reading import blocks
from review.reading.blocks import Block
from review.reading.notebooks import MOST_COLOURED, MOST_TEXT, read_notebook
from review.rules import MOST_BYTES
from scoring.messages import Message, Refused
from scoring.tables.delimited import to_utf8
from scoring.tables.packing import is_clutter, open_zip, refusing_damage

LANGUAGES = {
    ".py": "python",
    ".r": "r",
    ".jl": "julia",
    ".m": "matlab",
    ".sh": "bash",
    ".sql": "sql",
    ".tex": "tex",
    ".toml": "toml",
    ".yml": "yaml",
    ".yaml": "yaml",
}
MARKDOWN = (".md", ".markdown", ".rmd", ".qmd")
BITMAPS = {b"\x89PNG": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
# What a zip opens on, in order of preference.
OPENING = (".pdf", ".md", ".ipynb", ".rmd", ".qmd", ".html", ".py", ".r")
MOST_SHOWN_BYTES = 10 * 2**20
NOT_SHOWN = Message("This kind of file cannot be shown here. Download it to open it.")
TOO_LARGE = Message("This file is too large to show here. Download it to open it.")
TOO_LONG = Message("This is too long to show whole. Download it to read the rest.")


@dataclass(frozen=True)
class Document:
    blocks: list[Block] = field(default_factory=list)
    pdf: bool = False  # the browser draws it, from `pdf_bytes`
    notice: Message | None = None
    members: list[str] = field(default_factory=list)  # of a zip
    member: str = ""


def _suffix(name: str) -> str:
    # A browser saves `model.py` as `model.py.txt`, and its second copy as `model.py (1)`.
    plain = re.sub(r"( \(\d+\))?(\.txt|\.json)?$", "", name.lower())
    return PurePosixPath(plain).suffix


def check_readable(name: str, data: bytes) -> None:
    """Refuse now what staff would otherwise find broken after the deadline."""
    try:
        if not data:
            raise Refused(Message("The file is empty. Save it again, and send the new file."))
        if _suffix(name) == ".zip":
            with refusing_damage():
                open_zip(data)
        elif _suffix(name) == ".ipynb":
            read_notebook(_text(data))
        elif _suffix(name) == ".pdf" and not (_is_pdf(data) and b"%%EOF" in data):
            raise Refused(Message("The file is not a PDF, or is cut short. Export it again."))
    except Refused as refusal:
        named = Message("%(name)s: %(cause)s", {"name": name, "cause": refusal.messages[0]})
        raise Refused(named) from None


def open_document(name: str, data: bytes, member: str = "") -> Document:
    if _suffix(name) != ".zip":
        return _document(name, data)
    members: dict[str, ZipInfo] = {}
    try:
        with refusing_damage():
            archive = open_zip(data)
            members = _members(archive)
            if not members:
                raise Refused(Message("The zip holds no files."))
            member = member if member in members else min(members, key=_preference)
            document = _document(member, _unpacked(archive, members[member]))
    except Refused as refusal:
        document = Document(notice=refusal.messages[0])
    return replace(document, members=list(members), member=member)


def pdf_bytes(data: bytes, member: str) -> bytes | None:
    """The attachment itself, or a file in it."""
    if member:
        with refusing_damage():
            archive = open_zip(data)
            entry = _members(archive).get(member)
            data = _unpacked(archive, entry) if entry else b""
    return data if _is_pdf(data) else None


def _members(archive: ZipFile) -> dict[str, ZipInfo]:
    paths = {entry.filename.replace("\\", "/"): entry for entry in archive.infolist()}
    return {
        path: paths[path]
        for path in sorted(paths)
        if path and not path.endswith("/") and not is_clutter(PurePosixPath(path))
    }


def _preference(path: str) -> tuple[int, int]:
    return path.count("/"), [*OPENING, _suffix(path)].index(_suffix(path))


def _unpacked(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.file_size > MOST_BYTES:
        raise Refused(TOO_LARGE)
    return archive.open(entry).read(entry.file_size)


def _is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def _text(data: bytes) -> str:
    try:
        text = to_utf8(data).decode().removeprefix("\ufeff")
    except Refused:
        raise Refused(NOT_SHOWN) from None
    if "\0" in text:
        raise Refused(NOT_SHOWN)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _document(name: str, data: bytes) -> Document:
    suffix = _suffix(name)
    if _is_pdf(data):
        return Document(pdf=True)
    for start, media_type in BITMAPS.items():
        if data.startswith(start) and len(data) <= MOST_SHOWN_BYTES:
            return Document([blocks.image(media_type, data)])
    try:
        if suffix == ".ipynb":
            found, cut = read_notebook(_text(data))
        elif len(data) > MOST_SHOWN_BYTES:
            raise Refused(TOO_LARGE)
        elif suffix in (".html", ".htm"):  # long, when it carries its figures
            found, cut = [blocks.html(_text(data))], False
        else:
            text = _text(data)
            found, cut = [_plain(suffix, text[:MOST_TEXT])], len(text) > MOST_TEXT
    except Refused as refusal:
        return Document(notice=refusal.messages[0])
    return Document(found, notice=TOO_LONG if cut else None)


def _plain(suffix: str, text: str) -> Block:
    if suffix in MARKDOWN:
        return blocks.markdown(text)
    return blocks.code(text, LANGUAGES.get(suffix) if len(text) <= MOST_COLOURED else None)
