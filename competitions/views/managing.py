"""The instructor's pages for the data, the check before publishing, and the settings."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import posted, typed
from competitions.access import open_competition
from competitions.forms.data import DataFilesForm
from competitions.forms.settings import SettingsForm
from competitions.selectors.check import check_of
from competitions.services import competitions
from competitions.services.preparing import DataChange
from competitions.services.splitting import source_to_split_again
from competitions.views.frame import render_page


def overrides_check(request: SignedInRequest, slug: str) -> bool:
    """Going ahead despite the check takes typing the competition's short name."""
    return typed(request, "despite").strip() == slug


@login_required
def manage(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    check = check_of(access)
    form = DataFilesForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            change, despite = DataChange(add=form.new_files()), overrides_check(request, slug)
            competitions.update_competition(access, data=change, despite_check=despite)
            messages.success(request, _("The files were added and checked."))
            return redirect("manage", slug)
    context = {
        "check": check,
        "form": form,
        "files": access.competition.files.defer("preview"),
        "can_split_again": source_to_split_again(access.competition),
    }
    return render_page(request, access, "competitions/staff/manage.html", context)


@login_required
@require_POST
def publish(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    published = typed(request, "published") == "yes"
    despite = overrides_check(request, slug)
    competitions.update_competition(access, publish=published, despite_check=despite)
    if published:
        messages.success(request, _("Published. Students now find it on the course's page."))
    return redirect("competition" if published else "manage", slug)


@login_required
@require_POST
def remove_file(request: SignedInRequest, slug: str, file_id: int) -> HttpResponse:
    competitions.remove_data_file(open_competition(request.user, slug), file_id)
    return redirect("manage", slug)


@login_required
def settings(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    form = SettingsForm(access.competition, **posted(request))
    if form.is_valid():
        with shown_on(form):
            reason = form.cleaned_data["reason"]
            competitions.update_competition(access, form.changes(), reason=reason)
            messages.success(request, _("The settings were saved."))
            return redirect("competition_settings", slug)
    return render_page(request, access, "competitions/staff/settings.html", {"form": form})


@login_required
@require_POST
def delete(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    competitions.delete_competition(access, typed(request, "confirm").strip())
    messages.success(request, _("The competition was deleted."))
    return redirect("course", access.course.slug)
