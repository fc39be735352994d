"""What importing a roster would change. Nothing here writes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from courses.models import Enrolment, Role
from courses.rules.roster_columns import fold
from courses.rules.roster_rows import Row, refuse
from scoring.messages import Message, Refused

Status = Enrolment.Status
Key = tuple[str, str]
_IDS = ("lms_id", "student_id", "lms_login")
_LABELS = {each.name: each.verbose_name for each in Enrolment._meta.fields}


@dataclass(frozen=True)
class Change:
    row: Row
    seat: Enrolment
    after: dict[str, str]

    @property
    def before(self) -> dict[str, str]:
        return {name: getattr(self.seat, name) for name in self.after}

    @property
    def described(self) -> list[tuple[object, object, object]]:
        """What changes, from what and to what, in the reader's language."""
        return [
            (_("Status"), Status.DROPPED.label, Status.ACTIVE.label)
            if name == "status"
            else (_LABELS[name], getattr(self.seat, name), value)
            for name, value in self.after.items()
        ]


@dataclass
class Plan:
    new: list[Row] = field(default_factory=list)
    changed: list[Change] = field(default_factory=list)
    # The row's address is only what this seat's holder typed. The instructor must say who it is.
    doubtful: list[Change] = field(default_factory=list)
    missing: list[Enrolment] = field(default_factory=list)
    unchanged: int = 0
    staff: int = 0


def _same(name: str, value: str) -> str:
    """Spreadsheets drop an id's leading zeros, and its dots come and go."""
    if name in ("student_id", "lms_id"):
        return value.lower().replace(".", "").lstrip("0") or value
    return value.lower()


def _keys(values: Mapping[str, str]) -> set[Key]:
    keys = {(name, _same(name, values[name])) for name in (*_IDS, "email") if values.get(name)}
    keys |= {("email", value) for name, value in keys if name == "lms_login" and "@" in value}
    return keys or {("name", fold(values.get("name", "")))}


def _index(seats: Iterable[Enrolment]) -> dict[Key, set[Enrolment]]:
    index: dict[Key, set[Enrolment]] = defaultdict(set)
    for seat in seats:
        values = {name: getattr(seat, name) for name in (*_IDS, "name")}
        if seat.email_typed:
            index["typed", seat.email].add(seat)
        else:
            values["email"] = seat.email
        if seat.user and seat.user.email_verified:
            index["email", seat.user.email].add(seat)
        for key in _keys(values):
            if key[0] != "name":
                index[key].add(seat)
        # Only a roster of names alone is matched by name.
        index["name", fold(seat.name)].add(seat)
    return index


def _differences(row: Row, seat: Enrolment) -> dict[str, str]:
    after = {}
    for name, value in row.values.items():
        old = getattr(seat, name)
        if name in _IDS and old and _same(name, old) == _same(name, value):
            continue
        if old != value or (name == "email" and seat.email_typed):
            after[name] = value
    return after if seat.status == Status.ACTIVE else after | {"status": Status.ACTIVE.value}


def _check_same_person(change: Change) -> None:
    """A shifted column or a row number taken for an id must not hand one's work to another."""
    before = {name: value for name, value in change.before.items() if value}
    if change.seat.email_typed:
        before.pop("email", None)
    rewritten = before.keys() & {*_IDS, "email"}
    agreeing = [
        name for name in (*_IDS, "email") if name in change.row.values and name not in change.after
    ]
    old, new = (
        set(map(fold, name.split()))
        for name in (change.seat.name, change.row.values.get("name", ""))
    )
    if rewritten and len(agreeing) < 2 and not (old and new and (old <= new or new <= old)):
        raise Refused(
            Message(
                "Line %(line)s partly matches the seat of %(person)s, but has %(new)s where that "
                "seat has %(old)s. Correct the row or, if it is the same person, the seat.",
                {
                    "line": change.row.line,
                    "person": str(change.seat),
                    "new": change.after[min(rewritten)],
                    "old": before[min(rewritten)],
                },
            )
        )


def _without_repeats(rows: Sequence[Row], errors: list[Message]) -> list[Row]:
    """The same person twice is fine if only the section differs, as for a lecture and a lab."""
    kept: dict[int, Row] = {}
    seen: dict[Key, int] = {}
    for place, row in enumerate(rows):
        keys = _keys(row.values)
        earlier = min((seen[key] for key in keys if key in seen), default=None)
        if earlier is None:
            kept[place] = row
            seen |= dict.fromkeys(keys, place)
            continue
        first = kept[earlier]
        if first.values | {"section": ""} != row.values | {"section": ""}:
            errors.append(
                Message(
                    "Lines %(first)s and %(line)s both have %(value)s, but differ otherwise. "
                    "Keep one, or correct it.",
                    {"first": first.line, "line": row.line, "value": min(keys & seen.keys())[1]},
                )
            )
        elif section := row.values.get("section"):
            both = dict.fromkeys(filter(None, [*first.values["section"].split(", "), section]))
            kept[earlier] = Row(first.line, first.values | {"section": ", ".join(both)[:200]})
    return list(kept.values())


def _match(row: Row, index: Mapping[Key, set[Enrolment]]) -> tuple[Enrolment | None, bool]:
    """The row's seat, and whether that is certain."""
    keys = _keys(row.values)
    found = {seat for key in keys for seat in index.get(key, ())}
    if len(found) > 1:
        first, second = sorted(map(str, found))[:2]
        raise Refused(
            Message(
                "Line %(line)s matches two seats: %(first)s and %(second)s. Correct the row, or "
                "correct or merge the seats.",
                {"line": row.line, "first": first, "second": second},
            )
        )
    if found:
        return found.pop(), True
    typed = (
        seat for name, value in keys if name == "email" for seat in index.get(("typed", value), ())
    )
    return next((seat for seat in typed if seat.role == Role.STUDENT), None), False


def plan_import(rows: Sequence[Row], seats: Sequence[Enrolment]) -> Plan:
    plan, index = Plan(), _index(seats)
    errors: list[Message] = []
    lines: dict[Enrolment, int] = {}
    for row in _without_repeats(rows, errors):
        try:
            seat, certain = _match(row, index)
            if seat is None:
                plan.new.append(row)
                continue
            if seat in lines:
                raise Refused(
                    Message(
                        "Lines %(first)s and %(line)s both match the seat of %(person)s. Keep one.",
                        {"first": lines[seat], "line": row.line, "person": str(seat)},
                    )
                )
            lines[seat] = row.line
            _file(plan, Change(row, seat, _differences(row, seat)), certain)
        except Refused as error:
            errors += error.messages
    refuse(errors)
    enrolled = (s for s in seats if (s.role, s.status) == (Role.STUDENT, Status.ACTIVE))
    plan.missing = [seat for seat in enrolled if seat not in lines]
    return plan


def _file(plan: Plan, change: Change, certain: bool) -> None:
    if change.seat.role != Role.STUDENT:
        plan.staff += 1  # Moodle lists teachers among the participants
    elif not certain:
        plan.doubtful.append(change)
    elif change.after:
        _check_same_person(change)
        plan.changed.append(change)
    else:
        plan.unchanged += 1
