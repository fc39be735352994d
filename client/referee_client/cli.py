"""The `referee` command: its words and flags, which are the Kaggle command's where it has one."""

from __future__ import annotations

import io
import os
import sys
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from referee_client import commands, output
from referee_client.errors import RefereeError, UsageError
from referee_client.text import _, plain


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(_("Give a whole number above 0."))
    return int(text)


def _path(text: str) -> Path:
    return Path(text).expanduser()


class Command:
    def __init__(self, group: Any, name: str, run: Callable[[Namespace], int | None], text: str):
        self.parser: ArgumentParser = group.add_parser(name, help=text, description=text)
        self.parser.set_defaults(run=run, format="table")
        self.add = self.parser.add_argument
        self.add("--json", dest="format", action="store_const", const="json", help=_("print JSON"))
        self.flag("-q", "--quiet", text=_("show no progress"))

    def flag(self, *names: str, text: str) -> None:
        self.add(*names, action="store_true", help=text)

    def either(self, name: str, *flags: str, text: str, **how: Any) -> None:
        """A value that may come with its flag or alone."""
        self.add(f"{name}_alone", nargs="?", metavar=name.upper(), type=how.get("type"), help=text)
        self.add(*flags, dest=name, help=_("the same"), **how)

    def competition(self) -> Command:
        text = _("its short name; not needed while only one is running")
        self.either("competition", "-c", "--competition", text=text)
        return self

    def tabular(self) -> Command:
        self.add(
            "-v", "--csv", dest="format", action="store_const", const="csv", help=_("print CSV")
        )
        self.add("--format", choices=("table", "csv", "json"), default="table", help=SUPPRESS)
        self.add("--page-size", type=_positive, metavar="N", help=_("only the first N rows"))
        return self

    def saving(self) -> Command:
        self.add("-p", "--path", type=_path, default=Path(), help=_("the folder to save in"))
        self.flag("--zip", text=_("save COMPETITION.zip, as Kaggle does"))
        return self

    def submitting(self) -> None:
        self.add("-m", "--message", default="", help=_("a note on what you tried"))
        self.flag("--no-wait", text=_("do not wait for the score"))
        wait = _("wait at most this long for the score")
        self.add("--wait", type=int, nargs="?", const=0, metavar="SECONDS", help=wait)
        self.add("--poll-interval", help=SUPPRESS)
        for name in ("--train-scores", "--validation-scores"):
            self.add(name, default="", metavar="A,B,...", help=_("one for each fold"))
        self.add("--train-file", metavar="FILE", help=_("predictions for the training rows"))
        self.add("--complexity", default="", metavar="N", help=_("such as a degree or a depth"))


def _for_students(group: Any) -> None:
    command = Command(group, "list", commands.list_competitions, _("list your competitions"))
    command.tabular().add("-s", "--search", default="", help=_("words in the name or title"))
    command.add("--course", "--category", default="", help=_("a course's short name"))
    command.add("-p", "--page", type=int, default=1, help=SUPPRESS)
    for idle in ("--group", "--sort-by"):
        command.add(idle, help=SUPPRESS)

    Command(group, "files", commands.files, _("list the data files")).competition().tabular()

    command = Command(group, "download", commands.download, _("download the data"))
    command.competition().saving().add("-f", "--file", help=_("only this file"))
    command.add("-w", "--wp", dest="path", action="store_const", const=Path(), help=SUPPRESS)
    command.flag("-o", "--force", text=_("download again, over whatever is there"))
    command.flag("--unzip", text=SUPPRESS)

    command = Command(group, "submit", commands.submit, _("submit a file and print its score"))
    command.competition().add("-f", "--file", help=_("predictions, or code"))
    command.submitting()

    command = Command(group, "submissions", commands.submissions, _("list your submissions"))
    command.competition().tabular()
    command = Command(group, "submission", commands.submission, _("show one submission"))
    command.add("id", type=_positive, metavar="ID")
    _select(group)

    command = Command(group, "leaderboard", commands.leaderboard, _("show or save the board"))
    command.competition().tabular().saving().flag("-s", "--show", text=_("print it"))
    command.flag("-d", "--download", text=_("save it as CSV"))
    command.flag("--private", text=_("the private board, once you may see it"))


