"""The sandbox that this site's settings describe, and the limits of each competition."""

from pathlib import Path

from django.conf import settings

from competitions.models import Competition
from runs.models import Allowance
from scoring.sandbox.config import MB, Limits, Sandbox


def site_sandbox() -> Sandbox:
    database = str(settings.DATABASES["default"]["NAME"])
    hidden: list[str | Path] = [
        settings.DATA_DIR,
        settings.MEDIA_ROOT,
        ".env",
        database,
        f"{database}-wal",
    ]
    return Sandbox(
        tuple(Path(path).absolute() for path in hidden),
        settings.SANDBOX_PYTHON,
        settings.SANDBOX_RSCRIPT,
        settings.SANDBOX_BWRAP,
    )


def allowance_of(competition: Competition) -> Allowance:
    """It may be unsaved."""
    found = Allowance.objects.filter(competition=competition).first()
    allowance = found or Allowance(competition=competition)
    allowance.seconds = min(allowance.seconds, settings.SANDBOX_SECONDS)
    allowance.memory_mb = min(allowance.memory_mb, settings.SANDBOX_MEMORY_MB)
    return allowance


def limits_of(competition: Competition) -> Limits:
    allowance = allowance_of(competition)
    return _limits(allowance.seconds, allowance.memory_mb)


def metric_limits() -> Limits:
    return _limits(min(120, settings.SANDBOX_SECONDS), settings.SANDBOX_MEMORY_MB)


def _limits(seconds: int, memory_mb: int) -> Limits:
    return Limits(
        wall_seconds=seconds,
        memory_mb=memory_mb,
        disk_mb=settings.SANDBOX_DISK_MB,
        processes=settings.SANDBOX_PROCESSES,
        threads=settings.SANDBOX_THREADS,
        output_mb=settings.MAX_PREDICTION_BYTES // MB,
    )
