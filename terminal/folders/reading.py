"""What a folder asks for. Only the form is checked here; the services check the meaning."""

import posixpath
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.core.files import File
from django.db import models
from django.utils.translation import gettext as _

from common import files
from competitions.models import CUSTOM, SETTINGS, Competition, DataFile
from competitions.rules.file_roles import role_by_name
from scoring.messages import Message, Refused
from scoring.solution.parameters import find_metrics
from scoring.tables.delimited import to_utf8
from terminal.folders.tables import CONFIG, Fault, Table, as_json, at, blaming, checked

DESCRIPTION, DATA, PRIVATE = "description.md", "data/", "private/"
LARGEST_TEXT = 2**20
KEYS = tuple(name for name in (*SETTINGS, "published") if name != "description")
ROLES = (DataFile.Role.TRAIN, DataFile.Role.TEST, DataFile.Role.SAMPLE)
CODE_LIMITS = ("seconds", "memory_mb", "daily_labs")
_OTHER_KEYS = ("slug", "course", "solution", "id_column")
_TABLES = ("metric", "data", "baselines", "code", "grading")
_KINDS = {
    models.BooleanField: bool,
    models.PositiveIntegerField: int,
    models.FloatField: float,
    models.DateTimeField: datetime,
}


@dataclass(frozen=True)
class Metric:
    name: str
    params: dict[str, Any]
    secondary: list[str]
    scorer: str | None
    higher_is_better: bool


@dataclass(frozen=True)
class Baseline:
    name: str
    file: str
    train_file: str | None
    complexity: float | None


@dataclass(frozen=True)
class Folder:
    """Files are given by their paths in the folder. What is None stays as it is on the site."""

    slug: str
    course: str
    settings: dict[str, Any]
    solution: str
    id_column: str | None
    metric: Metric
    data: dict[str, DataFile.Role]
    baselines: list[Baseline] | None
    code: dict[str, int]
    grading: dict[str, Any] | None
    sha256: Mapping[str, str]


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _text(file: "File[Any]", name: str) -> str:
    files.check_size(file, LARGEST_TEXT)
    try:
        text = to_utf8(file.read()).decode()
    except Refused:
        text = "\0"
    if "\0" in text:
        raise Fault(f"{name}: " + _("This is not plain text. Save it as UTF-8."))
    return with_plain_line_ends(text.lstrip("\ufeff"))


def _parsed(config: "File[Any]") -> dict[str, Any]:
    try:
        values: dict[str, Any] = as_json(tomllib.loads(_text(config, CONFIG)), "")
    except (ValueError, RecursionError) as error:
        cause = _("This is not valid TOML: %(cause)s") % {"cause": error}
        raise Fault(f"{CONFIG}: {cause}") from None
    return values


def read_folder(
    config: "File[Any]",
    description: "File[Any] | None",
    listing: Mapping[str, str],
    overrides: Mapping[str, str],
) -> Folder:
    """`listing` has the SHA-256 of each file in data/ and private/."""
    top = Table(_parsed(config) | dict(overrides), "", (*_OTHER_KEYS, *KEYS, *_TABLES))
    settings = {name: _setting(top, name) for name in KEYS if name in top.values}
    if description is not None:
        settings["description"] = _text(description, DESCRIPTION)
    code = Table(top.get("code", dict, {}), "code", CODE_LIMITS)
    return Folder(
        slug=top.need("slug", str),
        course=top.get("course", str, ""),
        settings=settings,
        solution=_private(top, "solution", listing),
        id_column=top.get("id_column", str),
        metric=_metric(top, listing),
        data=_data(top, listing),
        baselines=_baselines(top, listing),
        code={name: code.get(name, int) for name in code.values},
        grading=top.get("grading", dict),
        sha256=listing,
    )


def _setting(top: Table, name: str) -> Any:
    field = Competition._meta.get_field(name)
    if field.null and top.values[name] == "":  # TOML has no null
        return None
    return top.get(name, next((_KINDS[one] for one in _KINDS if isinstance(field, one)), str))


