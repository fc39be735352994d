from typing import Any

from django import forms
from django.core.files import File
from django.utils.translation import gettext_lazy as _

from common.forms import FilesField
from common.refusals import shown_on
from common.templatetags.pages import score, when
from competitions.access import CompetitionAccess
from competitions.models import Attachment, Status, Team
from competitions.selectors.submissions import entries, listed
from review.services.attachments import attach


class AttachForm(forms.Form):
    report = FilesField(
        label=_("Report"),
        required=False,
        allow_empty_file=True,
        help_text=_("PDF, Markdown or HTML."),
    )
    code = FilesField(
        label=_("Code"),
        required=False,
        allow_empty_file=True,
        help_text=_("Notebooks, scripts, or a zip of them."),
    )
    submission_id = forms.TypedChoiceField(
        label=_("It belongs to"), coerce=int, empty_value=None, required=False
    )

    def __init__(self, access: CompetitionAccess, team: Team | None, **options: Any) -> None:
        super().__init__(**options)
        self.access, self.team = access, team
        if access.is_staff:
            del self.fields["submission_id"]
            return
        decimals = access.competition.decimals
        scored = entries(access, listed(access).filter(status=Status.SCORED, practice=False))
        self.fields["submission_id"].choices = [  # type: ignore[attr-defined]
            ("", _("Whichever final submission counts")),
            *(
                (
                    one.id,
                    f"#{one.id} · {when(one.received_at)} · {score(one.public_score, decimals)}",
                )
                for one in scored
                if one.final
            ),
        ]

    def save(self) -> bool:
        if self.is_valid():
            uploads: list[tuple[str, File[Any]]] = [
                (kind, file) for kind in Attachment.Kind.values for file in self.cleaned_data[kind]
            ]
            team_id = self.team.pk if self.team else None
            with shown_on(self):
                attach(self.access, uploads, self.cleaned_data.get("submission_id"), team_id)
        return not self.errors
