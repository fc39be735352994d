"""The administrator's pages."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import selectors
from accounts.forms import AddAccountForm, EmailForm, RightsForm
from accounts.requests import SignedInRequest
from accounts.services import administration as service
from common.refusals import shown_on
from common.requests import page_of, posted


@login_required
@never_cache
def administration(request: SignedInRequest) -> HttpResponse:
    accounts = selectors.accounts_for(request.user, request.GET.get("q", ""))
    form = AddAccountForm(**posted(request))
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        with shown_on(form):
            added, link = service.add_account(request.user, **form.cleaned_data)
            context = {"form": AddAccountForm(), "person": added, "link": link}
    context["page"] = page_of(request, accounts)
    context["unsent"] = selectors.unsent_letters(request.user)[:20]
    return render(request, "accounts/administration.html", context)


def _page(request: SignedInRequest, user_id: int, **shown: Any) -> HttpResponse:
    person = service.open_account(request.user, user_id)
    context = {
        "person": person,
        "seats": person.enrolments.select_related("course").order_by("course__name"),
        "rights_form": RightsForm(initial=model_to_dict(person)),
        "email_form": EmailForm(initial={"email": person.email}),
    }
    return render(request, "accounts/manage.html", context | shown)


@login_required
def manage(request: SignedInRequest, user_id: int) -> HttpResponse:
    form = RightsForm(**posted(request))
    if not form.is_valid():
        return _page(request, user_id)
    service.update_account(request.user, user_id, **form.cleaned_data)
    messages.success(request, _("The account is saved."))
    return redirect("manage_account", user_id)


@login_required
@require_POST
def confirm_address(request: SignedInRequest, user_id: int) -> HttpResponse:
    form = EmailForm(request.POST)
    if form.is_valid():
        with shown_on(form):
            service.confirm_address(request.user, user_id, form.cleaned_data["email"])
            messages.success(request, _("The address is confirmed."))
            return redirect("manage_account", user_id)
    return _page(request, user_id, email_form=form)


@login_required
@require_POST
@never_cache
def password_link(request: SignedInRequest, user_id: int) -> HttpResponse:
    return _page(request, user_id, link=service.reset_link(request.user, user_id))
