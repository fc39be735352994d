"""From an instructor's files to a draft competition, which the next page checks and publishes."""

from pathlib import PurePath
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from common.refusals import reasons, say, shown_on
from common.requests import posted, searched
from common.slugs import free_slug
from competitions.access import open_competition
from competitions.forms.data import KaggleFilesForm, SplitForm, TableForm, split_initial
from competitions.forms.metric import MetricForm, metric_initial
from competitions.forms.settings import BasicsForm
from competitions.models import Competition, SourceTable
from competitions.services import splitting
from competitions.services.competitions import create_competition, update_competition
from competitions.services.preparing import DataChange
from competitions.views.frame import render_page
from courses.access import Access, open_course
from scoring.datasets import describe, suggest
from scoring.messages import Refused
from scoring.tables import Table


def _teaching(request: SignedInRequest, course: str) -> Access:
    access = open_course(request.user, course)
    access.require_instructor()
    return access


def _show(request: SignedInRequest, access: Access, page: str, **context: Any) -> HttpResponse:
    context |= {"access": access, "tab": "course"}
    return render(request, f"competitions/new/{page}.html", context)


def _create(access: Access, basics: BasicsForm, data: DataChange) -> HttpResponse:
    title, slug = basics.cleaned_data["title"], basics.cleaned_data["slug"]
    slug = slug or free_slug(Competition.objects.all(), title, "competition")
    create_competition(access, slug, basics.settings(), data)
    return redirect("manage", slug)


@login_required
def start(request: SignedInRequest, course: str) -> HttpResponse:
    access = _teaching(request, course)
    form = TableForm(**posted(request))
    if form.is_valid():
        with shown_on(form):
            source = splitting.keep_table(access, form.cleaned_data["table"])
            return redirect("competition_from_table", course, source.pk)
    return _show(request, access, "start", form=form)


@login_required
def from_files(request: SignedInRequest, course: str) -> HttpResponse:
    access = _teaching(request, course)
    sent = posted(request)
    basics, files, metric = BasicsForm(**sent), KaggleFilesForm(**sent), MetricForm(**sent)
    if all([basics.is_valid(), files.is_valid(), metric.is_valid()]):
        with shown_on(basics):
            solution = files.cleaned_data["solution"]
            data = DataChange(files.new_files(), solution=solution, metric=metric.choice())
            return _create(access, basics, data)
    return _show(request, access, "files", basics=basics, files=files, metric_form=metric)


def _split_forms(
    request: SignedInRequest, table: Table, earlier: dict[str, Any]
) -> tuple[SplitForm, MetricForm, dict[str, Any]]:
    """The forms start from Referee's suggestion for `?target=`, or else from `earlier`."""
    description = describe(table)
    asked = request.POST.get("target") or searched(request, "target")
    target = asked if asked in table.names else earlier.get("target", description.target)
    initial: dict[str, Any] = {"target": target}
    context: dict[str, Any] = {"description": description}
    try:
        suggestion = suggest(table, target)
        initial |= {"method": suggestion.split, "metric": suggestion.metric}
        context["advice"] = say(suggestion.reason)
    except Refused as refused:
        context["trouble"] = reasons(refused)
    if target == earlier.get("target"):
        initial |= earlier
    split = SplitForm(table.names, **posted(request), initial=initial)
    metric = MetricForm(**posted(request), initial=initial)
    return split, metric, context | {"split": split, "metric_form": metric}


@login_required
def from_table(request: SignedInRequest, course: str, table_id: int) -> HttpResponse:
    access = _teaching(request, course)
    source = get_object_or_404(SourceTable, course=access.course, pk=table_id)
    split, metric, context = _split_forms(request, splitting.table_of(source), {})
    title = PurePath(source.name).name.partition(".")[0].replace("_", " ").capitalize()
    basics = BasicsForm(**posted(request), initial={"title": title})
    if all([basics.is_valid(), split.is_valid(), metric.is_valid()]):
        with shown_on(basics):
            plan = split.plan(splitting.fresh_seed())
            return _create(access, basics, splitting.split_data(source, plan, metric.choice()))
    return _show(request, access, "table", source=source, basics=basics, **context)


@login_required
def split_again(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    access.require_instructor()
    competition = access.competition
    if not (source := splitting.source_to_split_again(competition)):
        raise PermissionDenied(_("Only a draft made from one table can be split again."))
    plan = splitting.plan_of(competition.split)
    earlier = split_initial(plan) | metric_initial(competition.solution)
    split, metric, context = _split_forms(request, splitting.table_of(source), earlier)
    if all([split.is_valid(), metric.is_valid()]):
        with shown_on(split):
            data = splitting.split_data(source, split.plan(plan.seed), metric.choice())
            update_competition(access, data=data)
            return redirect("manage", slug)
    context["source"] = source
    return render_page(request, access, "competitions/staff/split.html", context, tab="manage")
