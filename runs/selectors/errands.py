"""Reproductions and drafts of custom metrics. Both are for staff alone."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from competitions.access import CompetitionAccess
from competitions.models import Attachment
from runs.models import MetricDraft


def attached_code(access: CompetitionAccess) -> QuerySet[Attachment]:
    access.require_staff()
    attachments = Attachment.objects.filter(
        team__competition=access.competition, kind=Attachment.Kind.CODE
    )
    loaded = attachments.select_related("team", "reproduction__submission")
    return loaded.order_by("team__name", "id")


def open_attached_code(access: CompetitionAccess, attachment_id: int) -> Attachment:
    return get_object_or_404(attached_code(access), pk=attachment_id)


def draft_of(access: CompetitionAccess) -> MetricDraft | None:
    access.require_instructor()
    return MetricDraft.objects.filter(competition=access.competition).defer("source").first()
