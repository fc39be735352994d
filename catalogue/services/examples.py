"""Adding an example to a course."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from catalogue.examples import EXAMPLES
from catalogue.examples.base import LANGUAGES, Example
from catalogue.models import Origin
from catalogue.selectors import fingerprint, slug_in
from catalogue.services.building import data_of, fit_baseline, new_draft, warnings_about
from competitions.access import CompetitionAccess, open_competition
from competitions.models import Submission
from competitions.selectors.keys import key_of
from competitions.services.competitions import update_competition
from competitions.services.preparing import MetricChoice
from competitions.work.judging import predictions_of, stored
from courses.access import Access
from grading.services.schemes import set_scheme
from scoring.statistics.bootstrap import bootstrap

RUNS_FOR = timedelta(days=14)
POINTS = 50


def add_example(
    access: Access,
    name: str,
    *,
    language: str = "en",
    graded: bool = False,
    slug: str = "",
    settings: Mapping[str, Any] | None = None,
    publish: bool = False,
) -> CompetitionAccess:
    """With fresh data, a description, baselines and a grade rule. `settings` replace its own."""
    access.require_instructor()
    example = _chosen(name, language, graded)
    words, problem = example.words(language), example.draw(np.random.default_rng(), graded)
    last_day = timezone.localdate(timezone=access.course.zone) + RUNS_FOR
    own = {
        "title": words["title"],
        "description": "\n\n".join(
            words[part] for part in ("task", "secret" if graded else "public", "method")
        ),
        "closes_at": datetime.combine(last_day, time(23, 59)),
        "decimals": example.decimals,
        "irreducible_error": problem.generator
        and problem.generator.irreducible_error(example.metric),
    }
    data = replace(data_of(problem), metric=MetricChoice(example.metric, {}, example.secondary))
    slug = slug or slug_in(access, name)
    with new_draft(access, slug, {**own, **(settings or {})}, data) as draft:
        baselines = {
            key: fit_baseline(draft, words["baselines"][key], problem, baseline)
            for key, baseline in example.baselines.items()
        }
        set_scheme(draft, _scheme(draft, words, baselines["weak"], baselines["strong"]))
        Origin.objects.create(
            competition=draft.competition,
            example=name,
            data=fingerprint(draft.competition),
            baselines={baseline.sha256: key for key, baseline in baselines.items()},
            warnings=stored(warnings_about(problem)),
        )
        if publish:
            update_competition(draft, publish=True)
    return open_competition(access.user, slug)


def _chosen(name: str, language: str, graded: bool) -> Example:
    for field, value, known in (("example", name, EXAMPLES), ("language", language, LANGUAGES)):
        if value not in known:
            text = _("Choose one of: %(names)s.") % {"names": ", ".join(known)}
            raise ValidationError({field: text})
    if graded and not EXAMPLES[name].simulated:
        text = _("This dataset's labels are public. Only a simulated example has a graded copy.")
        raise ValidationError({"graded": text})
    return EXAMPLES[name]


def _scheme(
    draft: CompetitionAccess, words: Mapping[str, Any], weak: Submission, strong: Submission
) -> dict[str, Any]:
    solution = draft.competition.solution
    # From the public rows, since students read the tolerance.
    [estimate] = bootstrap(key_of(solution), "public", [predictions_of(strong, solution)], 0)
    thresholds = (
        ("beat", weak, {"ties_count": False}),
        ("reach", strong, {"tolerance": float(f"{estimate.standard_error:.2g}")}),
    )
    return {
        "components": [
            {
                "rule": "threshold",
                "label": words[verb].format(name=baseline.name),
                "bar": {"baseline": baseline.name},
                "points": POINTS,
                **more,
            }
            for verb, baseline, more in thresholds
        ]
    }