def _select(group: Any) -> None:
    command = Command(group, "select", commands.select, _("choose a final submission"))
    command.add("id", type=_positive, metavar="ID", help=_("its ref in the list of submissions"))
    command.flag("--undo", text=_("take the choice back"))


def _for_instructors(group: Any) -> None:
    init = Command(group, "init", commands.init, _("start a competition's folder"))
    push = Command(group, "push", commands.push, _("make the site match a folder"))
    for command in (init, push):
        command.either("path", "-p", "--path", type=_path, default=Path(), text=_("the folder"))
        command.add("-c", "--competition", help=_("its short name, over the folder's own"))
        command.add("--course", help=_("the course's short name, over the folder's own"))
    push.flag("-n", "--dry-run", text=_("only say what would change"))
    push.flag("-y", "--yes", text=_("rescore, reveal or remove without asking"))
    push.add("-m", "--message", help=_("the reason, for the course's record"))
    push.flag("--despite-check", text=_("publish although the check finds a leak"))

    pull = Command(group, "pull", commands.pull, _("save a competition as a folder"))
    pull.competition().add("-p", "--path", type=_path, help=_("the folder"))
    pull.flag("-o", "--force", text=_("replace files that differ from the site's"))


def build_parser() -> ArgumentParser:
    parser = ArgumentParser("referee", description=_("Take part in a Referee site's competitions."))
    parser.add_argument("--version", action="store_true", help=_("print the version"))
    top = parser.add_subparsers(metavar="COMMAND", required=True)

    login = Command(top, "login", commands.login, _("remember a site and your token for it"))
    logout = Command(top, "logout", commands.logout, _("forget the token"))
    for command in (login, logout):
        command.either("url", "--url", text=_("the site's address"))
    login.add("--token", help=_("else it is asked for, which keeps it out of the shell's history"))
    login.flag("--new", text=_("ask for a token even if the saved one works"))

    command = Command(top, "submit", commands.submit, _("submit a file and print its score"))
    command.either("file", "-f", "--file", text=_("predictions, or code"))
    command.add("-c", "--competition", help=_("not needed while only one is running"))
    command.submitting()
    _select(top)

    text = _("list, files, download, submit, submissions, leaderboard; init, push, pull")
    competitions = top.add_parser("competitions", aliases=["c"], help=text)
    group = competitions.add_subparsers(metavar="COMMAND", required=True)
    _for_students(group)
    _for_instructors(group)
    return parser


def _parse(arguments: list[str]) -> Namespace:
    if arguments[:1] == ["--json"]:
        arguments = [*arguments[1:], "--json"]
    if arguments in ([], ["c"], ["competitions"]):
        arguments.append("--help")
    if arguments == ["--version"]:
        from importlib.metadata import version  # slow to import

        print(version("referee-client"))
        raise SystemExit
    options = build_parser().parse_args(arguments)
    for name, value in list(vars(options).items()):
        if name.endswith("_alone") and value is not None:
            setattr(options, name.removesuffix("_alone"), value)
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a redirected file in a code page that lacks most names.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    options = _parse(list(sys.argv[1:] if arguments is None else arguments))
    try:
        code: int = options.run(options) or 0
        sys.stdout.flush()
        return code
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except RefereeError as error:
        return _fail(options, error)
    except OSError as error:
        return _fail(options, UsageError(plain(error)))


def _fail(options: Namespace, error: RefereeError) -> int:
    output.say(options, {"detail": str(error)})
    print(error, file=sys.stderr)
    return error.exit_code
