"""The lab's charts."""

from collections.abc import Sequence
from statistics import fmean

from django.utils.translation import gettext as _

from common.charts import Chart, Point, Series
from runs.models import Lab
from runs.selectors.labs import Placed


def bias_label(method: str) -> str:
    return _("Bias²") if method == Lab.Method.FRESH else _("Bias² + noise")


def terms(lab: Lab) -> list[tuple[str, float, float]]:
    """Each term's name, its value, and its percentage of their sum."""
    named = {bias_label(lab.method): lab.bias2, _("Variance"): lab.variance, _("Noise"): lab.noise}
    known = {name: value for name, value in named.items() if value is not None}
    total = sum(known.values()) or 1
    return [(name, value, 100 * value / total) for name, value in known.items()]


def fits_chart(lab: Lab, target: str) -> Chart | None:
    if not (curves := lab.curves):
        return None

    def along(values: Sequence[float]) -> list[Point]:
        pairs = zip(curves["x"], values, strict=True)
        return [Point(float(f"{x:.5g}"), float(f"{y:.5g}")) for x, y in pairs]

    mean = [fmean(values) for values in zip(*curves["fits"], strict=True)]
    series = [Series(_("Mean of the fits"), along(mean), "curve")]
    how = _("Each grey line is one fit. Their spread around their mean is the variance.")
    if curves["truth"]:
        series.append(Series(_("True function"), along(curves["truth"]), "guide"))
        how = _(
            "Each grey line is one fit. Their spread is the variance, and the gap between their "
            "mean and the true function is the bias."
        )
    series += [Series(_("One fit"), along(fit), "faint") for fit in curves["fits"]]
    return Chart(_("The fits"), curves["input"], target, series, how, decimals=3)


def class_chart(method: str, placed: Sequence[Placed]) -> Chart:
    names = {"team": _("Teams"), "mine": _("Your rules"), "baseline": _("The staff's rules")}
    series = [
        Series(name, points, "dots")
        for group, name in names.items()
        if (points := [Point(p.variance, p.bias2, p.name) for p in placed if p.group == group])
    ]
    how = _(
        "Rigid rules lie to the top left, and overflexible ones to the bottom right. The best "
        "have the smallest sum."
    )
    title = str(Lab.Method(method).label)
    return Chart(title, _("Variance"), bias_label(method), series, how, decimals=3)
