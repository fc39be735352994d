"""What the library returns. It reads well in a terminal and in a notebook."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from typing import Any

from referee_client.text import _, plain

PENDING = ("queued", "running")


class Result:
    """A submission. `data` is the API's whole reply, whose other fields are attributes too."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.data = data
        self.id: int = data["id"]
        self.status: str = data["status"]
        self.public_score: float | None = data.get("public_score")
        self.private_score: float | None = data.get("private_score")
        self.errors: list[str] = data.get("errors", [])
        self.notices: list[str] = data.get("notices", [])

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__dict__["data"][name]
        except KeyError:
            raise AttributeError(name) from None

    def lines(self) -> list[str]:
        headline = {
            "scored": _("Submission %(id)d: public score %(public_score)s"),
            "rejected": _("Submission %(id)d was rejected."),
            "failed": _("Submission %(id)d failed through a fault of the site's, at no cost."),
        }.get(self.status, _("Submission %(id)d was received, and is waiting for its score."))
        lines = [headline % vars(self)]
        if self.private_score is not None:
            lines.append(_("Private score: %(private_score)s") % vars(self))
        remarks = {
            "withheld": _("That is your earlier score: this is no significant improvement on it."),
            "late": _("It is late."),
            "practice": _("It is practice, and takes no rank."),
        }
        lines += [remark for name, remark in remarks.items() if self.data.get(name)]
        if (test := self.data.get("overfitting")) and test.get("t_p") is not None:
            lines.append(_("Overfitting, by a paired t-test on the folds: p = %(t_p).3g") % test)
        for text in (*self.errors, *self.notices):
            lines += text.splitlines()
        return [plain(line) for line in lines]

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        first, *rest = map(escape, self.lines())
        return "<br>".join([f"<strong>{first}</strong>", *rest])


class Rows(list[dict[str, Any]]):
    """A list of dicts, which `pandas.DataFrame` takes as it is. It shows only `columns`."""

    def __init__(self, rows: Iterable[dict[str, Any]], columns: Sequence[str]) -> None:
        super().__init__(rows)
        self.columns = columns

    def _cells(self) -> list[list[str]]:
        return [[_cell(row, name) for name in self.columns] for row in self]

    def __repr__(self) -> str:
        table = [list(self.columns), *self._cells()]
        widths = [max(map(_width, column)) for column in zip(*table)]
        table.insert(1, ["-" * width for width in widths])
        numeric = [any(_is_number(row.get(name)) for row in self) for name in self.columns]
        return "\n".join("  ".join(map(_padded, row, widths, numeric)).rstrip() for row in table)

    def _repr_html_(self) -> str:
        head = "".join(f"<th>{escape(name)}</th>" for name in self.columns)
        rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in self._cells())
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        # The class keeps a notebook from reading dollar signs in names as maths.
        return f'<table class="tex2jax_ignore"><tr>{head}</tr>{body}</table>'


def _is_number(value: object) -> bool:
    return type(value) in (int, float)


def _cell(row: Mapping[str, Any], name: str) -> str:
    value = row.get(name)
    return "" if value is None or value is False else _("yes") if value is True else plain(value)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    letters = (letter for letter in text if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def _padded(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _width(text))
    return gap + text if right else text + gap
