from itertools import count
from typing import Any

from django.db.models import QuerySet
from django.utils.text import slugify


def free_slug(rows: QuerySet[Any], name: str, fallback: str) -> str:
    """A short name made from `name` that none of `rows` has."""
    stem = slugify(name)[:44].strip("-_") or fallback
    taken = set(rows.filter(slug__startswith=stem).values_list("slug", flat=True))
    options = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in options if slug not in taken)
