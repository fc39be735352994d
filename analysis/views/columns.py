"""The board's two columns of uncertainty."""

from collections.abc import Callable, Sequence
from functools import wraps

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.selectors.uncertainty import Cell, uncertainty_of
from common.templatetags.pages import score
from competitions.access import CompetitionAccess
from competitions.hooks import Column
from competitions.selectors.boards import Board, Row

Draw = Callable[[CompetitionAccess, list[Cell], bool], Column | None]
Hook = Callable[[CompetitionAccess, Board, Sequence[Row]], Column | None]
WIDTH, MARGIN = 130, 6
PAGES_KEPT = 200
BAR = (
    '<svg width="130" height="12" aria-hidden="true" class="d-block">'
    '<path d="M0 6H130" stroke="var(--line)"/>'
    '<path d="M{left} 6H{right}" stroke="{ink}" stroke-width="4" stroke-opacity=".45"/>'
    '<path d="{mark}" fill="{ink}"/></svg>'
    '<small class="muted text-nowrap">{text}</small>{warning}'
)


def column(draw: Draw) -> Hook:
    """A page's cells are drawn once for each state of the board."""

    @wraps(draw)
    def hook(access: CompetitionAccess, board: Board, rows: Sequence[Row]) -> Column | None:
        found = uncertainty_of(access, board)
        if found.ready and not found.cells:
            return None
        ids = tuple(row.submission_id for row in rows)
        drawn = board.memo.setdefault(draw, {})
        key = (get_language(), ids)
        if key not in drawn or drawn[key][0] is not found:
            if len(drawn) >= PAGES_KEPT:
                drawn.clear()
            cells = [found.cells[pk] for pk in ids if pk in found.cells]
            drawn[key] = found, draw(access, cells, found.ready)
        result: Column | None = drawn[key][1]
        return result

    return hook


@column
def intervals(access: CompetitionAccess, cells: list[Cell], ready: bool) -> Column:
    bounded = [(c, c.low, c.high) for c in cells if c.low is not None and c.high is not None]
    teams = [(low, high) for cell, low, high in bounded if cell.ranked]
    place = _scale(teams or [(low, high) for _cell, low, high in bounded])
    decimals, html = access.competition.decimals, {}
    warning = format_html(' <span class="tag warn">{}</span>', _("few rows"))
    for cell, low, high in bounded:
        ends = {"low": score(low, decimals), "high": score(high, decimals)}
        html[cell.submission_id] = format_html(
            BAR,
            left=place(low),
            right=place(high),
            mark=_mark(place(cell.score)),
            ink="var(--accent)" if cell.ranked else "var(--muted)",
            text=_("%(low)s to %(high)s") % ends,
            warning=warning if cell.dominated else "",
        )
    notes = [
        _(
            "A test score is an estimate: the model's score on unlimited new data lies in its "
            "interval with 95% confidence."
        )
    ]
    if any(cell.dominated for cell in cells):
        notes.append(
            _("“Few rows” means that a few rows dominate the loss, so the interval is too narrow.")
        )
    if not ready:
        notes.append(_("The newest figures are being computed. Reload in a moment."))
    return Column(_("95% interval"), html, " ".join(notes))


def _scale(spans: list[tuple[float, float]]) -> Callable[[float], int]:
    """To pixels. Stragglers fall off the edge, so that they do not squeeze the rest."""
    kept = spans[: max(2, -(-3 * len(spans) // 4))]
    start, end = min((s[0] for s in kept), default=0), max((s[1] for s in kept), default=0)
    room = 0.1 * (end - start) or 1

    def place(value: float) -> int:
        share = (value - start + room) / (end - start + 2 * room)
        return round(WIDTH * min(max(share, 0), 1))

    return place


def _mark(x: int) -> str:
    """A dot, or an arrowhead where the score is off the scale."""
    if x < MARGIN / 2:
        return "M0 6l7 -4v8z"
    if x > WIDTH - MARGIN / 2:
        return f"M{WIDTH} 6l-7 -4v8z"
    return f"M{x - 4} 6a4 4 0 1 0 8 0a4 4 0 1 0 -8 0"


@column
def ranks(access: CompetitionAccess, cells: list[Cell], ready: bool) -> Column | None:
    html: dict[int, SafeString] = {}
    tie = format_html(' <span class="tag good">{}</span>', _("tied for first"))
    for cell in cells:
        if cell.best_rank:
            alone = cell.best_rank == cell.worst_rank
            text = str(cell.best_rank) if alone else f"{cell.best_rank}–{cell.worst_rank}"
            html[cell.submission_id] = format_html(
                '<span class="text-nowrap">{}</span>{}',
                text,
                tie if cell.tied_with_leader and not alone else "",
            )
    note = _(
        "Plausible ranks are those that a team could hold on unlimited new data; “tied for first” "
        "marks teams that this test set cannot tell from the leader."
    )
    return Column(_("Plausible rank"), html, note) if html else None
