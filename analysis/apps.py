from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from analysis.views import columns, panels
        from competitions.hooks import Tab, registry

        registry.tabs.append(Tab(_("Analysis"), "analysis", 35))
        registry.columns += [columns.intervals, columns.ranks]
        registry.panels["submission"].append(panels.submission)
