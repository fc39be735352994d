"""Queries whose SQL is built once. For those of every request, building costs more than running."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)
# Stand-ins by type, which no query has among its own constants.
_MARKS: dict[type, Callable[[int], object]] = {int: lambda n: 1_987_654_320 + n, str: "\1{}".format}


def prepared(build: Callable[..., QuerySet[Row]]) -> Callable[..., list[Row]]:
    """`build` takes ids and strings, and may use them only in exact lookups."""

    @cache
    def compiled(*kinds: type) -> tuple[Any, Any, str, Sequence[object], list[object]]:
        marks = [_MARKS[kind](place) for place, kind in enumerate(kinds)]
        queryset = build(*marks)
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        assert set(marks) <= set(parameters)
        return queryset, compiler, sql, parameters, marks

    def run(*values: int | str) -> list[Row]:
        queryset, compiler, sql, parameters, marks = compiled(*map(type, values))
        given: dict[object, object] = dict(zip(marks, values, strict=True))
        # Threads share what was compiled, so each run changes only copies.
        queryset, compiler = queryset.all(), copy(compiler)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        compiler.as_sql = lambda: (sql, tuple(given.get(one, one) for one in parameters))
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)

    return run
