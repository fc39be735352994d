"""A competition on this site, as the folder that would make it again."""

import hashlib
import itertools
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import tomli_w
from django.db.models import QuerySet
from django.http import Http404

from common import files
from competitions.access import CompetitionAccess
from competitions.models import CUSTOM, Competition, Solution, Submission
from competitions.services.preparing import latest_solution, own_files
from courses import audit
from grading.selectors.schemes import scheme_json
from runs.models import Allowance
from scoring.messages import Message
from terminal.folders.reading import CODE_LIMITS, DATA, KEYS, PRIVATE, ROLES, with_plain_line_ends


@dataclass(frozen=True)
class Held:
    path: str
    key: str
    size: int
    sha256: str


def held(key: object, path: str = "") -> Held:
    """For a file whose row keeps no digest."""
    content = files.read(key)
    return Held(path, str(key), len(content), hashlib.sha256(content).hexdigest())


def named_baselines(competition: Competition) -> QuerySet[Submission]:
    baselines = competition.submissions.filter(role=Submission.Role.BASELINE, constant=False)
    return baselines.order_by("id")


def as_toml(value: Any) -> Any:
    """TOML has no null, so an empty text stands for it."""
    if isinstance(value, dict):
        return {name: as_toml(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return [as_toml(inner) for inner in value]
    return "" if value is None else value


class Snapshot:
    def __init__(self, access: CompetitionAccess) -> None:
        access.require_instructor()
        self.access, competition = access, access.competition
        solution = latest_solution(competition)
        assert solution is not None
        self.description = with_plain_line_ends(competition.description)
        data = own_files(competition)
        self.files = [Held(DATA + one.name, str(one.file), one.size, one.sha256) for one in data]
        with files.open_stored(solution.file) as file:
            size = file.size
        self.solution = Held(
            PRIVATE + solution.file_name, str(solution.file), size, solution.sha256
        )
        self.files.append(self.solution)
        self.values = {
            "slug": competition.slug,
            "course": access.course.slug,
            **{name: self._setting(name) for name in KEYS},
            "solution": self.solution.path,
            "id_column": solution.id_column,
            "baselines": [self._baseline(one) for one in named_baselines(competition)],
            "metric": self._metric(solution),
            "data": {
                str(role): next((one.name for one in data if one.role == role), None)
                for role in ROLES
            },
            "grading": scheme_json(access),
        }
        if limits := Allowance.objects.filter(competition=competition).values(*CODE_LIMITS).first():
            self.values["code"] = limits

    @property
    def config(self) -> str:
        return tomli_w.dumps(as_toml(self.values))

    def _setting(self, name: str) -> Any:
        value = getattr(self.access.competition, name)
        return value.astimezone(self.access.course.zone) if isinstance(value, datetime) else value

    def _free(self, folder: str, name: str) -> str:
        """Not every system tells capitals from small letters."""
        taken = {file.path.casefold() for file in self.files}
        names = itertools.chain([name], (f"{n}-{name}" for n in itertools.count(2)))
        paths = (f"{PRIVATE}{folder}/{one}" for one in names)
        return next(path for path in paths if path.casefold() not in taken)

    def _keep(self, file: Held) -> str:
        self.files.append(file)
        return file.path

    def _metric(self, solution: Solution) -> dict[str, Any]:
        table = {"name": solution.metric, "params": solution.params}
        table["secondary"] = solution.secondary
        if solution.metric == CUSTOM:
            table["higher_is_better"] = solution.higher_is_better
        if solution.scorer:
            path = self._free("metric", solution.scorer_name)
            table["scorer"] = self._keep(held(solution.scorer, path))
        return table

    def _baseline(self, baseline: Submission) -> dict[str, Any]:
        path = self._free("baselines", baseline.file_name)
        file = Held(path, str(baseline.file), baseline.size, baseline.sha256)
        table: dict[str, Any] = {"name": baseline.name, "file": self._keep(file)}
        if baseline.train_file:
            path = self._free("baselines", f"train-{baseline.file_name}")
            table["train_file"] = self._keep(held(baseline.train_file, path))
        if baseline.complexity is not None:
            table["complexity"] = baseline.complexity
        return table


def take_file(access: CompetitionAccess, path: str) -> Held:
    snapshot = Snapshot(access)
    for file in snapshot.files:
        if file.path == path:
            if file is snapshot.solution:
                audit.record(access, Message("Downloaded the solution."))
            return file
    raise Http404
