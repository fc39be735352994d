"""Editing the scheme, with the grades that it would give beside it."""

import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.requests import SignedInRequest
from common.requests import typed
from competitions.access import CompetitionAccess, open_competition
from competitions.views.frame import render_page
from grading.forms.actions import Done, act
from grading.forms.editor import Draft, Errors, about, forms_for, read_draft
from grading.rules.base import RULES
from grading.rules.presets import PRESETS
from grading.rules.schemes import Scheme
from grading.rules.settings import settings_of
from grading.selectors.distribution import component_means, distribution_of
from grading.selectors.gradebook import gradebook_of
from grading.selectors.schemes import baseline_names, checked_scheme, scheme_json
from grading.services.schemes import set_scheme


@login_required
def edit(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    baselines = baseline_names(access.competition)
    if request.method != "POST":
        return _page(request, access, Done(scheme_json(access)), baselines)
    draft = read_draft(request.POST, baselines)
    if action := request.POST.get("do"):
        return _page(request, access, act(access, draft, action, baselines), baselines)
    try:
        set_scheme(access, draft, typed(request, "reason"))
    except ValidationError as error:
        return _page(request, access, Done(draft), baselines, error.message_dict)
    messages.success(request, _("The grading scheme is saved."))
    return redirect("grades", slug)


def _page(
    request: SignedInRequest,
    access: CompetitionAccess,
    done: Done,
    baselines: list[str],
    errors: Errors | None = None,
) -> HttpResponse:
    components, whole = forms_for(done.draft, baselines, errors or {})
    context = {
        "components": components,
        "whole": whole,
        "done": done,
        "refused": _worded(done.draft, errors or {}),
        "rules": map(about, RULES.values()),
        "presets": PRESETS,
        **_preview(access, done.draft),
    }
    return render_page(request, access, "grading/editor.html", context, tab="grades")


@login_required
@require_POST
def preview(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    draft = read_draft(request.POST, baseline_names(access.competition))
    return render(request, "grading/parts/preview.html", _preview(access, draft))


def _preview(access: CompetitionAccess, draft: Draft) -> dict[str, Any]:
    try:
        scheme = checked_scheme(access.competition, draft)
    except ValidationError as error:
        return {"faults": _worded(draft, error.message_dict)}
    book = gradebook_of(access, scheme=scheme)
    return {
        "book": book,
        "distribution": distribution_of(book),
        "means": component_means(book),
        "waits_for": next(filter(None, (row.grade.waits_for for row in book.rows)), None),
    }


def _worded(draft: Draft, errors: Errors) -> list[str]:
    """Each error, with the place that the form gives it instead of its path."""
    found = []
    for path, texts in errors.items():
        kind: object = Scheme
        name, places = path, []
        if inside := re.fullmatch(r"components\[(\d+)\]\.(\w+)", path):
            index, name = int(inside[1]), inside[2]
            kind = RULES[draft["components"][index]["rule"]]
            places.append(_("Component %(number)s") % {"number": index + 1})
        places += [str(one.field.label) for one in settings_of(kind) if one.name == name]
        found += [capfirst(f"{', '.join(places)}: {text}" if places else text) for text in texts]
    return found
