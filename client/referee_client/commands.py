"""What each command does. One that returns nothing has succeeded."""

from __future__ import annotations

import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from referee_client import config, folders, library, output
from referee_client.errors import NotScored, RefereeError, Unreachable, UsageError
from referee_client.library import tell, visiting
from referee_client.results import Result
from referee_client.site import Site, retrying, route
from referee_client.text import _

# Each starts with the columns that the Kaggle command prints, under its headings.
COMPETITIONS = {"ref": "slug", "deadline": "closes_at", "category": "course"}
COMPETITIONS |= {"title": "title", "metric": "metric", "phase": "phase"}
FILES = {"name": "name", "size": "size", "creationDate": "created_at"}
SUBMISSIONS = {"ref": "id", "fileName": "file_name", "date": "received_at"}
SUBMISSIONS |= {"description": "message", "status": "status", "publicScore": "public_score"}
SUBMISSIONS |= {"privateScore": "private_score", "selected": "selected", "teamName": "team"}
BOARD = {"teamId": "team_id", "teamName": "team", "submissionDate": "last_at", "score": "score"}
BOARD |= {"rank": "rank", "submissions": "submissions"}


def login(options: Namespace) -> None:
    url = config.site_url(options.url)
    token = options.token or (library.ask_for_token(url) if options.new else None)
    found = {"email": library.login(url, token), "url": url}
    output.say(options, found, _("You are %(email)s on %(url)s.") % found)


def logout(options: Namespace) -> None:
    found = {"url": config.site_url(options.url)}
    config.save(found["url"], None)
    output.say(options, found, _("This computer has forgotten the token for %(url)s.") % found)


def list_competitions(options: Namespace) -> None:
    with Site() as site:
        found = list(site.pages("competitions", course=options.course))
    words = options.search.casefold()
    rows = [one for one in found if words in f"{one['slug']} {one['title']}".casefold()]
    output.table(options, rows if options.page <= 1 else [], COMPETITIONS, _("No competitions."))


def files(options: Namespace) -> None:
    with visiting(options.competition) as (site, slug):
        rows = site.get(route("competitions", slug, "files"))
    output.table(options, rows, FILES, _("There are no data files yet."))


def download(options: Namespace) -> None:
    with visiting(options.competition) as (_site, slug):
        # A script that unzips expects to find nothing in its way.
        folder = options.path / f".{slug}.part" if options.zip else options.path
    paths = library.download(slug, folder, options.file, force=options.force, quiet=options.quiet)
    if options.zip:
        paths = [_pack(paths, options.path / f"{options.file or slug}.zip", options.quiet)]
        folder.rmdir()
    output.say(options, [str(path) for path in paths])


def _pack(paths: Sequence[Path], target: Path, quiet: bool) -> Path:
    from zipfile import ZipFile  # slow to import

    with ZipFile(target, "w") as archive:
        for path in paths:
            archive.write(path, path.name)
            path.unlink()
    tell(_("Saved %(path)s.") % {"path": target}, quiet)
    return target


def submit(options: Namespace) -> int:
    if not options.file:
        raise UsageError(_("Name the file to submit, with -f FILE."))
    warnings.simplefilter("ignore", NotScored)  # the report says so
    result = library.submit(
        options.file,
        options.competition,
        options.message,
        train_scores=options.train_scores,
        validation_scores=options.validation_scores,
        train_predictions=options.train_file,
        complexity=options.complexity,
        wait=0 if options.no_wait else options.wait or None,
        quiet=options.quiet,
    )
    return _report(options, result)


def _report(options: Namespace, result: Result) -> int:
    output.say(options, result.data, *result.lines())
    codes = {"rejected": RefereeError.exit_code, "failed": Unreachable.exit_code}
    return codes.get(result.status, 0)


def submission(options: Namespace) -> int:
    with library.asking_about(options.id) as site:
        return _report(options, Result(site.get(route("submissions", options.id))))


def submissions(options: Namespace) -> None:
    rows = library.submissions(options.competition, options.page_size)
    several = len({row["team_id"] for row in rows}) > 1
    shown = [name for name in SUBMISSIONS if several or name != "teamName"]
    output.table(options, rows, SUBMISSIONS, _("No submissions yet."), shown)


def select(options: Namespace) -> None:
    result = library.select(options.id, not options.undo)
    chosen = _("Submission %(id)d is one of your finals.")
    dropped = _("Submission %(id)d is no longer selected.")
    output.say(options, result.data, (dropped if options.undo else chosen) % result.data)


def leaderboard(options: Namespace) -> None:
    if options.download:
        _save_board(options)
    if options.show or not options.download:
        rows = library.leaderboard(options.competition, private=options.private)
        shown = ("rank", "teamName", "score", "submissions", "submissionDate")
        empty = _("No team has a score yet.")
        output.table(options, rows, BOARD, empty, shown)


def _save_board(options: Namespace) -> None:
    board = "private" if options.private else "public"
    with visiting(options.competition) as (site, slug):
        source = route("competitions", slug, "leaderboard.csv", board=board)
        data = retrying(lambda: site.read(site.open("GET", source)))
    options.path.mkdir(parents=True, exist_ok=True)
    target = options.path / f"{slug}-{board}-leaderboard.csv"
    target.write_bytes(data)
    tell(_("Saved %(path)s.") % {"path": target}, options.quiet or options.zip)
    if options.zip:
        target = _pack([target], options.path / f"{slug}.zip", options.quiet)
    if not options.show:
        output.say(options, [str(target)])


def init(options: Namespace) -> None:
    folders.init(options.path, options.competition, options.course)
    message = _(
        "Made %(path)s. Edit it, put the students' files in data/ and the solution in private/, "
        "and run: referee competitions push"
    )
    found = {"path": str(options.path / folders.CONFIG)}
    output.say(options, found, message % found)


def push(options: Namespace) -> None:
    fields = {"slug": options.competition, "course": options.course, "reason": options.message}
    fields["despite_check"] = "true" if options.despite_check else ""
    with Site() as site:
        sending = folders.Push(options.path, {name: text for name, text in fields.items() if text})
        plan = sending.plan(site)
        if options.format != "json":
            output.say(options, None, *plan["changes"])
        for remark in (*plan["notes"], *plan["warnings"]):
            tell(remark)
        if not plan["changes"] or options.dry_run:
            same, tried = _("%(url)s is up to date."), _("Nothing was changed at %(url)s.")
            output.say(options, plan, (tried if plan["changes"] else same) % plan)
            return
        if plan["warnings"] and not options.yes:
            _confirm()
        confirmed = options.yes or bool(plan["warnings"])
        done = sending.apply(site, plan["needed"], confirmed, options.quiet)
    output.say(options, done, *done["notes"], _("Pushed to %(url)s") % done)


def _confirm() -> None:
    if not sys.stdin.isatty():
        raise RefereeError(_("Nothing was changed. Add --yes to go ahead."))
    print(_("Go ahead? [y/N]"), end=" ", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes", "s", "si", "sí"):
        raise RefereeError(_("Nothing was changed."))


def pull(options: Namespace) -> None:
    with visiting(options.competition) as (site, slug):
        here = Path(folders.CONFIG).exists()
        folder = options.path or Path("." if here else slug)
        written = [
            str(path) for path in folders.pull(site, slug, folder, options.force, options.quiet)
        ]
    message = _("%(path)s holds the solution. Keep it from students; git is told to leave it out.")
    output.say(options, written, *written, message % {"path": folder / folders.PRIVATE})
