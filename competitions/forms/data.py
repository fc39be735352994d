"""The instructor's files: a table to split, Kaggle's files, corrections and baselines."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from common.forms import FilesField
from competitions.services.preparing import NewFile
from scoring.datasets import SplitPlan


class TableForm(forms.Form):
    table = forms.FileField(
        label=_("Labelled table"),
        help_text=_("CSV, TSV, xlsx or Parquet, with a row for each example."),
    )


class SplitForm(forms.Form):
    target = forms.ChoiceField(label=_("Column to predict"))
    method = forms.ChoiceField(
        label=_("How to split"),
        choices=[
            ("random", _("At random")),
            ("stratified", _("At random, keeping the shares of the classes")),
            ("group", _("By group: rows of one group stay together")),
            ("time", _("By time: the test rows are the latest")),
        ],
    )
    column = forms.ChoiceField(label=_("Column with the groups or the times"), required=False)
    test_percent = forms.IntegerField(
        label=_("Test rows, in % of all"), min_value=1, max_value=99, initial=30
    )
    public_percent = forms.IntegerField(
        label=_("Public rows, in % of the test rows"), min_value=1, max_value=99, initial=50
    )
    drop = forms.MultipleChoiceField(
        label=_("Columns to leave out"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, columns: Sequence[str], **arguments: Any) -> None:
        super().__init__(**arguments)
        choices = [(name, name) for name in columns]
        for name in ("target", "column", "drop"):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [("", "—"), *choices] if name == "column" else choices

    def plan(self, seed: int) -> SplitPlan:
        values = self.cleaned_data
        return SplitPlan(
            target=values["target"],
            seed=seed,
            method=values["method"],
            column=values["column"] if values["method"] in ("group", "time") else None,
            test_share=values["test_percent"] / 100,
            public_share=values["public_percent"] / 100,
            drop=tuple(values["drop"]),
        )


def split_initial(plan: SplitPlan) -> dict[str, Any]:
    shares = {"test_percent": plan.test_share, "public_percent": plan.public_share}
    return vars(plan) | {name: round(100 * share) for name, share in shares.items()}


class DataFilesForm(forms.Form):
    data_files = FilesField(
        label=_("Files for students"),
        help_text=_(
            "Choose several at once: train.csv, test.csv, a zip of images. "
            "One with the name of an existing file replaces it."
        ),
    )

    def new_files(self) -> list[NewFile]:
        return [NewFile(file.name, file) for file in self.cleaned_data["data_files"]]


class SolutionForm(forms.Form):
    solution = forms.FileField(
        label=_("Solution, which stays hidden"),
        help_text=_(
            "An id column, the target, and Usage (Public, Private or Ignored). "
            "Without Usage, Referee splits the rows at random. Weight and Group are optional."
        ),
    )


class KaggleFilesForm(DataFilesForm, SolutionForm):
    pass


class CorrectionForm(SolutionForm):
    reason = forms.CharField(
        label=_("Reason for the change"),
        required=False,
        max_length=500,
        help_text=_("Optional. It goes in the course's record."),
    )

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.fields["solution"].required = False
        self.fields["solution"].label = _("Corrected solution, if it changes")


class BaselineForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=60)
    file = forms.FileField(
        label=_("Predictions"), help_text=_("A file as a student would send it.")
    )
