"""What a student does. The command calls these too."""

from __future__ import annotations

import itertools
import os
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from referee_client import config, submitting
from referee_client.downloads import Download, inside, is_current, set_aside
from referee_client.errors import BadToken, NotAllowed, NotFound, NotScored, UsageError
from referee_client.multipart import Attachment, Form
from referee_client.results import Result, Rows
from referee_client.site import Site, route
from referee_client.text import _, in_bytes, plain


def tell(text: str, quiet: bool = False) -> None:
    """A remark, which stays out of any output that a script reads."""
    if not quiet:
        print(plain(text), file=sys.stdout if "ipykernel" in sys.modules else sys.stderr)


def login(url: str | None = None, token: str | None = None) -> str:
    """Remember a site and its token, which is asked for if need be. Return the account's email."""
    url = config.site_url(url)
    if not token and (known := config.token_for(url)):
        with suppress(BadToken):
            return login(url, known)
    with Site(url, token or ask_for_token(url)) as site:
        email: str = site.get("/me")["email"]
    config.save(url, site.token)
    return email


def ask_for_token(url: str) -> str:
    from getpass import getpass

    prompt = _("Make a token at %(url)s/account/ and paste it here (it will not show): ")
    typed = "ipykernel" in sys.modules or sys.stdin.isatty()
    if token := (getpass(prompt % {"url": url}) if typed else sys.stdin.readline()).strip():
        return token
    raise BadToken(_("No token was given. Make one at %(url)s/account/") % {"url": url})


def _only_competition(site: Site) -> str:
    every = list(site.pages("competitions"))
    # A closed one counts, since this student may have an extension.
    running = [one for one in every if one["phase"] not in ("upcoming", "revealed")]
    slugs: list[str] = [one["slug"] for one in running or every]
    if not slugs:
        raise UsageError(_("Your courses have no competition yet."))
    if len(slugs) > 1:
        raise UsageError(_("Name the competition, one of: %(names)s") % {"names": ", ".join(slugs)})
    return slugs[0]


@contextmanager
def visiting(competition: str | None) -> Iterator[tuple[Site, str]]:
    """The site, and the competition named, or else the only one that could be meant."""
    with Site() as site:
        slug = competition or os.environ.get("REFEREE_COMPETITION") or _only_competition(site)
        try:
            yield site, slug
        except NotFound:
            message = _("%(url)s has no competition “%(slug)s” in your courses.")
            raise NotFound(message % {"url": site.url, "slug": slug}) from None


@contextmanager
def asking_about(submission_id: int) -> Iterator[Site]:
    with Site() as site:
        try:
            yield site
        except NotFound:
            raise NotFound(_("You have no submission %(id)d.") % {"id": submission_id}) from None


def download(
    competition: str | None = None,
    path: str | os.PathLike[str] = ".",
    file: str | None = None,
    *,
    force: bool = False,
    quiet: bool = False,
) -> list[Path]:
    """Fetch the data, or one `file` of it. A different file in the way is renamed, not lost."""
    with visiting(competition) as (site, slug):
        paths = []
        for found in _wanted(site, slug, file):
            target = inside(Path(path).expanduser(), found["name"])
            paths.append(target)
            words = {"path": target, "size": in_bytes(found["size"])}
            if not force and is_current(target, found):
                tell(_("%(path)s is up to date.") % words, quiet)
                continue
            source = route("competitions", slug, "files", found["id"])
            whole = Download(site, source, found, target, quiet).fetch()
            if target.exists() and not force:
                words["old"] = set_aside(target)
                tell(_("Your %(path)s was different, and is now %(old)s.") % words)
            whole.replace(target)
            tell(_("Downloaded %(path)s (%(size)s).") % words, quiet)
        return paths


def _wanted(site: Site, slug: str, name: str | None) -> list[dict[str, Any]]:
    files = site.get(route("competitions", slug, "files"))
    if not files:
        raise NotAllowed(_("“%(slug)s” has no data to download yet.") % {"slug": slug})
    if wanted := [file for file in files if name in (None, file["name"])]:
        return wanted
    words = {"name": name, "names": ", ".join(file["name"] for file in files)}
    raise UsageError(_("There is no data file %(name)s. There are: %(names)s") % words)


def _listed(scores: Iterable[float] | str) -> str:
    return scores if isinstance(scores, str) else ",".join(str(float(one)) for one in scores)


def submit(
    frame_or_path: Any,
    competition: str | None = None,
    message: str = "",
    *,
    train_scores: Iterable[float] | str = "",
    validation_scores: Iterable[float] | str = "",
    train_predictions: Any = None,
    complexity: float | str = "",
    wait: float | None = None,
    quiet: bool = False,
) -> Result:
    """Send predictions or code, and wait for the score: for at most `wait` seconds, if given.

    A rejection is a result too: see its `status` and `errors`.
    """
    parts: list[tuple[str, str | Attachment]] = [
        ("message", message),
        ("train_scores", _listed(train_scores)),
        ("validation_scores", _listed(validation_scores)),
        ("complexity", str(complexity)),
        ("file", submitting.attach(frame_or_path)),
    ]
    if train_predictions is not None:
        parts.append(("train_file", submitting.attach(train_predictions, "train_predictions.csv")))
    with visiting(competition) as (site, slug):
        tell(_("Submitting to %(slug)s.") % {"slug": slug}, quiet or bool(competition))
        sent = submitting.send(site, slug, Form(parts, quiet))
        result = sent if wait == 0 else submitting.wait_for(site, sent.id, wait, quiet)
    if result.status in ("rejected", "failed"):
        # Else a script that never looks at the result would pass in silence.
        warnings.warn(" ".join(result.lines()[:2]), NotScored, stacklevel=2)
    return result


def submissions(competition: str | None = None, limit: int | None = None) -> Rows:
    """Your team's, or everyone's for staff. Newest first."""
    with visiting(competition) as (site, slug):
        found = site.pages("competitions", slug, "submissions", page_size=min(limit or 1000, 1000))
        columns = ("id", "received_at", "message", "status", "public_score", "private_score")
        return Rows(itertools.islice(found, limit), (*columns, "selected"))


def leaderboard(competition: str | None = None, *, private: bool = False) -> Rows:
    """The ranked teams, best first."""
    with visiting(competition) as (site, slug):
        name = "private" if private else "public"
        board = site.get(route("competitions", slug, "leaderboard", board=name))
    return Rows(board["entries"], ("rank", "team", "score", "submissions", "last_at"))


def select(submission: Result | int, selected: bool = True) -> Result:
    """Make a submission one of your team's finals, or take it back."""
    number = submission.id if isinstance(submission, Result) else submission
    with asking_about(number) as site:
        path = route("submissions", number, "selection")
        return Result(site.call("PUT", path, {"selected": selected}))
