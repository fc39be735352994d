"""Carrying out a plan, through the services that the pages use: all of it, or none."""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files import File
from django.utils.translation import gettext as _

from common import files
from competitions.access import CompetitionAccess, open_competition
from competitions.selectors.check import check_of
from competitions.services.baselines import remove_baseline, set_baseline
from competitions.services.competitions import create_competition, update_competition
from competitions.services.preparing import DataChange, MetricChoice, NewFile, latest_solution
from competitions.work.scoring import folder_of
from grading.services.schemes import set_scheme
from runs.selectors import environment
from runs.services.limits import set_limits
from runs.services.metrics import LARGEST_MB, save_metric
from scoring.sandbox.custom import read_metric
from terminal.folders.planning import Plan
from terminal.folders.reading import DATA
from terminal.folders.tables import CONFIG, blaming
from terminal.models import PushedSolution


@dataclass
class Push:
    """`sent` has the plan's needed files, by path."""

    plan: Plan
    sent: Mapping[str, "File[Any]"]
    confirmed: bool = False
    despite_check: bool = False
    reason: str = ""
    notes: list[str] = field(default_factory=list)

    def apply(self) -> None:
        plan = self.plan
        if not plan.changes:
            return
        if missing := [path for path in plan.needed if path not in self.sent]:
            text = _("%(path)s was not sent. If the site has just changed, push again.")
            raise ValidationError(text % {"path": missing[0]})
        if plan.warnings and not self.confirmed:
            raise ValidationError([*plan.warnings, _("Nothing was changed. Confirm to go ahead.")])
        settings = dict(plan.settings)
        publish = settings.pop("published", None)
        with files.Batch(folder_of(plan.competition)) as batch, blaming(plan.folder.solution):
            options: dict[str, Any] = {
                "despite_check": self.despite_check,
                "also": lambda access: self._the_rest(access, batch),
            }
            if isinstance(plan.access, CompetitionAccess):
                options |= {"publish": publish, "reason": self.reason}
                update_competition(plan.access, settings, self._data(), **options)
            else:
                data, options["publish"] = self._data() or DataChange(), bool(publish)
                create_competition(plan.access, plan.folder.slug, settings, data, **options)
        if not (plan.exists or publish):
            self.notes.append(_("It is a draft. Students will see it once published = true."))
        if plan.added or plan.new_solution:
            check = check_of(open_competition(plan.access.user, plan.folder.slug))
            self.notes += [finding["message"] for finding in check["findings"]]

    def _file(self, path: str) -> "File[Any]":
        file = self.sent[path]
        file.name = posixpath.basename(path)
        file.seek(0)  # two baselines may share a file
        return file

    @property
    def _on_trial(self) -> bool:
        """A new script proves itself on the sample before it rescores students' work."""
        plan = self.plan
        alone = not (plan.new_solution or plan.new_metric)
        return plan.new_scorer and alone and bool(plan.entries)

    def _data(self) -> DataChange | None:
        plan, folder = self.plan, self.plan.folder
        change = DataChange(
            add=[
                NewFile(path.removeprefix(DATA), self._file(path), folder.data[path])
                for path in plan.added
            ],
            remove=plan.removed,
        )
        if plan.new_solution or plan.new_metric or (plan.new_scorer and not self._on_trial):
            wanted = folder.metric
            metric = MetricChoice(
                wanted.name,
                wanted.params,
                wanted.secondary,
                self._scorer(),
                wanted.higher_is_better,
            )
            solution = self._file(folder.solution) if plan.new_solution else None
            return replace(change, solution=solution, id_column=folder.id_column, metric=metric)
        return change if change.add or change.remove else None

    def _scorer(self) -> NewFile | None:
        path = self.plan.folder.metric.scorer
        if not (path and self.plan.new_scorer):
            return None
        environment.require()
        file = self._file(path)
        files.check_size(file, LARGEST_MB * 2**20)
        scorer = NewFile(posixpath.basename(path), source := file.read())
        with blaming(path):
            read_metric(scorer.name, source)
        return scorer

    def _the_rest(self, access: CompetitionAccess, batch: files.Batch) -> None:
        """This runs inside the transaction that changes the settings and the data."""
        plan, folder = self.plan, self.plan.folder
        if plan.new_solution and (solution := latest_solution(access.competition)):
            digests = {"sent_sha256": folder.sha256[folder.solution]}
            digests["stored_sha256"] = solution.sha256
            PushedSolution.objects.update_or_create(
                competition=access.competition, defaults=digests
            )
        self._set_baselines(access, batch)
        if plan.code:
            with blaming(f"{CONFIG}: code", "code."):
                set_limits(access, plan.code)
        # The rules may name a new baseline, and may be all that still needed an old one.
        if plan.grading is not None:
            with blaming(f"{CONFIG}: grading", "grading."):
                set_scheme(access, plan.grading, self.reason)
        for dropped in plan.dropped:
            with blaming(f"{CONFIG}: baselines"):
                remove_baseline(access, dropped.pk)
        if self._on_trial and (path := folder.metric.scorer):
            with blaming(path):
                save_metric(access, self._file(path), folder.metric.higher_is_better, self.reason)
            text = _("%(path)s takes over once it has scored the sample. See “Custom metric”.")
            self.notes.append(text % {"path": path})

    def _set_baselines(self, access: CompetitionAccess, batch: files.Batch) -> None:
        for wanted in self.plan.baselines:
            index = (self.plan.folder.baselines or []).index(wanted)
            with blaming(wanted.file, f"baselines[{index}]."):
                baseline = set_baseline(
                    access,
                    wanted.name,
                    self._file(wanted.file),
                    self._file(wanted.train_file) if wanted.train_file else None,
                    "" if wanted.complexity is None else repr(wanted.complexity),
                )
            batch.keys += [str(baseline.file), str(baseline.train_file)]
