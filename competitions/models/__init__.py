from competitions.models.attachments import Attachment
from competitions.models.competition import SETTINGS, Competition, Kind
from competitions.models.data import CUSTOM, DataFile, Solution, SourceTable
from competitions.models.submissions import Rescored, Standing, Submission
from competitions.models.teams import Extension, Member, Team, TeamInvitation
from competitions.models.work import PENDING, Job, Leased, Status

__all__ = [
    "CUSTOM",
    "PENDING",
    "SETTINGS",
    "Attachment",
    "Competition",
    "DataFile",
    "Extension",
    "Job",
    "Kind",
    "Leased",
    "Member",
    "Rescored",
    "Solution",
    "SourceTable",
    "Standing",
    "Status",
    "Submission",
    "Team",
    "TeamInvitation",
]
