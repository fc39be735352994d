from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.refusals import shown_on
from common.requests import page_of, posted, searched
from common.templatetags.pages import moment
from competitions.access import open_competition
from competitions.forms.teams import ExtensionForm
from competitions.rules import calendar
from competitions.selectors.teams import extensions_for, recipients
from competitions.services import extensions as service
from competitions.views.frame import render_page


@login_required
def extensions(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    granted = extensions_for(access)
    form = ExtensionForm(**posted(request), initial={"who": searched(request, "who")})
    if form.is_valid():
        with shown_on(form):
            extension = service.grant(access, **form.terms())
            text = _("The extension was given.")
            if extension.closes_at:
                text = _(
                    "The extension was given. For the whole class, the reveal waits until %(time)s."
                )
                text %= {"time": moment(calendar.reveal_time(extension.competition))}
            messages.success(request, text)
            return redirect("extensions", slug)
    context = {
        "form": form,
        "who": form["who"].value(),
        "recipients": recipients(access),
        "page": page_of(request, granted),
    }
    return render_page(request, access, "competitions/staff/extensions.html", context)


@login_required
@require_POST
def revoke(request: SignedInRequest, slug: str, extension_id: int) -> HttpResponse:
    service.revoke(open_competition(request.user, slug), extension_id)
    return redirect("extensions", slug)
