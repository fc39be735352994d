"""What this app shows inside the competition's own pages."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from competitions.access import CompetitionAccess
from competitions.models import Status, Submission
from competitions.selectors.submissions import Entry
from runs.selectors.labs import has_lab
from runs.selectors.runs import progress_of


def submission(
    request: HttpRequest, access: CompetitionAccess, submission: Submission, entry: Entry
) -> str:
    if not submission.is_code:
        return ""
    context = {
        "number": submission.pk,
        "progress": progress_of(access, submission),
        "offers_lab": submission.status == Status.SCORED and has_lab(access.competition),
        "is_staff": access.is_staff,
        "decimals": access.competition.decimals,
    }
    return render_to_string("runs/parts/runs.html", context, request)


def scoring(request: HttpRequest, access: CompetitionAccess) -> str:
    return render_to_string("runs/parts/scoring.html", {"competition": access.competition}, request)
