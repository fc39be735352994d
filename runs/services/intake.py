from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet", ".gz")


def check_upload(name: str, size: int) -> None:
    """The commonest slip is refused at once. The worker reads the rest, and rejects it free."""
    if name.lower().endswith(TABLES):
        raise ValidationError(
            {
                "file": _(
                    "This competition takes code, not predictions. Send the script or notebook "
                    "that writes submission.csv."
                )
            }
        )
