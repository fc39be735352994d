"""From a stored file to its result. Nothing here writes to the database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from common import files
from competitions.hooks import registry
from competitions.models import CUSTOM, Solution, Status, Submission
from competitions.selectors.keys import key_of, training_key_of
from scoring.judge import Verdict, judge, read_predictions
from scoring.messages import Message, Refused
from scoring.statistics import ladder

BAD_OUTPUT = Message(
    "Bad output: on the hidden test set, the program wrote a submission.csv that cannot be scored."
)


@dataclass
class Outcome:
    """A status, and the fields of a Result."""

    status: str
    public_score: float | None = None
    private_score: float | None = None
    shown_score: float | None = None
    withheld: bool = False
    secondary_public: dict[str, float | None] = field(default_factory=dict)
    secondary_private: dict[str, float | None] = field(default_factory=dict)
    train_score: float | None = None
    notices: list[dict[str, Any]] = field(default_factory=list)
    errors: list[dict[str, Any]] = field(default_factory=list)
    staff_notes: list[dict[str, Any]] = field(default_factory=list)


def stored(messages: Iterable[Message]) -> list[dict[str, Any]]:
    return [message.to_json() for message in messages]


def prediction_bytes(submission: Submission, solution: Solution) -> bytes:
    return files.read(solution.constant if submission.constant else submission.predictions)


def predictions_of(submission: Submission, solution: Solution) -> Any:
    """A scored submission's predictions, in the order of the answer key's rows."""
    return read_predictions(key_of(solution), prediction_bytes(submission, solution)).values


def assess(submission: Submission, solution: Solution, step: Submission | None = None) -> Outcome:
    """`step` is the team's last step up the Ladder, with its `shown_score` under `solution`."""
    key, data = key_of(solution), prediction_bytes(submission, solution)
    staff_notes: Sequence[Message] = ()
    if solution.metric == CUSTOM:
        verdict, staff_notes = registry.guarded().judge(solution, key, data)
    else:
        verdict = judge(key, data)
    outcome = _outcome(verdict, staff_notes, hidden_run=submission.is_code)
    if outcome.status != Status.SCORED:
        return outcome
    if not solution.n_private:
        outcome.private_score = outcome.public_score
    if step:
        assert verdict.predictions is not None
        if not ladder.improves(key, verdict.predictions, predictions_of(step, solution)):
            outcome.shown_score, outcome.withheld = step.shown_score, True
    if submission.train_file and solution.metric != CUSTOM:
        _add_training_score(outcome, submission, solution)
    return outcome


def _outcome(verdict: Verdict, staff_notes: Sequence[Message], hidden_run: bool) -> Outcome:
    notices, errors = verdict.notices, verdict.errors
    if hidden_run:
        # A message quotes the file, and a program could have put hidden rows in it.
        staff_notes = [*staff_notes, *errors, *notices]
        notices, errors = [], [BAD_OUTPUT] if errors else []
    return Outcome(
        status=verdict.status,
        public_score=verdict.public,
        private_score=verdict.private,
        shown_score=verdict.public,
        secondary_public=dict(verdict.secondary_public),
        secondary_private=dict(verdict.secondary_private),
        notices=stored(notices),
        errors=stored(errors),
        staff_notes=stored(staff_notes),
    )


def _add_training_score(outcome: Outcome, submission: Submission, solution: Solution) -> None:
    try:
        verdict = judge(training_key_of(solution), files.read(submission.train_file))
        outcome.train_score, causes = verdict.public, verdict.errors
    except Refused as refused:
        causes = refused.messages
    outcome.notices += stored(
        Message("The predictions for the training rows were left out. %(cause)s", {"cause": cause})
        for cause in causes
    )


def climbs(submission: Submission, solution: Solution) -> bool:
    """Whether the Ladder decides what this submission shows."""
    return solution.ladder and submission.team_id is not None and not submission.practice


def assess_in_turn(
    submissions: Iterable[Submission], solution: Solution
) -> Iterator[tuple[Submission, Outcome]]:
    """One team's submissions, oldest first, climbing the Ladder afresh if there is one."""
    step = None
    for submission in submissions:
        on_ladder = climbs(submission, solution)
        outcome = assess(submission, solution, step if on_ladder else None)
        counts = outcome.status == Status.SCORED and not submission.invalid_reason
        if on_ladder and counts and not outcome.withheld:
            step, submission.shown_score = submission, outcome.shown_score
        yield submission, outcome
