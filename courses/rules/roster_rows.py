"""A roster, from a file or pasted, as rows that know their line."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError

from accounts.services.users import clean_email
from courses.rules.roster_columns import ALL_HEADINGS, find_columns, fold, is_canvas
from scoring.messages import Message, Refused

if TYPE_CHECKING:
    from scoring.tables import Table

MAX_BYTES = 20 * 2**20
MAX_ROWS = 10_000
ERRORS_SHOWN = 10
LONGEST = {
    "name": 200, "lms_name": 200, "section": 200, "student_id": 64, "lms_id": 64, "lms_login": 254,
}  # fmt: skip

_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_PLACEHOLDERS = {"-", "–", "NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null"}
_NO_GROUP = {"nogroups", "nohaygrupos", "singrupos"}
_STUDENT_ROLES = ("student", "estudiante", "alumn", "learner")
_STAFF_ROLES = ("teach", "instructor", "profesor", "docente", "ayudante", "manager", "gestor")
# A quoted name may hold separators: "Surname, Given" <address>.
_ENTRY = re.compile(r'"?([^"<>@;]{0,200})"? ?<([^<>]{1,300})>|([^\s,;]+)')


@dataclass(frozen=True)
class Row:
    line: int
    values: dict[str, str]  # by field of Enrolment; what the roster does not say is absent

    @property
    def summary(self) -> list[str]:
        get = self.values.get
        contact = get("email") or get("lms_login", "")
        return [get("name", ""), contact, get("student_id", ""), get("section", "")]


@dataclass(frozen=True)
class Roster:
    rows: list[Row]
    notices: list[Message] = field(default_factory=list)


def refuse(errors: list[Message]) -> None:
    if (more := len(errors) - ERRORS_SHOWN) > 0:
        errors = [
            *errors[:ERRORS_SHOWN],
            Message("More rows with errors: %(count)s.", {"count": more}),
        ]
    if errors:
        raise Refused(*errors)


def read_pasted(text: str) -> Roster:
    """Addresses as mail programs list them, or cells copied from a spreadsheet."""
    first = next((line for line in text.splitlines() if line.strip()), "")
    cells = re.split(r"[\t,;]", first.strip())
    headed = "@" not in first and any(find_columns([cell]) for cell in cells)
    if headed or ("\t" in first.strip() and not all("@" in cell for cell in cells)):
        return read_file(text.encode())
    return read_addresses(text)


def read_addresses(text: str) -> Roster:
    lines = enumerate(text.splitlines(), 1)
    return _checked([(n, entry) for n, line in lines for entry in _entries(line)], [])


def _entries(line: str) -> Iterator[dict[str, str]]:
    for name, bracketed, bare in _ENTRY.findall(_tidy(line)):
        yield {"full_name": name.strip(" ,"), "email": bracketed or bare}


def read_file(data: bytes) -> Roster:
    from scoring.tables import Limits, read_table  # PyArrow is slow to load

    limits = Limits(max_bytes=MAX_BYTES, max_unpacked_bytes=5 * MAX_BYTES, max_rows=MAX_ROWS + 3)
    table = read_table(data, limits, ALL_HEADINGS)
    if any("@" in cell for cell in table.header) and not find_columns(table.header):
        return _read_headless(table.without_header())
    columns = _columns_of(table)
    cells = {name: table.text(position).to_pylist() for name, position in columns.items()}
    rows = [
        (table.line(i), {name: column[i] for name, column in cells.items()})
        for i in range(table.n_rows)
    ]
    used = ", ".join(table.header[position] for position in sorted(columns.values()))
    notices = [*table.notices, Message("Columns read: %(names)s.", {"names": used})]
    if is_canvas(table.header):
        rows = [(line, _from_canvas(row)) for line, row in rows if _is_canvas_student(row)]
    if staff := [line for line, row in rows if _is_staff(row.get("role", ""))]:
        notices.append(
            Message(
                "Rows of staff were left out (lines %(lines)s). Add staff on the People page.",
                {"lines": ", ".join(map(str, staff[:20]))},
            )
        )
    return _checked([row for row in rows if not _is_staff(row[1].get("role", ""))], notices)


def _address_columns(table: "Table") -> list[int]:
    """Those in which most cells hold an address."""
    columns = (table.text(position).to_pylist() for position in range(len(table.header)))
    return [i for i, cells in enumerate(columns) if 2 * sum("@" in c for c in cells) > len(cells)]


def _columns_of(table: "Table") -> dict[str, int]:
    columns = find_columns(table.header)
    if "email" not in columns:
        found = [i for i in _address_columns(table) if i not in columns.values()]
        if len(found) > 1:
            raise Refused(
                Message("Several columns hold addresses. Put the heading Email on the right one.")
            )
        if found:
            columns["email"] = found[0]
    if not columns.keys() - {"section", "role"}:
        raise Refused(
            Message(
                "No column of this file is a name, an email or an id. Its first row should hold "
                "headings such as Name, Email, Student ID and Section."
            )
        )
    return columns


def _read_headless(table: "Table") -> Roster:
    columns = [table.text(position).to_pylist() for position in range(len(table.header))]
    if len(columns) > 1 and (table.n_rows > 1 or len(_address_columns(table)) < len(columns)):
        raise Refused(
            Message(
                "This table has no headings. Add a first row that names its columns, such as "
                "Name, Email, Student ID and Section."
            )
        )
    rows = [
        (table.line(i), entry)
        for column in columns
        for i, cell in enumerate(column)
        for entry in _entries(cell)
    ]
    return _checked(rows, table.notices)


def _is_canvas_student(row: Mapping[str, str]) -> bool:
    """Neither the rows about assignments under the header, nor the test student at the end."""
    if not (row["lms_id"] or row["lms_login"] or row.get("student_id")):
        return False
    name = fold(row.get("full_name") or row.get("last_name", "") + row.get("first_name", ""))
    test = name in ("studenttest", "teststudent") or re.fullmatch("[0-9a-f]{40}", row["lms_login"])
    return bool(row.get("student_id")) or not test


def _from_canvas(row: dict[str, str]) -> dict[str, str]:
    written = row.get("full_name") or f"{row.get('last_name', '')}, {row.get('first_name', '')}"
    last, _, first = written.partition(",")
    return row | {
        "lms_name": written.strip(" ,"),
        "full_name": "",
        "first_name": first,
        "last_name": last,
    }


def _is_staff(role: str) -> bool:
    key = fold(role)
    staff = key == "ta" or any(word in key for word in _STAFF_ROLES)
    return staff and not any(word in key for word in _STUDENT_ROLES)


def _checked(rows: list[tuple[int, dict[str, str]]], notices: list[Message]) -> Roster:
    if len(rows) > MAX_ROWS:
        raise Refused(Message("A roster can have %(limit)s people at most.", {"limit": MAX_ROWS}))
    good, errors = [], []
    for line, cells in rows:
        try:
            good.append(Row(line, _values(line, cells)))
        except Refused as error:
            errors += error.messages
    refuse(errors)
    if not good:
        raise Refused(Message("The roster lists nobody. Check that it is the right one."))
    return Roster(good, notices)


def _tidy(cell: str) -> str:
    visible = re.sub("[\u200b\u200e\u200f\ufeff\x00]", "", cell)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def _values(line: int, cells: Mapping[str, str]) -> dict[str, str]:
    row = {name: _tidy(cell) for name, cell in cells.items()}
    surnames = [row.get("last_name"), row.get("second_last_name")]
    parts = [row.get("first_name") or row.get("full_name"), *surnames]
    whole = row.get("full_name", "")
    complete = whole and (row.get("first_name") or all(s in whole for s in surnames if s))
    row["name"] = whole if complete else " ".join(filter(None, parts))
    values = {
        name: row[name]
        for name in (*LONGEST, "email")
        if row.get(name, "") not in {"", *_PLACEHOLDERS}
    }
    if not values.keys() - {"section"}:
        raise Refused(Message("Line %(line)s has no name, email or id.", {"line": line}))
    if "section" in row and (fold(row["section"]) in _NO_GROUP or "section" not in values):
        values["section"] = ""
    for name in values.keys() & {"student_id", "lms_id"}:
        values[name] = _identifier(line, values[name])
    if "email" in values:
        values["email"] = _email(line, values["email"])
    for name, most in LONGEST.items():
        if len(values.get(name, "")) > most:
            raise Refused(
                Message(
                    "Line %(line)s: “%(text)s…” is longer than %(limit)s characters.",
                    {"line": line, "text": values[name][:30], "limit": most},
                )
            )
    return values


def _identifier(line: int, text: str) -> str:
    if _ROUNDED.fullmatch(text):
        raise Refused(
            Message(
                "Line %(line)s: a spreadsheet has rounded the id to %(text)s. Use the file as it "
                "was exported, or format that column as text.",
                {"line": line, "text": text},
            )
        )
    # pandas writes 123.0 where a column has blanks; ="007" and '007 keep Excel from dropping zeros.
    plain = re.fullmatch(r"""(\d+)[.,]00?|="(.*)"|'(\d+)""", text)
    return next(filter(None, plain.groups()), "") if plain else text


def _email(line: int, text: str) -> str:
    bracketed = re.fullmatch(r"[^@]*<(.*)>", text)
    try:
        return clean_email((bracketed[1] if bracketed else text).removeprefix("mailto:"))
    except ValidationError:
        raise Refused(
            Message(
                "Line %(line)s: “%(text)s” is not an email address.",
                {"line": line, "text": text[:80]},
            )
        ) from None
