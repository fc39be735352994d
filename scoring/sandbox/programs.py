"""Reads an uploaded script, notebook or zip into files to lay out and one to start."""

import json
import re
import stat
import zipfile
from dataclasses import dataclass
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Any

import charset_normalizer

from scoring.messages import Message, Refused
from scoring.sandbox.config import MB
from scoring.tables import listing
from scoring.tables.packing import ZIP, open_zip, refusing_damage

SUFFIXES = (".py", ".ipynb", ".r", ".rmd", ".qmd")
ENTRY_NAMES = ("main", "run", "submission")
MOST_SOURCE_MB = 50  # a notebook carries its figures
MOST_UNPACKED_MB = 200
MOST_FILES = 1000
MOST_CELLS = 2000
CELLS = ".cells"
CLUTTER = re.compile(r"__MACOSX|__pycache__|\.(cells|git|venv|ipynb_checkpoints|Rproj\.user)")
SESSION_FILES = (".RData", ".Rprofile", ".Renviron", ".Rhistory", ".DS_Store")
CHUNK = re.compile(r"^[ \t]*```+ *\{(r|python)\b([^\n]*)\}[ \t]*\n(.*?)^[ \t]*```", re.M | re.S)
NOT_EVALUATED = re.compile(r"\beval *= *F(ALSE)?\b|^#\| *eval: *false", re.M)


class Language(StrEnum):
    PYTHON = "python"
    R = "r"


@dataclass(frozen=True)
class Program:
    language: Language
    files: dict[str, bytes]
    entry: str  # the script or the notebook
    cells: tuple[str, ...] = ()  # for a notebook, the files that hold its cells, in order


def read_program(name: str, data: bytes) -> Program:
    """Raises Refused for what could never run. Nothing is executed or written."""
    if data.startswith(ZIP):
        files = _unzip(data)
        return _program(_entry(files), files)
    # A browser saves `model.py` as `model.py.txt`, and its second copy as `model.py (1)`.
    suffix = PurePosixPath(re.sub(r"( \(\d+\))?(\.txt|\.json)?$", "", name.lower())).suffix
    if re.match(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)', data):
        suffix = ".ipynb"
    if suffix not in SUFFIXES:
        raise Refused(
            Message(
                "%(name)s is not a program. Send a Python script (.py), a notebook (.ipynb), an R "
                "script (.R) or a zip that holds one.",
                {"name": listing([name])},
            )
        )
    # Under its own name, a script called xgboost.py would import itself.
    entry = "main" + (".R" if suffix == ".r" else suffix)
    return _program(entry, {entry: data})


def _program(entry: str, files: dict[str, bytes]) -> Program:
    suffix = PurePosixPath(entry).suffix.lower()
    source = _text(entry, files[entry])
    if suffix in (".py", ".r"):
        language = Language.PYTHON if suffix == ".py" else Language.R
        sources = {
            name: _script(name, content)
            for name, content in files.items()
            if name.lower().endswith(suffix)
        }
        return Program(language, files | sources, entry)
    language, cells = _notebook(source) if suffix == ".ipynb" else _markdown(source)
    if len(cells) > MOST_CELLS:
        raise Refused(
            Message("The notebook has more than %(limit)s cells of code.", {"limit": MOST_CELLS})
        )
    laid = {
        f"{CELLS}/cell {number}": cell.encode(errors="replace")
        for number, cell in enumerate(cells, 1)
        if cell.strip()
    }
    if not laid:
        raise Refused(Message("The notebook has no cells of code. Save it, and send it again."))
    helpers = {name: content for name, content in files.items() if name != entry}
    return Program(language, helpers | laid, entry, tuple(laid))


def _text(name: str, data: bytes) -> str:
    if len(data) > MOST_SOURCE_MB * MB:
        raise Refused(
            Message(
                "%(name)s is larger than %(size)s MB. If it is a notebook, clear its outputs.",
                {"name": listing([name]), "size": MOST_SOURCE_MB},
            )
        )
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match) or not str(match).strip():
        raise Refused(
            Message(
                "%(name)s is empty, or is not text. Save it again, and send the new file.",
                {"name": listing([name])},
            )
        )
    return re.sub(r"\r\n?", "\n", str(match))


def _script(name: str, data: bytes) -> bytes:
    """As UTF-8 with line feeds, which a line that declares another encoding would now belie."""
    if not data.strip():
        return data  # such as __init__.py
    declaration = r"\A((?:.*\n)??[ \t]*#.*?coding[:=][ \t]*)[-\w.]+"
    return re.sub(declaration, r"\1utf-8", _text(name, data)).encode()


