"""What a push would change. Nothing is written here."""

import json
from copy import copy
from datetime import UTC, datetime
from typing import Any

from django.http import Http404
from django.utils.translation import gettext as _

from accounts.models import User
from common.templatetags.pages import moment
from competitions.access import CompetitionAccess, open_competition
from competitions.models import Competition, Solution, Submission
from competitions.rules import calendar
from competitions.rules.settings import apply_settings
from competitions.services.preparing import TABLES, latest_solution, own_files
from courses.access import Access, open_course, seats_of
from courses.models import Role
from grading.rules.schemes import Scheme, read_scheme
from grading.selectors.schemes import scheme_of
from runs.models import Allowance
from runs.selectors.limits import allowance_of
from terminal.folders.pulling import held, named_baselines
from terminal.folders.reading import DATA, DESCRIPTION, KEYS, Baseline, Folder, with_plain_line_ends
from terminal.folders.tables import CONFIG, Fault, at, blaming
from terminal.models import PushedSolution


def _open(user: User, folder: Folder) -> Access:
    """The competition if it is there, and else the course to make it in."""
    try:
        access = open_competition(user, folder.slug)
    except Http404:
        teaching = seats_of(user).filter(role=Role.INSTRUCTOR)
        courses = list(teaching.values_list("course__slug", flat=True))
        course = folder.course or (courses[0] if len(courses) == 1 else "")
        if course in courses:
            return open_course(user, course)
        text = _("Name a course that you teach: %(names)s.") % {"names": ", ".join(courses)}
        raise Fault(at("course", text if courses else _("You teach no course here."))) from None
    access.require_instructor()
    if folder.course not in ("", access.course.slug):
        text = _("“%(slug)s” belongs to the course %(course)s. A copy needs a slug of its own.")
        raise Fault(at("course", text % {"slug": folder.slug, "course": access.course.slug}))
    return access


def _shown(value: object) -> str:
    if isinstance(value, datetime):
        return moment(value)
    return json.dumps("" if value is None else value, ensure_ascii=False)


def _in_utc(value: Any) -> Any:
    """Within the hour of a clock change, Python finds times in two zones never equal."""
    return value.astimezone(UTC) if isinstance(value, datetime) else value


