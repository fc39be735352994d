"""A team's own files, the class's write-ups, and the reader that both use."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common import files
from common.downloads import download
from common.requests import page_of, posted
from competitions.access import CompetitionAccess, open_competition
from competitions.models import Attachment
from competitions.views.frame import open_page, render_page
from review import rules
from review.forms import AttachForm
from review.reading import open_document, pdf_bytes
from review.selectors import attachments as selectors
from review.services import attachments as services


def reader(request: SignedInRequest, attachment: Attachment) -> dict[str, Any]:
    """The context of review/parts/reader.html. `?member=` is a file in a zip."""
    data, member = files.read(attachment.file), request.GET.get("member", "")
    return {
        "file": {"id": attachment.pk, "name": attachment.name},
        "document": open_document(attachment.name, data, member),
    }


@login_required
def attachments(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    if access.is_staff:
        return redirect("desk", slug)
    form = AttachForm(access, access.team, **posted(request))
    if request.method == "POST" and access.enrolment.pk and form.save():
        messages.success(request, _("Attached. Open each file to see what staff will see."))
        return redirect("attachments", slug)
    due = selectors.due_for(access, access.team)
    context = {
        "form": form,
        "attachments": selectors.managed(access),
        "due": due,
        "can_change": access.sees_task and access.now <= due,
        "can_publish": rules.write_ups_open(access.competition, access.now),
        "limits": {"files": rules.MOST_FILES, "megabytes": rules.MOST_BYTES // 2**20},
    }
    return render_page(request, access, "review/attachments.html", context)


@login_required
def attachment(request: SignedInRequest, slug: str, attachment_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    found = selectors.open_attachment(access, attachment_id)
    context = reader(request, found) | {"team_label": selectors.team_label(access, found.team)}
    tab = "attachments" if found.team == access.team else "write_ups"
    return render_page(request, access, "review/attachment.html", context, tab=tab)


@login_required
def attachment_file(request: SignedInRequest, slug: str, attachment_id: int) -> HttpResponseBase:
    found = selectors.open_attachment(open_competition(request.user, slug), attachment_id)
    return download(request, found.file, found.name, found.sha256)


@login_required
def attachment_pdf(request: SignedInRequest, slug: str, attachment_id: int) -> HttpResponse:
    """Plain bytes for the page's own script: the browser's PDF viewer would run a PDF's code."""
    found = selectors.open_attachment(open_competition(request.user, slug), attachment_id)
    data = pdf_bytes(files.read(found.file), request.GET.get("member", ""))
    if data is None:
        raise Http404
    headers = {"Content-Disposition": "attachment", "Cache-Control": "private, no-cache"}
    return HttpResponse(data, content_type="application/octet-stream", headers=headers)


def _back(access: CompetitionAccess, team_id: int) -> HttpResponse:
    slug = access.competition.slug
    return (
        redirect("desk_team", slug, team_id) if access.is_staff else redirect("attachments", slug)
    )


@login_required
@require_POST
def change_attachment(request: SignedInRequest, slug: str, attachment_id: int) -> HttpResponse:
    access = open_competition(request.user, slug)
    team_id = get_object_or_404(selectors.managed(access), pk=attachment_id).team_id
    action = request.POST.get("action")
    if action == "remove":
        services.remove(access, attachment_id)
    elif action in ("publish", "withdraw"):
        services.set_shared(access, attachment_id, action == "publish")
    return _back(access, team_id)


@login_required
def write_ups(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_page(request, slug)
    context = {
        "page": page_of(request, selectors.write_ups(access)),
        "is_open": rules.write_ups_open(access.competition, access.now),
    }
    return render_page(request, access, "review/write_ups.html", context)
