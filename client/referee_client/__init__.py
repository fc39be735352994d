"""Work with a Referee site from Python.

import referee_client as referee

referee.login("https://referee.example.org")
referee.download("houses")
referee.submit(frame, "houses", "Ridge regression")
"""

from referee_client.errors import RefereeError
from referee_client.library import download, leaderboard, login, select, submissions, submit
from referee_client.results import Result, Rows

__all__ = [
    "RefereeError",
    "Result",
    "Rows",
    "download",
    "leaderboard",
    "login",
    "select",
    "submissions",
    "submit",
]