def _listed(table: Table, name: str, path: str, listing: Mapping[str, str]) -> str:
    if path not in listing:
        text = _("The folder has no file %(path)s.") % {"path": path}
        raise Fault(at(table.prefix + name, text))
    return path


def _path(table: Table, name: str) -> str:
    written = unicodedata.normalize("NFC", table.need(name, str))
    return posixpath.normpath(written.replace("\\", "/"))


def _private(table: Table, name: str, listing: Mapping[str, str]) -> str:
    path = _path(table, name)
    if not path.startswith(PRIVATE):
        text = _("Keep this file in private/. Students get what is in data/.")
        raise Fault(at(table.prefix + name, text))
    return _listed(table, name, path, listing)


def _metric(top: Table, listing: Mapping[str, str]) -> Metric:
    given = top.values.get("metric", {})
    known = ("name", "params", "secondary", "scorer", "higher_is_better")
    table = Table({"name": given} if isinstance(given, str) else given, "metric", known)
    name = table.need("name", str)
    secondary = [checked(one, str, "metric.secondary") for one in table.get("secondary", list, [])]
    for key, others in (("name", []), ("secondary", secondary)):
        with blaming(f"{CONFIG}: metric.{key}"):
            errors: list[Message] = []
            find_metrics(name, others, errors)
            if errors:
                raise Refused(*errors)
    params = table.get("params", dict, {})
    if name == CUSTOM:
        scorer = _private(table, "scorer", listing) if "scorer" in table.values else None
        return Metric(name, params, secondary, scorer, table.need("higher_is_better", bool))
    if idle := table.values.keys() & {"scorer", "higher_is_better"}:
        raise Fault(at(f"metric.{min(idle)}", _("Only the metric named “custom” takes this.")))
    return Metric(name, params, secondary, None, False)


def _data(top: Table, listing: Mapping[str, str]) -> dict[str, DataFile.Role]:
    table = Table(top.get("data", dict, {}), "data", ROLES)
    paths = [path for path in listing if path.startswith(DATA)]
    for path in paths:
        name = path.removeprefix(DATA)
        if "/" in name:
            raise Fault(f"{path}: " + _("data/ cannot hold folders. Zip this one."))
        if name != files.clean_name(name):
            raise Fault(f"{path}: " + _("Not every system can save this name. Rename the file."))
    roles: dict[str, DataFile.Role] = {}
    for role in ROLES:
        if table.get(role, str):
            path = _listed(table, role, DATA + _path(table, role).removeprefix(DATA), listing)
            if roles.setdefault(path, role) != role:
                raise Fault(at(f"data.{role}", _("This file already has another role.")))
    for role in (role for role in ROLES if role not in table.values):
        fitting = [p for p in paths if p not in roles and role_by_name(p[len(DATA) :]) == role]
        if len(fitting) > 1:
            text = _("Say which file this is: %(names)s.") % {"names": ", ".join(fitting)}
            raise Fault(at(f"data.{role}", text))
        roles |= dict.fromkeys(fitting, role)
    return {path: roles.get(path, DataFile.Role.OTHER) for path in paths}


def _baselines(top: Table, listing: Mapping[str, str]) -> list[Baseline] | None:
    if "baselines" not in top.values:
        return None
    found: dict[str, Baseline] = {}
    for index, given in enumerate(top.get("baselines", list)):
        table = Table(given, f"baselines[{index}]", ("name", "file", "train_file", "complexity"))
        name = " ".join(table.need("name", str).split())
        if name in found:
            raise Fault(at(f"{table.prefix}name", _("Another baseline has this name.")))
        found[name] = Baseline(
            name,
            _private(table, "file", listing),
            _private(table, "train_file", listing) if "train_file" in given else None,
            table.get("complexity", float),
        )
    return list(found.values())
