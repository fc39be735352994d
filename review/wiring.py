"""What this app adds to a competition."""

from django.utils.translation import gettext_lazy as _

from competitions.hooks import Tab, registry

TABS = [
    Tab(_("Code and report"), "attachments", 45, shown=lambda access: not access.is_staff),
    Tab(_("Write-ups"), "write_ups", 58, shown=lambda access: access.revealed),
    Tab(_("Dashboard"), "dashboard", 5, staff=True),
    Tab(_("Review"), "desk", 10, staff=True),
]


def plug_in() -> None:
    registry.tabs += TABS
