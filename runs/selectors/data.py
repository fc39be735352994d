"""The files that a competition's code finds."""

from django.conf import settings
from django.db.models import QuerySet

from competitions.models import Competition, DataFile
from scoring.sandbox.config import MB
from scoring.sandbox.running import OUTPUT, SAMPLE, TEST, TRAIN


def extra_files(competition: Competition) -> QuerySet[DataFile]:
    """Published files that are laid beside train.csv and test.csv."""
    others = competition.files.filter(
        role=DataFile.Role.OTHER, size__lte=settings.SANDBOX_DISK_MB * MB
    )
    return others.exclude(name__in=[TRAIN, TEST, SAMPLE, OUTPUT])
