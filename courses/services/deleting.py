"""Deleting rows together with their stored files, whichever apps those rows belong to."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import router, transaction
from django.db.models import FileField, Model, QuerySet
from django.db.models.deletion import Collector
from django.utils.translation import gettext as _

from common.files import discard
from courses.access import Access
from courses.services.courses import lock_course

_CHUNK = 5_000

log = logging.getLogger(__name__)


def _file_fields(model: type[Model]) -> list[str]:
    return [field.name for field in model._meta.fields if isinstance(field, FileField)]


def _in_chunks(model: type[Model], name: str, values: list[Any]) -> Iterator[QuerySet[Any]]:
    for start in range(0, len(values), _CHUNK):
        yield model._base_manager.filter(**{f"{name}__in": values[start : start + _CHUNK]})


def _keys_of(collector: Collector) -> set[str]:
    doomed = list(collector.fast_deletes)
    for model, rows in collector.data.items():
        doomed += _in_chunks(model, "pk", [row.pk for row in rows])
    return {
        key
        for rows in doomed
        for name in _file_fields(rows.model)
        for key in rows.values_list(name, flat=True)
        if key
    }


@transaction.atomic
def delete_with_files(rows: Sequence[Model]) -> None:
    """The rows are of one model. A file that some other row still uses stays."""
    if not rows:
        return
    collector = Collector(router.db_for_write(type(rows[0])))
    collector.collect(rows)
    keys = _keys_of(collector)
    collector.delete()
    for model in apps.get_models():
        for name in _file_fields(model):
            for others in _in_chunks(model, name, list(keys)):
                keys -= set(others.values_list(name, flat=True))
    transaction.on_commit(partial(discard, *keys))


@transaction.atomic
def delete_course(access: Access, confirm: str) -> None:
    access.require_instructor()
    if confirm.strip() != access.course.slug:
        text = _("Type %(word)s to confirm.") % {"word": access.course.slug}
        raise ValidationError({"confirm": text})
    delete_with_files([lock_course(access.course)])
    log.info("Account %s deleted the course %s.", access.user.pk, access.course.slug)
