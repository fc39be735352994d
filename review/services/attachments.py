"""Handing in code and reports, taking them back, and publishing them to the class."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from common import files
from common.templatetags.pages import moment
from competitions.access import CompetitionAccess
from competitions.models import Attachment, Status, Team
from competitions.services.entering import team_or_solo
from competitions.services.locking import changing
from competitions.work.scoring import folder_of
from courses import audit
from courses.services.deleting import delete_with_files
from review import rules
from review.reading import check_readable
from review.selectors.attachments import due_for, managed
from scoring.messages import Message


def _require_open(access: CompetitionAccess) -> None:
    """Staff may hand in for a team at any time, and that is recorded."""
    if access.is_staff:
        return
    if not access.sees_task:
        raise PermissionDenied(_("The competition has not opened yet."))
    if access.now > (due := due_for(access, access.team)):
        text = _("Code and reports were due on %(time)s. Ask your instructor or a TA.")
        raise PermissionDenied(text % {"time": moment(due)})


def _team(access: CompetitionAccess, team_id: int | None) -> Team:
    if not access.is_staff:
        team = team_or_solo(access)
        if team_id not in (None, team.pk):
            raise PermissionDenied(_("You can attach files to your own team only."))
        return team
    if team_id is None:
        raise ValidationError({"team_id": _("Say which team the file is for.")})
    return get_object_or_404(access.competition.teams, pk=team_id)


def attach(
    access: CompetitionAccess,
    uploads: Sequence[tuple[str, "File[Any]"]],
    submission_id: int | None = None,
    team_id: int | None = None,
) -> list[Attachment]:
    """Each upload comes with its kind. One with the name of an earlier file replaces it."""
    _require_open(access)
    names = [files.clean_name(upload.name) for _kind, upload in uploads]
    if not 0 < len(names) <= rules.MOST_FILES:
        raise ValidationError(_("Choose from 1 to %(most)d files.") % {"most": rules.MOST_FILES})
    if len(set(names)) < len(names):
        raise ValidationError(_("Two of the files have the same name. Rename one."))
    for name, (_kind, upload) in zip(names, uploads, strict=True):
        files.check_size(upload, rules.MOST_BYTES)
        check_readable(name, upload.read())
    with files.Batch(folder_of(access.competition)) as batch:
        stored = [batch.store(upload) for _kind, upload in uploads]
        with changing(access) as access:
            team = _team(access, team_id)
            _make_room(team, names, submission_id)
            _record(access, Message("Attached %(name)s for %(team)s.", _about(team, *names)))
            return [
                team.attachments.create(
                    submission_id=submission_id,
                    author=access.enrolment,
                    kind=kind,
                    name=name,
                    file=file.key,
                    size=file.size,
                    sha256=file.sha256,
                    created_at=access.now,
                )
                for name, (kind, _upload), file in zip(names, uploads, stored, strict=True)
            ]


def _make_room(team: Team, names: Sequence[str], submission_id: int | None) -> None:
    if submission_id and not team.submissions.filter(pk=submission_id, status=Status.SCORED):
        raise ValidationError({"submission_id": _("Choose one of the team's scored submissions.")})
    delete_with_files(list(team.attachments.filter(name__in=names)))
    if team.attachments.count() + len(names) > rules.MOST_FILES:
        text = _("A team can attach %(most)d files. Remove one, or send a zip.")
        raise ValidationError(text % {"most": rules.MOST_FILES})


def remove(access: CompetitionAccess, attachment_id: int) -> None:
    with changing(access) as access:
        attachment = get_object_or_404(managed(access), pk=attachment_id)
        _require_open(access)
        about = _about(attachment.team, attachment.name)
        _record(access, Message("Removed %(name)s of %(team)s.", about))
        delete_with_files([attachment])


def set_shared(access: CompetitionAccess, attachment_id: int, shared: bool) -> Attachment:
    """Only the team publishes its work. The team or staff can withdraw it."""
    with changing(access) as access:
        attachment = get_object_or_404(managed(access), pk=attachment_id)
        if shared and access.is_staff:
            raise PermissionDenied(_("Only the team can publish its work."))
        if shared and not rules.write_ups_open(access.competition, access.now):
            raise PermissionDenied(
                _("You can publish after the reveal, once all code and reports are due.")
            )
        if attachment.shared != shared:
            attachment.shared = shared
            attachment.save(update_fields=["shared"])
            about = _about(attachment.team, attachment.name)
            _record(access, Message("Withdrew %(name)s of %(team)s from the write-ups.", about))
    return attachment


def _about(team: Team, *names: str) -> dict[str, str]:
    return {"team": team.name, "name": ", ".join(names)}


def _record(access: CompetitionAccess, action: Message) -> None:
    if access.is_staff:
        audit.record(access, action)
