from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from catalogue.examples.base import LANGUAGES
from common.forms import MomentField
from courses.access import Access, seats_of
from courses.models import Role


def reader_language() -> str:
    language = (get_language() or "").partition("-")[0]
    return language if language in LANGUAGES else "en"


class ExampleForm(forms.Form):
    """The button that was pressed sends `practice` or `graded`, with the example's name."""

    language = forms.ChoiceField(
        label=_("language of the description"),
        choices=[pair for pair in settings.LANGUAGES if pair[0] in LANGUAGES],
        initial=reader_language,
    )


class CloneForm(forms.Form):
    slug = forms.SlugField(
        label=_("short name"),
        max_length=50,
        required=False,
        help_text=_("Used in the address. Leave empty to have one made."),
    )
    fresh_split = forms.BooleanField(
        label=_("draw a fresh split, where Referee made the last one"),
        required=False,
        initial=True,
        help_text=_(
            "Last term's predictions are then useless, but its training file holds the labels of "
            "many new test rows. Simulated examples get new data altogether."
        ),
    )


class CompetitionCloneForm(CloneForm):
    course = forms.ChoiceField(label=_("into the course"))
    closes_at = MomentField(
        label=_("deadline"),
        help_text=_("In that course's time zone. The other dates move with it."),
    )
    field_order = ["course", "closes_at"]

    def __init__(self, access: Access, **options: Any) -> None:
        super().__init__(**options)
        taught = seats_of(access.user).filter(role=Role.INSTRUCTOR).order_by("-course")
        field = self.fields["course"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(taught.values_list("course__slug", "course__name"))


class CourseCloneForm(CloneForm):
    name = forms.CharField(label=_("name of the new course"), max_length=200)
    days = forms.IntegerField(
        label=_("move every date by this many days"),
        help_text=_("182 is half a year and 364 a year. Both keep the days of the week."),
    )
    field_order = ["name", "slug", "days"]
