"""What this app adds to a competition."""

from django.utils.translation import gettext_lazy as _

from competitions.hooks import Sandbox, Tab, registry
from competitions.models import CUSTOM, Kind
from runs.selectors import environment
from runs.selectors.labs import has_lab
from runs.services.intake import check_upload
from runs.views import panels
from runs.work import metrics, producing

TABS = [
    Tab(_("Code"), "code", 25, shown=lambda access: access.competition.kind == Kind.CODE),
    Tab(_("Lab"), "class_lab", 55, shown=lambda access: has_lab(access.competition)),
    Tab(
        _("Reproduce"),
        "reproductions",
        60,
        staff=True,
        shown=lambda access: access.competition.kind == Kind.FILE,
    ),
    Tab(
        _("Custom metric"),
        "custom_metric",
        85,
        staff=True,
        shown=lambda access: access.is_instructor and access.competition.solution.metric == CUSTOM,
    ),
]


def plug_in() -> None:
    registry.sandbox = Sandbox(environment.require, check_upload, producing.produce, metrics.judge)
    registry.tabs += TABS
    registry.panels["submission"].append(panels.submission)
    registry.panels["scoring"].append(panels.scoring)
