"""Files that leave the site. Pages and the API both send them from here."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from accounts.requests import SignedInRequest
from common.downloads import download
from common.spreadsheets import csv_download
from competitions.access import open_competition, open_submission
from competitions.selectors.boards import BoardName, board_for, members_by_team
from competitions.selectors.data import files_for
from courses import audit
from scoring.messages import Message

KAGGLE_COLUMNS = (
    *("Rank", "TeamId", "TeamName", "LastSubmissionDate"),
    *("Score", "SubmissionCount", "TeamMemberUserNames"),
)


def asked_board(request: SignedInRequest, default: BoardName = "public") -> BoardName:
    boards: dict[str | None, BoardName] = {"public": "public", "private": "private"}
    return boards.get(request.GET.get("board"), default)


@login_required
def data_file(request: SignedInRequest, slug: str, file_id: int) -> HttpResponseBase:
    file = get_object_or_404(files_for(open_competition(request.user, slug)), pk=file_id)
    return download(request, file.file, file.name, file.sha256)


@login_required
def solution(request: SignedInRequest, slug: str) -> HttpResponseBase:
    access = open_competition(request.user, slug)
    if not access.sees_solution:
        raise PermissionDenied(_("Only the course's instructors can download the solution."))
    if access.is_instructor:
        audit.record(access, Message("Downloaded the solution."))
    found = access.competition.solution
    return download(request, found.file, found.file_name, found.sha256)


@login_required
def submission_file(request: SignedInRequest, submission_id: int) -> HttpResponseBase:
    """`?part=output` is what a program predicted, which could carry hidden rows."""
    access, submission = open_submission(request.user, submission_id)
    if request.GET.get("part") != "output":
        return download(request, submission.file, submission.file_name, submission.sha256)
    access.require_staff()
    if not submission.output:
        raise Http404
    return download(request, submission.output, "submission.csv")


@login_required
def board_csv(request: SignedInRequest, slug: str) -> HttpResponse:
    access = open_competition(request.user, slug)
    board = board_for(access, asked_board(request))
    members = members_by_team(access) if access.is_staff else {}
    rows = [
        (
            *(row.rank, row.team_id, row.name, row.last_at.isoformat(timespec="seconds")),
            *(row.score, row.entries),
            ",".join(person.email or str(person) for person in members.get(row.team_id, [])),
        )
        for row in board.ranked
    ]
    return csv_download(f"{slug}-{board.name}-leaderboard.csv", [KAGGLE_COLUMNS, *rows])
