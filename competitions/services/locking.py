"""Changes to one competition happen one at a time, so that limits and boards always add up."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.db import transaction

from competitions.access import BULKY, CompetitionAccess
from competitions.models import Competition


@contextmanager
def locked(known: Competition) -> Iterator[Competition]:
    """A transaction, and the competition as it now stands. Never score inside it."""
    with transaction.atomic():
        # No join here: after a wait for the lock, PostgreSQL would keep the stale joined row.
        fresh = Competition.objects.select_for_update(no_key=True).defer(*BULKY).get(pk=known.pk)
        if fresh.current_solution_id == known.current_solution_id:
            fresh.current_solution = known.current_solution
        yield fresh


@contextmanager
def changing(access: CompetitionAccess) -> Iterator[CompetitionAccess]:
    with locked(access.competition) as competition:
        yield access.after(competition)


def save(competition: Competition, **fields: object) -> None:
    """Write these fields. The new revision makes every process drop its copy of the boards."""
    fields["revision"] = uuid4()
    for name, value in fields.items():
        setattr(competition, name, value)
    Competition.objects.filter(pk=competition.pk).update(**fields)
