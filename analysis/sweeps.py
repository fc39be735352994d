from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from analysis.models import BoardAnalysis
from analysis.services import under_way
from common.queue import SCORING
from common.sweeps import sweep
from competitions.models import CUSTOM, Competition, Submission
from competitions.services.jobs import request_job
from competitions.work.leases import ready

PATIENCE = timedelta(seconds=30)


@sweep
def analyse_changed_boards() -> None:
    """A burst of submissions makes one job, which gives way to uploads that wait for a score."""
    rush = ready(Submission, SCORING).exists()
    resting = Q(rest_until__gt=timezone.now() - PATIENCE * rush)
    for board in ("public", "private"):
        done = BoardAnalysis.objects.filter(
            Q(revision=OuterRef("revision")) | resting, competition=OuterRef("pk"), board=board
        )
        asked = under_way("analyse_board", {"board": board}).filter(competition=OuterRef("pk"))
        changed = Competition.objects.filter(~Exists(done), ~Exists(asked))
        for competition in changed.exclude(current_solution__metric=CUSTOM).only("pk"):
            request_job(competition, "analyse_board", board=board)
