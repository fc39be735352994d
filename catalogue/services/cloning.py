"""Copying a competition or a whole course for next term. No student's work comes along."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.base import ContentFile
from django.utils import timezone
from django.utils.translation import gettext as _

from catalogue.examples import EXAMPLES
from catalogue.models import Origin
from catalogue.selectors import fingerprint, named_baselines, slug_in
from catalogue.services.building import fit_baseline, new_draft
from catalogue.services.renewing import Renewal, renew
from common import files
from common.times import in_zone
from competitions.access import CompetitionAccess
from competitions.models import SETTINGS, Competition, Solution, Status, Submission
from competitions.rules.settings import checked_time
from competitions.services.baselines import set_baseline
from competitions.services.preparing import DataChange, MetricChoice, NewFile, latest_solution
from competitions.services.splitting import keep_table
from competitions.work.judging import stored
from courses import audit
from courses.access import Access
from courses.services.courses import create_course
from courses.services.deleting import delete_course, delete_with_files
from grading.rules.base import Effect
from grading.rules.schemes import Scheme, shift_dates
from grading.selectors.schemes import scheme_of
from grading.services.schemes import set_scheme
from runs.models import Allowance
from scoring.messages import Message

HALF_A_YEAR = timedelta(weeks=26)  # whole weeks keep each deadline's weekday
MOST_DAYS = 3660
Move = Callable[[datetime], datetime]


def next_term(deadline: datetime) -> timedelta:
    """The fewest half years that bring this deadline into the future."""
    return HALF_A_YEAR * max(1, (timezone.now() - deadline) // HALF_A_YEAR + 1)


def clone_competition(
    source: CompetitionAccess,
    into: Access,
    closes_at: datetime,
    *,
    slug: str = "",
    fresh_split: bool = True,
) -> CompetitionAccess:
    """A draft whose other dates move with the deadline. A time with no offset is `into`'s."""
    source.require_instructor()
    into.require_instructor()
    old = source.competition
    solution = latest_solution(old) or old.solution
    move = _mover(source, into, closes_at)
    origin = Origin.objects.filter(competition=old).first() or Origin()
    renewal = renew(old, solution, origin, fresh_split)
    settings = {name: getattr(old, name) for name in SETTINGS}
    settings |= {name: move(at) for name, at in settings.items() if isinstance(at, datetime)}
    if old.irreducible_error is not None and renewal.problem and renewal.problem.generator:
        settings["irreducible_error"] = renewal.problem.generator.irreducible_error(solution.metric)
    slug = slug or slug_in(into, old.slug.removesuffix(f"-{source.course.slug}"))
    with (
        _data_for(into, renewal.data, solution) as data,
        new_draft(into, slug, settings, data) as draft,
    ):
        new, notes = draft.competition, [*renewal.notes]
        refitted = _carry_baselines(old, draft, origin, renewal, notes)
        _carry_scheme(old, draft, move, renewal.same_rows, notes)
        for limits in Allowance.objects.filter(competition=old):
            limits.pk, limits.competition = None, new
            limits.save(force_insert=True)
        if new.closes_at < draft.now:
            notes.append(Message("The deadline is in the past. Move it before you publish."))
        untouched = renewal.problem or origin.data == fingerprint(old)
        Origin.objects.create(
            competition=new,
            example=origin.example,
            data=fingerprint(new) if untouched else [],
            baselines=origin.baselines if renewal.same_rows else refitted,
            warnings=stored(renewal.warnings),
            notes=stored(notes),
        )
        audit.record(draft, Message("Cloned it from “%(slug)s”.", {"slug": old.slug}))
    return draft


def _mover(source: CompetitionAccess, into: Access, closes_at: datetime) -> Move:
    """By the wall clock, so that 23:59 stays 23:59 whenever the clocks change."""

    def wall(moment: datetime, access: Access) -> datetime:
        return moment.astimezone(access.course.zone).replace(tzinfo=None)

    deadline = checked_time(closes_at, "closes_at", Competition(course=into.course))
    shift = wall(deadline, into) - wall(source.competition.closes_at, source)
    return lambda moment: in_zone(wall(moment, source) + shift, into.course.zone)