def _notebook(source: str) -> tuple[Language, list[str]]:
    try:
        notebook: Any = json.loads(source)
        metadata = notebook.get("metadata", {})
        kernel = metadata.get("kernelspec", {})
        named = kernel.get("language") or metadata.get("language_info", {}).get("name")
        language = (named or ("r" if kernel.get("name") == "ir" else "python")).lower()
        cells = [
            re.sub(r"\r\n?", "\n", "".join(cell["source"]))
            for cell in notebook["cells"]
            if cell["cell_type"] == "code"
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Refused(
            Message("The notebook is damaged or cut short. Download it again as .ipynb.")
        ) from error
    if language.rstrip("3") not in tuple(Language):
        raise Refused(
            Message(
                "The notebook is written in %(language)s. Only Python and R can run here.",
                {"language": listing([language])},
            )
        )
    return Language(language.rstrip("3")), cells


def _markdown(source: str) -> tuple[Language, list[str]]:
    """R Markdown and Quarto."""
    chunks = [
        chunk for chunk in CHUNK.findall(source) if not NOT_EVALUATED.search("\n".join(chunk[1:]))
    ]
    languages = {language for language, _, _ in chunks} or {"r"}
    if len(languages) > 1:
        raise Refused(Message("The document mixes R and Python. Write it in one of them."))
    return Language(languages.pop()), [code for _, _, code in chunks]


def _unzip(data: bytes) -> dict[str, bytes]:
    with refusing_damage():
        archive = open_zip(data)
        entries = {
            path: entry
            for entry in archive.infolist()
            if not entry.filename.endswith(("/", "\\")) and not _is_clutter(path := _path(entry))
        }
        size = sum(entry.file_size for entry in entries.values())
        if len(entries) > MOST_FILES or size > MOST_UNPACKED_MB * MB:
            raise Refused(
                Message(
                    "The zip may hold %(files)s files and %(size)s MB once unpacked. Leave out "
                    "data and installed packages.",
                    {"files": MOST_FILES, "size": MOST_UNPACKED_MB},
                )
            )
        files = {path: archive.open(entry).read(entry.file_size) for path, entry in entries.items()}
    if clash := sorted({folder for path in files for folder in path.parents} & set(files)):
        raise _bad_name(str(clash[0]))
    # People zip the folder rather than what is in it.
    while len({path.parts[0] for path in files}) == 1 and len(next(iter(files)).parts) > 1:
        files = {PurePosixPath(*path.parts[1:]): content for path, content in files.items()}
    return {str(path): content for path, content in files.items()}


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    path = PurePosixPath(entry.filename.replace("\\", "/"))
    too_long = len(str(path).encode()) > 1000 or any(len(p.encode()) > 255 for p in path.parts)
    if path.is_absolute() or ".." in path.parts or not path.parts or too_long:
        raise _bad_name(entry.filename)
    if stat.S_ISLNK(entry.external_attr >> 16) and not _is_clutter(path):
        raise _bad_name(entry.filename)
    return path


def _is_clutter(path: PurePosixPath) -> bool:
    return (
        any(map(CLUTTER.fullmatch, path.parts))
        or path.name in SESSION_FILES
        or path.name.startswith("._")
    )


def _bad_name(name: str) -> Refused:
    return Refused(
        Message(
            "The zip holds %(name)s, which is a link or is not a plain path inside the zip. Zip "
            "the folder again, with plain files only.",
            {"name": listing([name])},
        )
    )


def _entry(files: dict[str, bytes]) -> str:
    """Nearest the top: the file called main, or else the only program."""
    paths = [path for path in map(PurePosixPath, files) if path.suffix.lower() in SUFFIXES]
    if not paths:
        raise Refused(
            Message("The zip holds no program. Add main.py, main.ipynb or main.R at its top.")
        )
    for stem in ENTRY_NAMES:
        if named := [path for path in paths if path.stem.lower() == stem]:
            paths = named
            break
    top = min(len(path.parts) for path in paths)
    paths = [path for path in paths if len(path.parts) == top]
    notebooks = [path for path in paths if path.suffix.lower() == ".ipynb"]
    if len(notebooks) == 1 and len({path.stem for path in paths}) == len(paths):
        paths = notebooks  # scripts beside one notebook are its helpers
    if len(paths) > 1:
        raise Refused(
            Message(
                "The zip holds several programs (%(names)s), so it is not clear which to start. "
                "Call one of them, and only one, main.py, main.ipynb or main.R.",
                {"names": listing(sorted(map(str, paths)))},
            )
        )
    return str(paths[0])
