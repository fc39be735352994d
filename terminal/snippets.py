"""Lines to paste. They hold no token, so they are safe in a notebook that is handed in."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from competitions.access import CompetitionAccess
from competitions.models import DataFile, Kind
from competitions.selectors.data import files_for

MOST_FILES = 5

SHELL = """\
referee login {url}
referee competitions download -c {slug}
referee competitions submit -c {slug} -f {file} -m "{message}"
referee competitions leaderboard -c {slug}"""

PYTHON = """\
import referee_client as referee

referee.login("{url}")
referee.download("{slug}")
referee.submit("{file}", "{slug}", "{message}")"""

R = """\
api <- function(verb, path, ...) {{
  token <- httr::add_headers(Authorization = paste("Bearer", Sys.getenv("REFEREE_TOKEN")))
  reply <- httr::VERB(verb, paste0("{url}/api/v1/", path), token, ...)
  if (httr::http_error(reply)) stop(httr::content(reply)$detail, call. = FALSE)
  reply
}}
for (file in httr::content(api("GET", "competitions/{slug}/files")))
  api("GET", paste0("competitions/{slug}/files/", file$id), httr::write_disk(file$name, TRUE))

form <- list(file = httr::upload_file("{file}"), message = "{message}")
result <- httr::content(api("POST", "competitions/{slug}/submissions", body = form))
while (result$status %in% c("queued", "running")) {{
  Sys.sleep(1)
  result <- httr::content(api("GET", paste0("submissions/", result$id)))
}}
print(unlist(result[c("status", "public_score", "errors", "notices")]))"""

CURL = """\
API={url}/api/v1/competitions/{slug}
AUTH="Authorization: Bearer $REFEREE_TOKEN"
{downloads}curl -H "$AUTH" "$API/submissions" -F file=@{file} -F "message={message}"
curl -H "$AUTH" "$API/submissions?page_size=1\""""


class Snippet(NamedTuple):
    name: str
    title: str
    hint: str
    code: str


def install_line() -> str:
    """Its address has no version in it, so a course's notebooks outlive an upgrade."""
    return f"pip install -r {settings.REFEREE_URL}{reverse('client_requirements')}"


def _curl_downloads(files: Sequence[DataFile]) -> str:
    tables_first = sorted(files, key=lambda file: file.role == DataFile.Role.OTHER)
    return "".join(
        f'curl -H "$AUTH" "$API/data/{quote(file.name)}" -f -o {shlex.quote(f"./{file.name}")}\n'
        for file in tables_first[:MOST_FILES]
    )


def snippets_for(access: CompetitionAccess) -> list[Snippet]:
    competition = access.competition
    words = {
        "url": settings.REFEREE_URL,
        "slug": competition.slug,
        "file": "model.py" if competition.kind == Kind.CODE else "submission.csv",
        "message": _("First try"),
        "downloads": _curl_downloads(list(files_for(access).only("competition", "name", "role"))),
    }
    once = _("The first two lines are needed once. Login asks for your token.")
    frames = _("For a notebook. Login asks for your token, and submit also takes a data frame.")
    renviron = _("It needs the httr package, and the line REFEREE_TOKEN=your-token in ~/.Renviron.")
    export = _("First run: export REFEREE_TOKEN=your-token. The last line shows the score.")
    return [
        Snippet("shell", _("Shell"), once, f"{install_line()}\n{SHELL.format_map(words)}"),
        Snippet("python", "Python", frames, f"%{install_line()}\n{PYTHON.format_map(words)}"),
        Snippet("r", "R", renviron, R.format_map(words)),
        Snippet("curl", "curl", export, CURL.format_map(words)),
    ]
