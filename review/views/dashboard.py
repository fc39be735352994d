from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.utils import formats
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.requests import SignedInRequest
from common.charts import Chart, Point, Series
from common.requests import number_in
from common.spreadsheets import csv_download
from competitions.access import open_competition
from competitions.selectors.boards import board_for, members_by_team
from competitions.views.frame import render_page
from courses.access import students_of
from courses.selectors.audit import events
from review.selectors import dashboard as selectors

LISTED = 100
EVENTS_SHOWN = 8


def _chart(activity: selectors.Activity) -> Chart:
    pattern = pgettext("date format", "j M")
    points = [Point(formats.date_format(day, pattern), count) for day, count in activity.periods]
    title = _("Uploads each day")
    if activity.days > 1:
        title = _("Uploads every %(days)d days") % {"days": activity.days}
    return Chart(title, _("Day"), _("Uploads"), [Series(_("Uploads"), points, "bars")], decimals=0)


@login_required
def dashboard(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    missing, activity = list(selectors.without_score(access)), selectors.activity(access)
    baseline, below = selectors.below_baseline(access, number_in(request, "baseline"))
    members = members_by_team(access, [row.team_id for row in below[:LISTED]])
    context = {
        "students": students_of(access.course).count(),
        "missing": missing[:LISTED],
        "missing_count": len(missing),
        "activity": activity,
        "chart": _chart(activity),
        "baseline": baseline,
        "baselines": board_for(access, "public").baselines,
        "below": [(row, members[row.team_id]) for row in below[:LISTED]],
        "below_count": len(below),
        "listed": LISTED,
        "causes": selectors.commonest_rejections(access),
        "events": events(access, slug).defer("before", "after")[:EVENTS_SHOWN],
    }
    return render_page(request, access, "review/dashboard.html", context)


@login_required
def missing_csv(request: SignedInRequest, slug: str) -> HttpResponse:
    missing = selectors.without_score(open_competition(request.user, slug))
    header = (_("Name"), _("Email"), _("Student id"), _("Section"))
    rows = [(seat.name, seat.address, seat.student_id, seat.section) for seat in missing]
    return csv_download(f"{slug}-not-submitted.csv", [header, *rows])
