from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from courses.models import Enrolment, Role
from courses.services.courses import time_zones
from courses.services.members import DETAILS


def _zones() -> list[tuple[str, Any]]:
    return [("", _("Choose…")), *((zone, zone.replace("_", " ")) for zone in time_zones())]


class CourseForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=200)
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        help_text=_("Deadlines are shown in this zone, and daily limits turn at its midnight."),
    )


class NewCourseForm(CourseForm):
    slug = forms.SlugField(
        label=_("Short name (optional)"),
        max_length=50,
        required=False,
        help_text=_("For the course's address and the API, such as ml-2027. It cannot be changed."),
    )


class AddPeopleForm(forms.Form):
    emails = forms.CharField(
        label=_("Emails"),
        widget=forms.Textarea({"rows": 3}),
        help_text=_("One a line, or separated by commas."),
    )
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)


class SeatForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)
    reason = forms.CharField(label=_("Reason (optional)"), max_length=500, required=False)

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields = forms.fields_for_model(Enrolment, DETAILS) | self.fields


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        number = forms.IntegerField(min_value=1, max_value=2**63 - 1)
        return [number.clean(each) for each in value or ()]


class SelectionForm(forms.Form):
    action = forms.CharField()
    seats = IdsField(required=False)
    # "All" means those that the page listed, not requests that came in afterwards.
    up_to = forms.IntegerField(required=False)
    reason = forms.CharField(max_length=500, required=False)


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        required=False,
        help_text=_("An export from Canvas or Moodle, or any spreadsheet, as CSV or xlsx."),
    )
    text = forms.CharField(
        label=_("Or paste a list"),
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("Emails, or cells copied from a spreadsheet with their headings."),
    )


class ApplyRosterForm(forms.Form):
    rows = forms.CharField(widget=forms.HiddenInput)
    drop_missing = forms.BooleanField(
        label=_("Drop the students who are not on this roster. Their work is kept."), required=False
    )
    same_people = forms.NullBooleanField(
        label=_("Are they the students on the roster?"),
        widget=forms.RadioSelect(
            choices=[
                (True, _("Yes: keep their seats, and add the roster's details")),
                (False, _("Not sure: give the roster's rows new seats, to claim by invitation")),
            ]
        ),
    )


class AnnouncementForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=200)
    body = forms.CharField(
        label=_("Message"),
        required=False,
        widget=forms.Textarea({"rows": 6}),
        help_text=_("Markdown, with maths between dollar signs."),
    )

    def __init__(self, competitions: dict[str, str], **options: Any) -> None:
        super().__init__(**options)
        choices = [("", _("The whole course")), *competitions.items()]
        self.fields["competition"] = forms.ChoiceField(
            label=_("About"), choices=choices, required=False
        )


class ConfirmForm(forms.Form):
    def __init__(self, word: str, **options: Any) -> None:
        super().__init__(**options)
        self.fields["confirm"] = forms.CharField(
            label=_("Type %(word)s to confirm.") % {"word": word},
            widget=forms.TextInput({"autocomplete": "off"}),
        )