@contextmanager
def _data_for(into: Access, data: DataChange, solution: Solution) -> Iterator[DataChange]:
    """With the metric, and a table of the course's own: the old course may be deleted."""
    scorer = NewFile(solution.scorer_name, files.read(solution.scorer)) if solution.scorer else None
    metric = MetricChoice(
        solution.metric, solution.params, solution.secondary, scorer, solution.higher_is_better
    )
    origin, copied = dict(data.origin), []
    try:
        if (table := origin.get("source")) and table.course_id != into.course.pk:
            origin["source"] = keep_table(into, ContentFile(files.read(table.file), table.name))
            copied.append(origin["source"])
        yield replace(data, metric=metric, origin=origin)
    except Exception:
        delete_with_files(copied)
        raise
    finally:
        for file in data.add:
            if isinstance(file.content, File):
                file.content.close()


def _carry_baselines(
    old: Competition,
    draft: CompetitionAccess,
    origin: Origin,
    renewal: Renewal,
    notes: list[Message],
) -> dict[str, str]:
    """Returns what `Origin.baselines` holds, for those that were fitted again."""
    refitted = {}
    for one in named_baselines(old).exclude(status=Status.REJECTED):
        if renewal.same_rows or one.is_code:
            _copy_baseline(draft, one)
        elif renewal.problem and (key := origin.baselines.get(one.sha256)):
            rule = EXAMPLES[origin.example].baselines[key]
            refitted[fit_baseline(draft, one.name, renewal.problem, rule).sha256] = key
        else:
            notes.append(
                Message(
                    "The baseline “%(name)s” was left out, since it predicts last term's test "
                    "rows. Make it again from the new files.",
                    {"name": one.name},
                )
            )
    return refitted


def _copy_baseline(draft: CompetitionAccess, baseline: Submission) -> None:
    file, train = ContentFile(files.read(baseline.file), baseline.file_name), None
    if baseline.train_file and not baseline.is_code:
        train = ContentFile(files.read(baseline.train_file), "train_predictions.csv")
    complexity = "" if baseline.complexity is None else str(baseline.complexity)
    set_baseline(draft, baseline.name, file, train, complexity)


def _carry_scheme(
    old: Competition, draft: CompetitionAccess, move: Move, same_rows: bool, notes: list[Message]
) -> None:
    scheme = scheme_of(old)
    names = {"", *named_baselines(draft.competition).values_list("name", flat=True)}
    kept = [rule for rule in scheme.components if Scheme(components=(rule,)).baselines <= names]
    if lacking := scheme.baselines - names:
        notes.append(
            Message(
                "The parts of the grading scheme that need these baselines were left out: "
                "%(names)s. Add the baselines, and then those parts.",
                {"names": ", ".join(sorted(lacking))},
            )
        )
    if not any(rule.effect is Effect.POINTS for rule in kept):
        return
    if not same_rows and any(bar.kind == "score" for rule in kept for bar in rule.bars):
        notes.append(Message("The grading scheme has fixed scores. Check them on the new data."))
    components = [
        shift_dates({"components": [rule.to_json()]}, _shift(rule.dates, move))["components"][0]
        for rule in kept
    ]
    set_scheme(draft, scheme.to_json() | {"components": components})


def _shift(dates: Collection[datetime], move: Move) -> timedelta:
    return next((move(date) - date for date in dates), timedelta(0))


def clone_course(
    source: Access, name: str, days: int, *, slug: str = "", fresh_split: bool = True
) -> tuple[Access, list[CompetitionAccess]]:
    """A course with only its cloner in it, and a draft of each competition `days` later."""
    source.require_instructor()
    if not 0 <= days <= MOST_DAYS:
        raise ValidationError({"days": _("Give a number of days from 0 to 3660.")})
    into = create_course(source.user, slug, name, source.course.time_zone)
    drafts = []
    try:
        for old in source.course.competitions.order_by("closes_at", "id"):
            deadline = old.closes_at.astimezone(source.course.zone) + timedelta(days=days)
            one, typed = CompetitionAccess.of(source, old), deadline.replace(tzinfo=None)
            drafts.append(clone_competition(one, into, typed, fresh_split=fresh_split))
    except Exception:
        delete_course(into, into.course.slug)
        raise
    return into, drafts
