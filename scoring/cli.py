"""`referee-server score`: score prediction files with no server and no database."""

import argparse
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from scoring.answer_key import AnswerKey, ScoringConfig, prepare
from scoring.judge import Verdict, judge
from scoring.messages import Message, Refused
from scoring.metrics import METRICS
from scoring.solution.parameters import read_payoff
from scoring.tables import PREDICTION_LIMITS
from scoring.tables.limits import MB
from scoring.tables.packing import TABLE_SUFFIXES, is_clutter, survey


def names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def parser() -> argparse.ArgumentParser:
    result = argparse.ArgumentParser(
        prog="referee-server score",
        description="Score prediction files against a solution, as the site would.",
        epilog="Exit status: 0 if every file is scored, 1 if any is rejected, 2 if the solution "
        "or an option cannot be used.",
    )
    add = result.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="a file, or a folder of them")
    add("--solution", required=True, type=Path, metavar="FILE", help="ids, targets and Usage")
    add("--metric", required=True, choices=METRICS, metavar="NAME", help=", ".join(METRICS))
    listed = {"type": names, "action": "extend", "default": [], "metavar": "NAME,..."}
    add("--secondary", help="further metrics to show", **listed)  # type: ignore[arg-type]
    add("--classes", help="classes that the solution lacks", **listed)  # type: ignore[arg-type]
    add("--id-column", metavar="NAME", help="if it is neither the first nor named like an id")
    add("--positive", metavar="CLASS", help="the positive one of two classes")
    add("--quantile", metavar="Q", help="for pinball (default 0.5)")
    add("--k", metavar="K", help="for map_at_k (default 5)")
    add("--payoff", type=Path, metavar="FILE", help="a row a true class, a column an action")
    add("--json", action="store_true", help="print one JSON object a file")
    return result


def read(path: Path) -> bytes:
    try:
        PREDICTION_LIMITS.check_bytes(size := path.stat().st_size)
        if size > 32 * MB:  # refuse it before it is in memory
            survey(lambda: path.open("rb"), PREDICTION_LIMITS)
        return path.read_bytes()
    except OSError as error:
        values = {"path": str(path), "cause": error.strerror or str(error)}
        raise Refused(Message("%(path)s cannot be read: %(cause)s.", values)) from error


def load_key(options: argparse.Namespace) -> AnswerKey:
    given = {name: getattr(options, name) for name in ("positive", "quantile", "k", "payoff")}
    params = {name: value for name, value in given.items() if value is not None}
    metrics = [METRICS[n] for n in (options.metric, *options.secondary) if n in METRICS]
    if idle := sorted(params.keys() - {p.name for metric in metrics for p in metric.parameters}):
        values = {"name": idle[0], "metric": options.metric}
        raise Refused(Message("--%(name)s has no effect on %(metric)s. Leave it out.", values))
    if options.payoff:
        params["payoff"] = read_payoff(read(options.payoff))
    config = ScoringConfig(
        options.metric, params, tuple(options.secondary), options.id_column, tuple(options.classes)
    )
    return prepare(read(options.solution), config)


def files_in(folder: Path, options: argparse.Namespace) -> list[Path]:
    """The tables at any depth, as a course site's download of submissions has them."""
    own = {path.resolve() for path in (options.solution, options.payoff) if path}
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and path.suffix.lower() in {*TABLE_SUFFIXES, ".txt", ".xls", ".ods"}
        and not is_clutter(path.relative_to(folder))
        and path.resolve() not in own
    ]


def verdicts(key: AnswerKey, options: argparse.Namespace) -> Iterator[tuple[Path, Verdict]]:
    for given in options.files:
        paths = files_in(given, options) if given.is_dir() else [given]
        if not paths:
            yield given, Verdict("rejected", errors=[Message("The folder has no tables.")])
        for path in paths:
            try:
                yield path, judge(key, read(path))
            except Refused as refusal:
                yield path, Verdict("rejected", errors=refusal.messages)


def as_json(path: Path, verdict: Verdict, key: AnswerKey) -> str:
    line: dict[str, object] = {
        "file": str(path),
        "status": verdict.status,
        "public": verdict.public,
        "private": verdict.private,
        "notices": [str(message) for message in verdict.notices],
        "errors": [str(message) for message in verdict.errors],
    }
    if key.secondary:
        line["secondary_public"] = verdict.secondary_public
        line["secondary_private"] = verdict.secondary_private
    return json.dumps(line)


def as_text(path: Path, verdict: Verdict, key: AnswerKey) -> str:
    def scores(public: float | None, private: float | None) -> str:
        first, second = ("undefined" if s is None else f"{s:.8g}" for s in (public, private))
        return f"public {first}, private {second}" if key.private.any() else first

    if verdict.status == "rejected":
        lines = [f"{path}: rejected", *(f"  error: {error}" for error in verdict.errors)]
    else:
        lines = [f"{path}: {key.metric.name} {scores(verdict.public, verdict.private)}"]
        for name, public in verdict.secondary_public.items():
            lines.append(f"  {name} {scores(public, verdict.secondary_private[name])}")
        lines += (f"  notice: {notice}" for notice in verdict.notices)
    # A file's name and cells are someone else's text, and must not steer the terminal.
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def main(argv: Sequence[str] | None = None) -> int:
    options = parser().parse_intermixed_args(argv)
    try:
        key = load_key(options)
    except Refused as refusal:
        for message in refusal.messages:
            print(f"error: {message}", file=sys.stderr)
        return 2
    rejected = False
    for path, verdict in verdicts(key, options):
        print((as_json if options.json else as_text)(path, verdict, key), flush=True)
        rejected |= verdict.status == "rejected"
    return int(rejected)
