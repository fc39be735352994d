from django.db.models import Exists, OuterRef

from analysis.models import BoardAnalysis
from analysis.services import under_way
from common.sweeps import sweep
from competitions.models import CUSTOM, Competition
from competitions.services.jobs import request_job


@sweep
def analyse_changed_boards() -> None:
    """Scoring does not wait for this, and a burst of submissions makes one job."""
    for board in ("public", "private"):
        done = BoardAnalysis.objects.filter(
            competition=OuterRef("pk"), board=board, revision=OuterRef("revision")
        )
        asked = under_way("analyse_board", {"board": board}).filter(competition=OuterRef("pk"))
        changed = Competition.objects.filter(~Exists(done), ~Exists(asked))
        for competition in changed.exclude(current_solution__metric=CUSTOM).only("pk"):
            request_job(competition, "analyse_board", board=board)
