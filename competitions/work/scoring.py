"""Scoring one claimed submission, and putting its result on the boards."""

from dataclasses import asdict

from django.utils import timezone

from common import files, queue
from competitions.hooks import registry
from competitions.models import CUSTOM, Competition, Status, Submission
from competitions.rules import finals
from competitions.selectors.candidates import candidates_by_team
from competitions.services import standings
from competitions.services.locking import locked
from competitions.work import leases
from competitions.work.judging import Outcome, assess, climbs, stored
from scoring.messages import Message
from scoring.statistics.folds import compare_folds

OUR_FAULT = Message(
    "Referee could not score this upload. The fault is ours, so it used no attempt. You can have "
    "it scored again, and it keeps the time at which it arrived."
)


def folder_of(competition: Competition) -> str:
    return f"courses/{competition.course_id}"


def queue_for(competition: Competition, is_code: bool) -> str:
    """Whatever needs the sandbox waits apart, so that it never delays a plain file."""
    return queue.CODE if is_code or competition.solution.metric == CUSTOM else queue.SCORING


def score(submission: Submission) -> None:
    if submission.is_code and not submission.output and not _run_code(submission):
        return
    competition = submission.competition
    step = _last_step(competition, submission)
    outcome = assess(submission, competition.solution, step)
    fields = vars(outcome) | {"charged": submission.charged and _costs(submission, outcome)}
    if submission.folds and outcome.status == Status.SCORED:
        fields["fold_test"] = asdict(compare_folds(**submission.folds))
    with locked(competition) as fresh:
        same_solution = fresh.current_solution_id == competition.current_solution_id
        if same_solution and _last_step(fresh, submission) == step:
            _finish(fresh, submission, fields)
        else:
            leases.release(submission, tries=0, queue=queue_for(fresh, submission.is_code))


def fail(submission: Submission, fault: str) -> None:
    fields = vars(Outcome(Status.FAILED, errors=stored([OUR_FAULT])))
    leases.held(submission).update(
        **fields, charged=False, fault=fault, claim=None, finished_at=timezone.now()
    )


def _costs(submission: Submission, outcome: Outcome) -> bool:
    """A rejected file gives its attempt back. A hidden run does not, since it saw the inputs."""
    return outcome.status == Status.SCORED or submission.is_code


def _last_step(competition: Competition, submission: Submission) -> Submission | None:
    solution = competition.solution
    if not (submission.team_id and climbs(submission, solution)):
        return None
    groups = candidates_by_team(competition, [submission.team_id]).values()
    steps = [one for group in groups for one in group if not one.withheld]
    ordered = finals.by_public(steps, solution.higher_is_better)
    return Submission.objects.get(pk=ordered[0].id) if ordered else None


def _run_code(submission: Submission) -> bool:
    """Run the program and keep what it predicted. False if that is the end of it."""
    produced = registry.guarded().produce(submission)
    if produced.predictions is None:
        outcome = Outcome(
            Status.REJECTED,
            errors=stored(produced.errors),
            staff_notes=stored(produced.staff_notes),
        )
        charged = submission.charged and produced.charged
        with locked(submission.competition) as fresh:
            _finish(fresh, submission, vars(outcome) | {"charged": charged})
        return False
    folder = folder_of(submission.competition)
    submission.output = files.store(folder, produced.predictions).key
    if produced.train_predictions is not None:
        submission.train_file = files.store(folder, produced.train_predictions).key
    leases.held(submission).update(output=submission.output, train_file=submission.train_file)
    return True


def _finish(competition: Competition, submission: Submission, fields: dict[str, object]) -> None:
    mine = leases.held(submission)
    # The team is read again: it may have merged while this was being scored.
    team_ids = list(mine.values_list("team", flat=True))
    mine.update(
        **fields, solution=competition.solution, claim=None, fault="", finished_at=timezone.now()
    )
    if not team_ids or fields["status"] != Status.SCORED or submission.practice:
        return
    if submission.role == Submission.Role.ENTRY:
        standings.refresh_teams(competition, team_ids)
    elif submission.role == Submission.Role.BASELINE:
        standings.refresh_baselines(competition)
