"""Taking in a submission. Once this returns, the upload is safe and will be scored."""

import math
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from common import files
from common.refusals import OverLimit
from common.templatetags.pages import moment
from competitions.access import CompetitionAccess
from competitions.hooks import registry
from competitions.models import Kind, Submission
from competitions.rules.calendar import Phase
from competitions.rules.limits import REJECTIONS_AN_HOUR
from competitions.selectors.situation import Situation, situation_of
from competitions.services.entering import team_or_solo
from competitions.services.locking import changing
from competitions.tasks import wake
from competitions.work.judging import stored
from competitions.work.scoring import folder_of, queue_for
from scoring.messages import Message, Refused
from scoring.statistics.folds import parse_folds

MESSAGE_LENGTH = 500
KEY_LENGTH = 100


@dataclass(frozen=True)
class Upload:
    """All but `file` is optional. A fault in the evidence on overfitting only earns a notice."""

    file: "File[Any]"
    message: str = ""
    request_key: str = ""
    train_file: "File[Any] | None" = None
    train_scores: str = ""
    validation_scores: str = ""
    complexity: str = ""


def submit(access: CompetitionAccess, upload: Upload) -> Submission:
    """A student's upload is their team's entry. One from staff is a test, which no board shows."""
    with files.Batch(folder_of(access.competition)) as batch:
        submission = received(access, upload, batch, access.competition.kind == Kind.CODE)
        with changing(access) as access:
            if earlier := _sent_before(access, submission):
                files.discard(*batch.keys)
                return earlier
            if access.is_staff:
                submission.role = Submission.Role.TEST
            else:
                _admit(access, submission)
            submission.save()
            wake(submission.queue)
    return submission


def _sent_before(access: CompetitionAccess, submission: Submission) -> Submission | None:
    key = submission.request_key
    if not key:
        return None
    if len(key) > KEY_LENGTH or not key.isprintable():
        raise ValidationError(_("An idempotency key is at most 100 printable characters."))
    mine = access.competition.submissions.filter(author=access.enrolment.pk)
    earlier = mine.filter(request_key=key).exclude(request_key="").first()
    if earlier and earlier.sha256 != submission.sha256:
        raise ValidationError(_("This idempotency key was already used for another file."))
    return earlier


def received(
    access: CompetitionAccess, upload: Upload, batch: files.Batch, is_code: bool
) -> Submission:
    """Store the files, and return the submission unsaved."""
    name = files.clean_name(upload.file.name)
    for sent in filter(None, [upload.file, upload.train_file]):
        files.check_size(sent, settings.MAX_PREDICTION_BYTES)
    if len(upload.message) > MESSAGE_LENGTH:
        raise ValidationError({"message": _("A note can have at most 500 characters.")})
    if is_code:
        registry.guarded().require()
        registry.guarded().check_upload(name, upload.file.size)
    file = batch.store(upload.file)
    submission = Submission(
        competition=access.competition,
        author=access.enrolment,
        message=upload.message.strip(),
        request_key=upload.request_key,
        file=file.key,
        file_name=name,
        size=file.size,
        sha256=file.sha256,
        is_code=is_code,
        received_at=access.now,
        queue=queue_for(access.competition, is_code),
    )
    if upload.train_file is not None and not is_code:
        submission.train_file = batch.store(upload.train_file).key
    _add_evidence(submission, upload)
    return submission


def _add_evidence(submission: Submission, upload: Upload) -> None:
    notices = []
    if upload.train_scores.strip() or upload.validation_scores.strip():
        try:
            train, validation = parse_folds(upload.train_scores, upload.validation_scores)
            submission.folds = {"train": train, "validation": validation}
        except Refused as refused:
            notices += [
                Message("The fold scores were left out. %(cause)s", {"cause": cause})
                for cause in refused.messages
            ]
    if text := upload.complexity.strip():
        try:
            complexity = float(text)
        except ValueError:
            complexity = math.nan
        if math.isfinite(complexity):
            submission.complexity = complexity
        else:
            notices.append(
                Message(
                    "The complexity was left out, because “%(text)s” is not a number like 0.5.",
                    {"text": text[:40]},
                )
            )
    submission.intake_notices = stored(notices)


def _admit(access: CompetitionAccess, submission: Submission) -> None:
    situation = situation_of(access)
    if refusal := why_not(access, situation):
        raise refusal
    submission.team = team_or_solo(access)
    submission.due_at = situation.deadline
    submission.practice = situation.phase is Phase.REVEALED
    submission.extra = not situation.attempts.regular


def why_not(access: CompetitionAccess, situation: Situation) -> PermissionDenied | None:
    """The reason that this student cannot upload now, if there is one."""
    attempts = situation.attempts
    if situation.phase is Phase.UPCOMING:
        opens = {"time": moment(access.competition.opens_at)}
        return PermissionDenied(_("This competition opens on %(time)s.") % opens)
    if situation.phase is Phase.CLOSED:
        closed = {"time": moment(situation.late_until)}
        return PermissionDenied(_("This competition closed on %(time)s.") % closed)
    if access.team and access.team.disqualified:
        return PermissionDenied(_("Your team is disqualified. Ask your instructor about it."))
    if not attempts.left and attempts.next_at:
        return OverLimit(
            _("Your team has used today's attempts (limit: %(limit)d). More come on %(time)s.")
            % {"limit": attempts.daily_limit, "time": moment(attempts.next_at)}
        )
    if not attempts.left:
        return OverLimit(_("Your team has used all its attempts."))
    if situation.usage.rejected_last_hour >= REJECTIONS_AN_HOUR:
        return OverLimit(
            _("Your team has had %(limit)d files rejected within an hour. Wait a while.")
            % {"limit": REJECTIONS_AN_HOUR}
        )
    return None