class Plan:
    """`warnings` need the instructor's consent. `needed` are the files that must be sent."""

    def __init__(self, user: User, folder: Folder) -> None:
        self.folder, self.access = folder, _open(user, folder)
        self.changes: list[str] = []
        self.warnings: list[str] = []
        self.notes: list[str] = []
        self.needed: list[str] = []
        if isinstance(self.access, CompetitionAccess):
            self.competition = self.access.competition
            entries = self.competition.submissions.filter(role=Submission.Role.ENTRY)
            self.entries = entries.count()
        else:
            self.competition = Competition(course=self.access.course, slug=folder.slug)
            self.entries = 0
            words = {"slug": folder.slug, "course": self.access.course.slug}
            self.changes.append(_("Create %(slug)s in the course %(course)s") % words)
        self.exists = bool(self.competition.pk)
        self.settings = self._settings()
        self.added, self.removed, new_tables = self._data()
        old = latest_solution(self.competition)
        self.new_solution = self._solution(old)
        self.new_scorer = self._scorer(old)
        self.new_metric = self._metric(old)
        rescores = self.new_solution or self.new_scorer or self.new_metric or new_tables
        if self.entries and (rescores or "ladder" in self.settings):
            text = _("Every submission (%(n)d) will be rescored. Ranks and grades may move.")
            self.warnings.append(text % {"n": self.entries})
        self.baselines, self.dropped = self._baselines()
        self.code = self._code()
        self.grading = self._grading()

    def _differs(self, key: str, old: object, new: object) -> bool:
        if old != new and self.exists:
            self.changes.append(f"{key}: {_shown(old)} -> {_shown(new)}")
        elif old != new:
            self.changes.append(f"{key}: {_shown(new)}")
        return old != new

    def _send(self, path: str, replaces: bool) -> None:
        if path not in self.needed:
            self.needed.append(path)
            text = _("Replace %(path)s") if replaces else _("Add %(path)s")
            self.changes.append(text % {"path": path})

    def _settings(self) -> dict[str, Any]:
        now, planned, wanted = self.competition, copy(self.competition), dict(self.folder.settings)
        planned.published = wanted.pop("published", now.published)
        with blaming(CONFIG):
            apply_settings(planned, wanted)
        changed = {}
        for name in KEYS:
            old, new = (_in_utc(getattr(side, name)) for side in (now, planned))
            if self._differs(name, old, new):
                changed[name] = new
            elif name not in self.folder.settings and old != getattr(Competition(), name):
                text = _("The folder does not set %(key)s, so the site keeps %(value)s.")
                self.notes.append(text % {"key": name, "value": _shown(old)})
        texts = [with_plain_line_ends(side.description).strip() for side in (now, planned)]
        if texts[0] != texts[1]:
            changed["description"] = planned.description
            text = _("Replace %(path)s") if texts[0] else _("Add %(path)s")
            self.changes.append(text % {"path": DESCRIPTION})
        if isinstance(self.access, CompetitionAccess):
            self._warn_of(planned, self.access.now)
        return changed

    def _warn_of(self, planned: Competition, now: datetime) -> None:
        """An old copy of the folder must not quietly undo what was decided on the site."""
        current = self.competition
        was, will_be = (calendar.is_revealed(side, now) for side in (current, planned))
        released = current.reveal_held and not planned.reveal_held
        earlier = calendar.reveal_time(planned) < calendar.reveal_time(current)
        dangers = {
            _("The private scores will be revealed now."): will_be and not was,
            _("The reveal will be taken back, though students have seen it."): was and not will_be,
            _("The reveal will no longer be held."): released and not will_be,
            _("The deadline or the reveal will come earlier."): (
                earlier or planned.closes_at < current.closes_at
            ),
            _("Students will no longer see the competition."): not planned.published,
            _("Students will get the solution after the reveal."): (
                planned.solution_published and not current.solution_published
            ),
        }
        if current.published:
            self.warnings += [text for text, applies in dangers.items() if applies]

    def _data(self) -> tuple[list[str], list[str], bool]:
        folder = self.folder
        theirs = {DATA + file.name: file for file in own_files(self.competition)}
        added, roles = [], set()
        for path, role in folder.data.items():
            old = theirs.pop(path, None)
            if old is None or (old.sha256, old.role) != (folder.sha256[path], role):
                self._send(path, old is not None)
                added.append(path)
                roles |= {role, old.role if old else role}
        for path, file in theirs.items():
            self.changes.append(_("Remove %(path)s") % {"path": path})
            self.warnings.append(_("%(path)s will be deleted from the site.") % {"path": path})
            roles.add(file.role)
        return added, [file.name for file in theirs.values()], bool(roles & set(TABLES))

    def _solution(self, old: Solution | None) -> bool:
        sent = self.folder.sha256[self.folder.solution]
        if old is not None:
            pushed = PushedSolution.objects.filter(
                competition=self.competition, sent_sha256=sent, stored_sha256=old.sha256
            )
            if old.sha256 == sent or pushed.exists():
                return False
        self._send(self.folder.solution, old is not None)
        return True

    def _scorer(self, old: Solution | None) -> bool:
        path, kept = self.folder.metric.scorer, old and old.scorer
        if path is None or (kept and held(kept).sha256 == self.folder.sha256[path]):
            return False
        self._send(path, bool(kept))
        return True

    def _metric(self, old: Solution | None) -> bool:
        metric, old = self.folder.metric, old or Solution()
        pairs: dict[str, tuple[object, object]] = {
            "metric.name": (old.metric, metric.name),
            "metric.params": (old.params, metric.params),
            "metric.secondary": (old.secondary, metric.secondary),
            "id_column": (old.id_column, self.folder.id_column or old.id_column),
        }
        if metric.scorer:
            pairs["metric.higher_is_better"] = (old.higher_is_better, metric.higher_is_better)
        return any([self._differs(key, *pair) for key, pair in pairs.items()])  # noqa: C419

    def _baselines(self) -> tuple[list[Baseline], list[Submission]]:
        if self.folder.baselines is None:
            return [], []
        existing = named_baselines(self.competition) if self.exists else ()
        theirs, changed = {one.name: one for one in existing}, []
        for baseline in self.folder.baselines:
            old = theirs.pop(baseline.name, None)
            if old is None or not self._same(baseline, old):
                changed.append(baseline)
                self.changes.append(_("Set the baseline “%(name)s”") % {"name": baseline.name})
                paths = filter(None, [baseline.file, baseline.train_file])
                self.needed = list(dict.fromkeys([*self.needed, *paths]))
                if old and self.entries and old.name in scheme_of(self.competition).baselines:
                    text = _("Grades depend on the baseline “%(name)s”, and may move.")
                    self.warnings.append(text % {"name": old.name})
        for name in theirs:
            self.changes.append(_("Remove the baseline “%(name)s”") % {"name": name})
            self.warnings.append(_("The baseline “%(name)s” will be deleted.") % {"name": name})
        return changed, list(theirs.values())

    def _same(self, baseline: Baseline, old: Submission) -> bool:
        sha256 = self.folder.sha256
        theirs = held(old.train_file).sha256 if old.train_file else None
        return (old.sha256, old.complexity) == (sha256[baseline.file], baseline.complexity) and (
            old.is_code or theirs == sha256.get(baseline.train_file or "")
        )

    def _code(self) -> dict[str, int]:
        old = allowance_of(self.competition) if self.exists else Allowance()
        return {
            name: value
            for name, value in self.folder.code.items()
            if self._differs(f"code.{name}", getattr(old, name), value)
        }

    def _grading(self) -> dict[str, Any] | None:
        if self.folder.grading is None:
            return None
        with blaming(f"{CONFIG}: grading", "grading."):
            wanted = read_scheme(self.folder.grading).to_json()
        old = scheme_of(self.competition) if self.exists else Scheme()
        if wanted == old.to_json():
            return None
        self.changes.append(_("Set the grade rules"))
        if self.entries and old.components:
            self.warnings.append(_("The grade rules will change, and grades may move."))
        return wanted
