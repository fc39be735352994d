"""What this app adds to a competition and to a course."""

from importlib import import_module

from django.utils.translation import gettext_lazy as _

from competitions.hooks import Tab, registry
from courses.selectors import audit
from grading.selectors.schemes import is_graded
from grading.views import record
from grading.views.student import course_panel

TABS = [
    Tab(_("Grade"), "my_grade", 60, shown=lambda access: not access.is_staff and is_graded(access)),
    Tab(_("Grades"), "grades", 50, staff=True),
]


def plug_in() -> None:
    import_module("grading.receivers")
    registry.tabs += TABS
    registry.panels["course"].append(course_panel)
    audit.labels |= record.LABELS
    audit.wordings["components"] = record.components
