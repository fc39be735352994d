"""The best constant prediction, which is both the free baseline and the sample submission."""

import hashlib
from dataclasses import asdict
from typing import Any

from common import files
from competitions.models import Competition, DataFile, Submission
from scoring.datasets import preview

SAMPLE_NAME = "sample_submission.csv"


def preview_of(key: object) -> dict[str, Any] | None:
    with files.local_path(key) as path:
        found = preview(path)
    return asdict(found) if found else None


def follow_solution(competition: Competition) -> None:
    """Point both at the current solution's constant. Call this while holding the lock."""
    key = str(competition.solution.constant)
    data = files.read(key)
    file = {"file": key, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    Submission.objects.filter(competition=competition, constant=True).update(**file)
    theirs = competition.files.filter(automatic=False)
    if not (theirs.filter(role=DataFile.Role.SAMPLE) | theirs.filter(name=SAMPLE_NAME)).exists():
        competition.files.update_or_create(
            automatic=True,
            defaults={
                **file,
                "name": SAMPLE_NAME,
                "role": DataFile.Role.SAMPLE,
                "preview": preview_of(key),
            },
        )
