"""A student's teams, submissions and attachments, when their data is exported or erased."""

from dataclasses import asdict
from typing import Any

from django.db.models import Max, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone

from accounts.models import User
from competitions.access import CompetitionAccess
from competitions.models import Attachment, Competition, Submission, Team
from competitions.selectors.situation import extensions_of
from competitions.selectors.submissions import entries
from competitions.services import standings
from competitions.services.locking import locked, save
from courses.models import Enrolment, Role
from courses.services.deleting import delete_with_files
from courses.services.exporting import Archive
from courses.signals import erasing, exporting


def _theirs(seat: Enrolment) -> Q:
    """What their team holds, and what they sent for a team that they have left."""
    own = Q(author=seat) if seat.role == Role.STUDENT else Q(pk__in=[])
    return Q(team__in=seat.memberships.values("team")) | (own & Q(team__isnull=False))


@receiver(exporting)
def export_work(seat: Enrolment, archive: Archive, **kwargs: Any) -> None:
    # Always through a student's eyes, so that no export holds a private score before the reveal.
    student = Enrolment(pk=seat.pk, course=seat.course, role=Role.STUDENT)
    user, now = seat.user or User(), timezone.now()
    for competition in seat.course.competitions.filter(published=True).order_by("pk"):
        _export(CompetitionAccess(user, student, seat.course, competition, now), seat, archive)


def _export(access: CompetitionAccess, seat: Enrolment, archive: Archive) -> None:
    competition, team, folder = access.competition, access.team, access.competition.slug
    sent = competition.submissions.filter(_theirs(seat)).select_related("team", "author")
    submissions = list(sent.order_by("id"))
    attachments = list(Attachment.objects.filter(_theirs(seat), team__competition=competition))
    extensions = extensions_of(competition, team, seat.pk)
    if not (team or submissions or attachments or extensions):
        return
    summary = {
        "title": competition.title,
        "team": team and {"name": team.name, "disqualified": team.disqualified},
        "extensions": [
            {name: getattr(one, name) for name in ("closes_at", "extra_attempts", "extra_daily")}
            for one in extensions
        ],
        "submissions": [asdict(one) for one in entries(access, submissions)],
        "attachments": [
            {name: getattr(one, name) for name in ("id", "name", "kind", "shared", "created_at")}
            for one in attachments
        ],
    }
    archive.add_json(f"{folder}/competition.json", summary)
    for one in submissions:
        archive.add_file(f"{folder}/submissions/{one.pk}/{one.file_name}", one.file)
        # What a program wrote on the hidden test set is not the student's to see.
        if one.train_file and not one.is_code:
            archive.add_file(f"{folder}/submissions/{one.pk}/training/predictions", one.train_file)
    for attachment in attachments:
        archive.add_file(f"{folder}/attachments/{attachment.pk}/{attachment.name}", attachment.file)


def _teams_of_one(competition: Competition, seat: Enrolment) -> QuerySet[Team]:
    others = competition.members.exclude(enrolment=seat).values("team")
    theirs = Q(pk__in=seat.memberships.values("team"))
    left = Q(pk__in=Submission.objects.filter(_theirs(seat)).values("team"))
    # A team that someone has left still holds that person's work.
    shared = competition.submissions.filter(team__isnull=False, author__role=Role.STUDENT)
    with_others_work = shared.exclude(author=seat).values("team")
    return (
        competition.teams.filter(theirs | left)
        .exclude(pk__in=others)
        .exclude(pk__in=with_others_work)
    )


def _pass_on_extensions(competition: Competition, seat: Enrolment) -> None:
    """Teammates keep the time and the attempts that they had through this student."""
    theirs = competition.extensions.filter(enrolment=seat)
    if team := competition.teams.filter(members__enrolment=seat).first():
        theirs.update(enrolment=None, team=team, reason="")
    theirs.delete()
    save(competition, **competition.extensions.aggregate(extended_until=Max("closes_at")))


@receiver(erasing)
def erase_work(seat: Enrolment, **kwargs: Any) -> None:
    """What they did alone goes. A shared team keeps its work: others' grades rest on it."""
    for known in seat.course.competitions.order_by("pk"):
        with locked(known) as competition:
            alone = list(_teams_of_one(competition, seat))
            ids = [team.pk for team in alone]
            delete_with_files(alone)
            _pass_on_extensions(competition, seat)
            standings.refresh_teams(competition, ids)
