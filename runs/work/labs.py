"""The lab's fits, one for each turn of the worker, so that submissions get theirs in between."""

from dataclasses import asdict

import numpy as np

from competitions.models import Competition
from runs.models import Lab
from runs.selectors.labs import generator_of
from runs.work.bench import Bench, bench_of, program_of, run
from runs.work.errands import finish
from scoring.judge import read_predictions
from scoring.messages import Message, Refused
from scoring.sandbox.checking import key_for
from scoring.sandbox.lab import Design, bootstrap, fresh_draws


def next_fit(competition: Competition, pk: int) -> bool:
    """True while there are fits left."""
    waiting = Lab.objects.filter(pk=pk, status=Lab.State.PENDING)
    lab = waiting.select_related("submission").first()
    if lab is None:
        return False
    try:
        bench = bench_of(competition)
        design = _design(competition, lab, bench)
        predictions = bytes(lab.predictions) + _fit(competition, lab, bench, design)
    except Refused as refusal:
        which = {"number": lab.fits_done + 1, "fits": lab.fits}
        stopped = Message("The lab stopped at fit %(number)s of %(fits)s.", which)
        finish(lab, Lab.State.REJECTED, [stopped, *refusal.messages], log=lab.log, predictions=b"")
        return False
    if lab.fits_done + 1 < lab.fits:
        # If a second delivery got here first, this changes nothing.
        step = waiting.filter(fits_done=lab.fits_done)
        step.update(fits_done=lab.fits_done + 1, predictions=predictions)
        return True
    fits = np.frombuffer(predictions).reshape(lab.fits, -1)
    curves = design.curves(fits)
    results = {**asdict(design.terms(fits)), "curves": curves and asdict(curves)}
    finish(lab, Lab.State.DONE, fits_done=lab.fits, predictions=b"", **results)
    return False


def _design(competition: Competition, lab: Lab, bench: Bench) -> Design:
    generator = generator_of(competition)
    # A fit made before a change cannot be set beside one made after it.
    changed = competition.solution.created_at > lab.created_at
    if changed or (lab.method == Lab.Method.FRESH and generator is None):
        raise Refused(Message("The competition's data or metric has changed. Run the lab again."))
    if generator and lab.method == Lab.Method.FRESH:
        return fresh_draws(bench.layout, generator)
    return bootstrap(bench.layout, bench.train)


def _fit(competition: Competition, lab: Lab, bench: Bench, design: Design) -> bytes:
    case = design.case(lab.fits_done)
    ran = run(competition, program_of(lab.submission.file_name, lab.submission.file), case.files)
    lab.log = ran.log
    if ran.output is None:
        raise Refused(ran.detail or ran.outcome.message)
    values = read_predictions(key_for(bench.key, case), ran.output).values
    return values.astype(np.float64).tobytes()
