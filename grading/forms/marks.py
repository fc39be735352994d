"""A team's manual marks. grading/parts/marks.html draws the form."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from common.refusals import shown_on
from competitions.access import CompetitionAccess
from competitions.models import Team
from grading.rules.fields import Number
from grading.rules.numbers import plain
from grading.selectors.marks import Slot, slots_of
from grading.services.marks import LONGEST_COMMENT, NewMark, set_marks


class MarksForm(forms.Form):
    """Only what the marker changed is saved, so two people can mark one team at once."""

    def __init__(self, access: CompetitionAccess, team: Team, **options: Any) -> None:
        super().__init__(**options)
        self.access, self.team = access, team
        self.slots = {
            f"{slot.rule.key}.{slot.student.pk if slot.student else 'team'}": slot
            for slot in slots_of(access, team)
        }
        for name, slot in self.slots.items():
            self._add(name, slot)

    def _add(self, name: str, slot: Slot) -> None:
        rule, student, mark = slot
        values = {
            "label": f"{rule.label}: {student}" if student else rule.label,
            "min": plain(rule.min),
            "max": plain(rule.max),
        }
        label = _("%(label)s (%(min)s to %(max)s)")
        if rule.mode == "multiply":
            label = _("%(label)s (factor, %(min)s to %(max)s)")
        self.fields[f"mark.{name}"] = Number(
            rule.min,
            rule.max,
            label=label % values,
            required=False,
            initial=mark.value if mark else None,
            show_hidden_initial=True,
        )
        self.fields[f"comment.{name}"] = _Comment(
            label=_("Comment on %(label)s") % values,
            required=False,
            max_length=LONGEST_COMMENT,
            widget=forms.Textarea({"rows": 2}),
            initial=mark.comment if mark else "",
            show_hidden_initial=True,
        )

    def pairs(self) -> Iterator[tuple[forms.BoundField, forms.BoundField]]:
        return ((self[f"mark.{name}"], self[f"comment.{name}"]) for name in self.slots)

    def save(self) -> bool:
        """False, with the errors on the form, if nothing could be saved."""
        if not self.is_valid():
            return False
        marks = [
            NewMark(
                rule.key,
                self.cleaned_data[f"mark.{name}"],
                self.cleaned_data[f"comment.{name}"],
                None if student else self.team.pk,
                student.pk if student else None,
            )
            for name, (rule, student, _mark) in self.slots.items()
            if {f"mark.{name}", f"comment.{name}"} & set(self.changed_data)
        ]
        with shown_on(self):
            set_marks(self.access, marks)
        return not self.errors


class _Comment(forms.CharField):
    def to_python(self, value: Any) -> str:
        # A browser sends a line break as two characters.
        return (super().to_python(value) or "").replace("\r\n", "\n")
