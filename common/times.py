from datetime import UTC, datetime, tzinfo


def in_zone(value: datetime, zone: tzinfo) -> datetime:
    """A wall-clock time that a clock change repeats or skips is read as the later moment."""
    if value.tzinfo:
        return value
    return max(value.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
