"""Runs a team's attached code on the published files, and compares it with what they uploaded."""

from contextlib import ExitStack
from dataclasses import asdict

from common import files
from competitions.models import CUSTOM, Competition, DataFile
from competitions.selectors.keys import key_of
from runs.models import Reproduction
from runs.work import metrics
from runs.work.bench import program_of, run
from runs.work.errands import finish
from scoring.judge import judge
from scoring.messages import Refused
from scoring.sandbox.checking import agreement
from scoring.sandbox.running import OUTPUT, SAMPLE, TEST, TRAIN

USUAL_NAMES = {DataFile.Role.TRAIN: TRAIN, DataFile.Role.TEST: TEST, DataFile.Role.SAMPLE: SAMPLE}


def reproduce(competition: Competition, pk: int) -> None:
    for errand in Reproduction.objects.filter(pk=pk, status=Reproduction.State.PENDING):
        try:
            results = _compare(competition, errand, _output(competition, errand))
        except Refused as refusal:
            finish(errand, errand.State.REJECTED, refusal.messages, log=errand.log)
        else:
            finish(errand, errand.State.DONE, log=errand.log, **results)


def _output(competition: Competition, errand: Reproduction) -> bytes:
    """The code was written for the files as they were published, so it gets them unchanged."""
    program = program_of(errand.attachment.name, errand.attachment.file)
    with ExitStack() as stack:
        inputs = {}
        for file in competition.files.filter(role__in=USUAL_NAMES):
            path = stack.enter_context(files.local_path(file.file))
            inputs[file.name] = inputs[USUAL_NAMES[DataFile.Role(file.role)]] = path
        inputs.pop(OUTPUT, None)
        ran = run(competition, program, inputs)
    errand.log = ran.log
    if ran.output is None:
        raise Refused(ran.detail or ran.outcome.message)
    return ran.output


def _compare(competition: Competition, errand: Reproduction, output: bytes) -> dict[str, object]:
    solution = competition.solution
    key = key_of(solution)
    if solution.metric == CUSTOM:
        verdict, notes = metrics.judge(solution, key, output)
    else:
        verdict, notes = judge(key, output), []
    if verdict.errors:
        raise Refused(*(notes or verdict.errors))
    found = agreement(key, files.read(errand.submission.predictions), output)
    return {**asdict(found), "public_score": verdict.public, "private_score": verdict.private}
