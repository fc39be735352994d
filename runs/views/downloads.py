"""Files that a page and the API send alike."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from common.downloads import download
from competitions.access import CompetitionAccess
from competitions.selectors.starters import starter_task
from scoring.sandbox import starters


def starter(access: CompetitionAccess, name: str) -> HttpResponse:
    if name not in starters.NAMES:
        raise Http404
    if not access.sees_task:
        raise PermissionDenied(_("The starters appear when the competition opens."))
    return HttpResponse(
        starters.starter(name, starter_task(access.competition), _),
        content_type="application/octet-stream",
        headers={"Content-Disposition": content_disposition_header(True, name) or ""},
    )


def metric(request: HttpRequest, access: CompetitionAccess) -> HttpResponseBase:
    access.require_instructor()
    solution = access.competition.solution
    if not solution.scorer:
        raise Http404
    return download(request, solution.scorer, solution.scorer_name)
