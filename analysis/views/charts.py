"""The analysis pages' charts. Each says in one sentence how to read it."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from django.utils.translation import gettext as _

from analysis.selectors.overfitting import Fit, Move
from common.charts import Chart, Point, Series
from competitions.models import Competition
from competitions.selectors.data import ranking_metric


def _diagonal(name: str, values: Sequence[float]) -> Series:
    return Series(name, [Point(end, end) for end in (min(values), max(values))], "guide")


def _teams(
    moves: Sequence[Move], own: int | None, place: Callable[[Move], tuple[float, float]]
) -> list[Series]:
    series = [
        Series(_("Teams"), [Point(*place(m), m.team) for m in moves if m.team_id != own], "dots"),
        *(Series(m.team, [Point(*place(m))], "dots") for m in moves if m.team_id == own),
    ]
    ends = [value for move in moves for value in place(move)]
    return [*series, _diagonal(_("No change"), ends)]


def public_against_private(
    competition: Competition, moves: Sequence[Move], own: int | None
) -> Chart:
    if competition.solution.higher_is_better:
        reading = _(
            "Teams far below the line did worse on new rows than the public board promised."
        )
    else:
        reading = _(
            "Teams far above the line did worse on new rows than the public board promised."
        )
    return Chart(
        _("Public against private score"),
        _("Public score"),
        _("Private score"),
        _teams(moves, own, lambda move: (move.public_score, move.private_score)),
        reading,
        competition.decimals,
    )


def shake_up(moves: Sequence[Move], own: int | None) -> Chart:
    return Chart(
        _("The shake-up"),
        _("Public rank"),
        _("Private rank"),
        _teams(moves, own, lambda move: (move.public_rank, move.private_rank)),
        _("Teams above the line lost places on the private board, and teams below it gained."),
        0,
    )


def over_time(competition: Competition, fits: Sequence[Fit]) -> Chart | None:
    if all(fit.private_score is None for fit in fits):
        return None

    def curve(name: str, scores: list[float | None]) -> Series:
        numbered = zip(range(1, len(fits) + 1), scores, fits, strict=True)
        return Series(name, [Point(n, y, fit.name) for n, y, fit in numbered if y is not None])

    return Chart(
        _("Public and private score over time"),
        _("Submission"),
        ranking_metric(competition.solution).title,
        [
            curve(_("Public"), [fit.public_score for fit in fits]),
            curve(_("Private"), [fit.private_score for fit in fits]),
        ],
        _("Where the public score improves and the private one does not, the gain was luck."),
        competition.decimals,
    )


def against_complexity(competition: Competition, fits: Sequence[Fit], title: str) -> Chart | None:
    placed = sorted(
        ((fit.complexity, fit) for fit in fits if fit.complexity is not None), key=lambda p: p[0]
    )
    curves: dict[str, Callable[[Fit], float | None]] = {
        _("Training"): lambda fit: fit.train_score,
        _("Public test"): lambda fit: fit.public_score,
        _("Private test"): lambda fit: fit.private_score,
    }
    series = [
        Series(name, points)
        for name, value in curves.items()
        if (points := [Point(x, value(f), f.name) for x, f in placed if value(f) is not None])
    ]
    if not series:
        return None
    if (noise := competition.irreducible_error) is not None:
        ends = [Point(placed[0][0], noise), Point(placed[-1][0], noise)]
        series.append(Series(_("Irreducible error"), ends, "guide"))
    return Chart(
        title,
        _("Complexity"),
        ranking_metric(competition.solution).title,
        series,
        _("Overfitting starts where the training score keeps improving and the test score turns."),
        competition.decimals,
    )


def folds(train: Sequence[float], validation: Sequence[float]) -> Chart:
    return Chart(
        _("Scores by fold"),
        _("Fold"),
        _("Score"),
        [
            Series(name, [Point(fold, value) for fold, value in enumerate(scores, 1)], "dots")
            for name, scores in ((_("Training"), train), (_("Validation"), validation))
        ],
        _("A gap that points the same way in every fold is unlikely to be chance."),
        4,
    )


def residuals(edges: Sequence[float], counts: Sequence[int]) -> Chart:
    middles = (f"{float(f'{(low + high) / 2:.3g}'):g}" for low, high in pairwise(edges))
    return Chart(
        _("Residuals"),
        _("Observed minus predicted"),
        _("Rows"),
        [Series(_("Rows"), [Point(*pair) for pair in zip(middles, counts, strict=True)], "bars")],
        _(
            "A pile away from zero means predictions that are steadily too high or too low; the "
            "outer bars also hold all that lies beyond them."
        ),
        0,
    )


def roc(points: Sequence[Sequence[float]]) -> Chart:
    return Chart(
        _("ROC curve"),
        _("False positive rate"),
        _("True positive rate"),
        [
            Series(_("This submission"), [Point(x, y) for x, y in points], "curve"),
            _diagonal(_("Guessing"), (0, 1)),
        ],
        _("The nearer the curve comes to the top left corner, the better the classes are parted."),
        3,
    )


def predicted_against_observed(points: Sequence[Sequence[float]], decimals: int) -> Chart:
    return Chart(
        _("Predicted against observed"),
        _("Observed"),
        _("Predicted"),
        [
            Series(_("Rows"), [Point(x, y) for x, y in points], "dots"),
            _diagonal(_("Perfect"), [x for x, _y in points]),
        ],
        _("A bend away from the line shows a range of values that the model gets wrong."),
        decimals,
    )
