"""Chores that the sweeper repeats every few seconds. They live in each app's sweeps.py."""

import logging
from collections.abc import Callable
from typing import TypeVar

from django.utils.module_loading import autodiscover_modules

Chore = TypeVar("Chore", bound=Callable[[], object])
INTERVAL_SECONDS = 2.0

log = logging.getLogger(__name__)
_chores: list[Callable[[], object]] = []


def sweep(chore: Chore) -> Chore:
    """Register a chore. It must be quick, and safe when two sweepers run it at once."""
    _chores.append(chore)
    return chore


def run_sweeps() -> None:
    """Run each chore once. One that fails does not keep the others from running."""
    autodiscover_modules("sweeps")
    for chore in _chores:
        try:
            chore()
        except Exception:
            log.exception("The sweep %s failed. It will run again.", chore.__name__)
