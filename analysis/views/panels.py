"""What a submission's own page says about overfitting."""

from django.http import HttpRequest
from django.template.loader import render_to_string

from analysis.selectors.overfitting import fit_of
from analysis.selectors.reports import has_report
from analysis.views import charts
from competitions.access import CompetitionAccess
from competitions.models import CUSTOM, Status, Submission
from competitions.selectors.submissions import Entry

FEW_FOLDS = 6  # with fewer, Wilcoxon's two-sided p cannot fall below 0.05


def submission(
    request: HttpRequest, access: CompetitionAccess, submission: Submission, entry: Entry
) -> str:
    if entry.status != Status.SCORED:
        return ""
    fit, folds = fit_of(access, entry), submission.folds
    context = {
        "competition": access.competition,
        "fit": fit,
        "test": entry.fold_test,
        "folds": charts.folds(**folds) if folds and entry.fold_test else None,
        "few_folds": folds and len(folds["train"]) < FEW_FOLDS,
        "comparable": fit.public_score is not None and access.competition.solution.metric != CUSTOM,
        "has_report": has_report(access, submission),
    }
    return render_to_string("analysis/submission.html", context)
