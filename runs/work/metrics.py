"""Custom metrics: scoring with one, and trying a new one before it takes over."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from common import files
from common.refusals import Unavailable, reasons
from competitions.access import open_competition
from competitions.models import CUSTOM, Competition, DataFile, Solution
from competitions.selectors.keys import data_file
from competitions.services.competitions import update_competition
from competitions.services.preparing import DataChange, MetricChoice, NewFile, latest_solution
from runs.models import MetricDraft
from runs.selectors.limits import metric_limits, site_sandbox
from runs.work.bench import columns_of
from runs.work.errands import finish
from scoring.answer_key import AnswerKey, ScoringConfig, prepare
from scoring.datasets import constant_predictions
from scoring.judge import Verdict
from scoring.messages import Message, Refused
from scoring.sandbox.custom import Scorer, read_metric

SAMPLE_FAILED = Message(
    "The metric could not score the sample submission, so nothing was changed. If it takes other "
    "columns than the solution has, first add a sample_submission.csv of your own to the data."
)


def scorer_of(solution: Solution) -> Scorer | None:
    if solution.metric != CUSTOM:
        return None
    if not solution.scorer:
        raise Refused(Message("The custom metric has no script yet. Upload one under Scoring."))
    return _scorer(solution.scorer_name, files.read(solution.scorer))


def _scorer(name: str, source: bytes) -> Scorer:
    return Scorer(site_sandbox(), read_metric(name, source), metric_limits())


def judge(solution: Solution, key: AnswerKey, data: bytes) -> tuple[Verdict, list[Message]]:
    try:
        scorer = scorer_of(solution)
    except Refused as refusal:
        return Verdict("rejected", errors=refusal.messages), []
    assert scorer is not None
    return scorer.judge(key, columns_of(str(solution.file)), data)


def try_draft(competition: Competition, pk: int) -> None:
    for draft in MetricDraft.objects.filter(pk=pk, status=MetricDraft.State.PENDING):
        try:
            verdict = _score_the_sample(competition, draft)
            if MetricDraft.objects.filter(pk=pk).exists():
                _adopt(competition, draft)
        except Unavailable:
            raise  # ours, and tried again
        except Refused as refusal:
            finish(draft, draft.State.REJECTED, refusal.messages, source=b"")
        except (ValidationError, PermissionDenied) as refusal:
            cause = Message("Nothing was changed. %(cause)s", {"cause": " ".join(reasons(refusal))})
            finish(draft, draft.State.REJECTED, [cause], source=b"")
        else:
            scores = {"public_score": verdict.public, "private_score": verdict.private}
            finish(draft, draft.State.DONE, source=b"", **scores)


def _score_the_sample(competition: Competition, draft: MetricDraft) -> Verdict:
    solution = latest_solution(competition)
    assert solution is not None
    key = prepare(files.read(solution.file), ScoringConfig(CUSTOM, id_column=solution.id_column))
    own = competition.files.filter(role=DataFile.Role.SAMPLE, automatic=False).first()
    if own:
        sample = files.read(own.file)
    else:
        train = data_file(competition, DataFile.Role.TRAIN)
        sample = constant_predictions(key, files.read(train.file) if train else None)
    scorer = _scorer(draft.name, bytes(draft.source))
    verdict, notes = scorer.judge(key, columns_of(str(solution.file)), sample)
    if notes or verdict.errors:
        raise Refused(SAMPLE_FAILED, *(notes or verdict.errors))
    return verdict


def _adopt(competition: Competition, draft: MetricDraft) -> None:
    """As the instructor who saved it, who must still be one."""
    gone = Refused(Message("Whoever saved the metric has left the course. Save it again."))
    if draft.author is None or draft.author.user is None:
        raise gone
    try:
        access = open_competition(draft.author.user, competition.slug)
    except Http404:
        raise gone from None
    scorer = NewFile(draft.name, bytes(draft.source))
    choice = MetricChoice(CUSTOM, scorer=scorer, higher_is_better=draft.higher_is_better)
    update_competition(access, data=DataChange(metric=choice), reason=draft.reason)
