"""From a code submission to its predictions: a trial run, the hidden run, and a training run."""

from dataclasses import dataclass

from competitions.hooks import Produced
from competitions.models import Submission
from competitions.work.judging import stored
from runs.models import Run
from runs.work.bench import Bench, bench_of, program_of, run
from runs.work.metrics import scorer_of
from scoring.judge import Verdict
from scoring.messages import Message, Refused
from scoring.sandbox import config
from scoring.sandbox.cases import Case, find, take
from scoring.sandbox.checking import check
from scoring.sandbox.config import Outcome
from scoring.sandbox.custom import Scorer
from scoring.sandbox.programs import Program

TRIAL_FAILED = Message(
    "The trial run, on rows held out of the training data, did not succeed. It used no attempt."
)
HIDDEN_FAILED = Message("The hidden run did not succeed, and it used an attempt.")
TRACEBACK_END = 300


def produce(submission: Submission) -> Produced:
    submission.runs.all().delete()  # of a try that our own fault cut short
    try:
        program = program_of(submission.file_name, submission.file)
    except Refused as refusal:
        return Produced(errors=refusal.messages, charged=False)
    try:
        bench = bench_of(submission.competition)
        scorer = scorer_of(submission.competition.solution)
    except Refused as refusal:
        if submission.team_id:
            raise  # not the student's fault: it fails, and can be scored again as on time
        return Produced(errors=refusal.messages, charged=False)
    runs = _Runs(submission, program, bench, scorer)
    if errors := runs.trial():
        return Produced(errors=[TRIAL_FAILED, *errors], charged=False)
    hidden = runs.hidden()
    if hidden.output is None:
        return Produced(errors=[HIDDEN_FAILED, hidden.outcome.message])
    return Produced(hidden.output, runs.training())


@dataclass(frozen=True)
class _Runs:
    submission: Submission
    program: Program
    bench: Bench
    scorer: Scorer | None

    def trial(self) -> list[Message]:
        layout, train = self.bench.layout, self.bench.train
        kept, held = layout.hold_out(train, self.bench.key.n_rows)
        case = layout.case(take(train, kept), take(train, held))
        ran, verdict = self._in_the_open(Run.Kind.TRIAL, case)
        if ran.outcome is not Outcome.ERROR or not ran.log.strip():
            return verdict.errors
        # Whoever submits from a terminal sees the errors, and not the page with the log.
        end = "\n".join(ran.log.strip().splitlines()[-3:])[-TRACEBACK_END:]
        return [*verdict.errors, Message("The log ends: %(text)s", {"text": end})]

    def hidden(self) -> config.Run:
        bench = self.bench
        inputs = bench.layout.hidden(bench.train, bench.test, bench.key.ids)
        ran = run(self.submission.competition, self.program, inputs)
        self._record(Run.Kind.HIDDEN, ran, _of_run(ran))
        return ran

    def training(self) -> bytes | None:
        """The same rule's predictions for its own training rows. A failure here costs nothing."""
        layout, train = self.bench.layout, self.bench.train
        if not all(find(train, target) for target in layout.targets):
            return None
        ran, verdict = self._in_the_open(Run.Kind.TRAINING, layout.case(train, train))
        return ran.output if verdict.public is not None and find(train, layout.id_column) else None

    def _in_the_open(self, kind: Run.Kind, case: Case) -> tuple[config.Run, Verdict]:
        ran = run(self.submission.competition, self.program, case.files)
        if ran.output is None:
            verdict = _of_run(ran)
        else:
            verdict = check(self.bench.key, case, ran.output, self.scorer)
        self._record(kind, ran, verdict)
        return ran, verdict

    def _record(self, kind: Run.Kind, ran: config.Run, verdict: Verdict) -> None:
        unusable = ran.outcome is Outcome.OK and verdict.errors
        fields = {
            "outcome": Outcome.BAD_OUTPUT if unusable else ran.outcome,
            "log": ran.log,
            "errors": stored(verdict.errors),
            "notices": stored(verdict.notices),
            "score": verdict.public,
            "seconds": ran.seconds,
            "memory_mb": ran.peak_memory_mb,
        }
        Run.objects.update_or_create(submission=self.submission, kind=kind, defaults=fields)


def _of_run(ran: config.Run) -> Verdict:
    return Verdict("rejected", errors=[ran.detail]) if ran.detail else Verdict("scored")
