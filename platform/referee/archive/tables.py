"""Rows as lines of JSON."""

import base64
import json
from collections.abc import Iterable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import models
from django.db.migrations.loader import MigrationLoader
from django.utils.duration import duration_string

Table = type[models.Model]
BATCH = 1000
_PASSING = {"referee.heartbeat", "runs.survey"}  # they describe the machine, not the site


def last_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    applied = {key for key in loader.applied_migrations if key in loader.graph.nodes}
    return sorted(
        key
        for key in applied
        if not any(
            child.key in applied and child.key[0] == key[0]
            for child in loader.graph.node_map[key].children
        )
    )


def tables_at(loader: MigrationLoader, migrations: list[tuple[str, str]]) -> dict[str, Table]:
    apps = loader.project_state(migrations).apps
    return {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def lasting(tables: dict[str, Table]) -> dict[str, Table]:
    return {label: table for label, table in tables.items() if label not in _PASSING}


def _as_text(value: object) -> str:
    # Not Django's encoder: it drops the microseconds that decide a tie.
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    return duration_string(value) if isinstance(value, timedelta) else str(value)


def dump(table: Table) -> Iterator[str]:
    names = [field.attname for field in table._meta.concrete_fields]
    yield json.dumps(names) + "\n"
    encode = json.JSONEncoder(default=_as_text).encode
    for row in table._base_manager.order_by("pk").values_list(*names).iterator(BATCH):
        yield encode(row) + "\n"


def file_keys(table: Table) -> Iterator[str]:
    for field in table._meta.concrete_fields:
        if isinstance(field, models.FileField):
            yield from filter(None, table._base_manager.values_list(field.name, flat=True))


def _value(field: "models.Field[Any, Any]", stored: object) -> object:
    if stored is not None:
        return field.to_python(stored)
    is_json_null = isinstance(field, models.JSONField) and not field.null
    return models.Value(None, field) if is_json_null else None


def load(table: Table, lines: Iterable[bytes]) -> None:
    rows = map(json.loads, lines)
    by_name = {field.attname: field for field in table._meta.concrete_fields}
    fields = [by_name[name] for name in next(rows)]
    for field in fields:
        if isinstance(field, models.DateField):
            field.auto_now = field.auto_now_add = False  # on this copy of the model alone
    while batch := list(islice(rows, BATCH)):
        table._base_manager.bulk_create(
            table(**{f.attname: _value(f, value) for f, value in zip(fields, row, strict=True)})
            for row in batch
        )
