"""Which part each row goes to. Every function returns TRAIN, PUBLIC or PRIVATE for each row."""

import numpy as np

from scoring.datasets.columns import Ints

TRAIN, PUBLIC, PRIVATE = range(3)
Shares = tuple[float, float, float]


def at_random(n_rows: int, shares: Shares, rng: np.random.Generator) -> Ints:
    return by_group(np.arange(n_rows), shares, rng)


def by_group(groups: Ints, shares: Shares, rng: np.random.Generator) -> Ints:
    """Whole groups, so that the parts' row counts come near the shares and none is empty."""
    sizes = np.bincount(groups)
    order = rng.permutation(len(sizes))
    # A group big enough to upset a share goes first, to the part with most room.
    big = sizes[order] > 0.02 * len(groups)
    parts = np.empty(len(sizes), dtype=np.int64)
    room = np.array(shares) * len(groups)
    empty = room > 0
    ahead, rest = order[big], order[~big]
    for done, group in enumerate(ahead):
        last_chance = len(sizes) - done <= empty.sum()
        part = _pick(np.where(empty, room, -np.inf) if last_chance else room, sizes[group], rng)
        parts[group] = part
        room[part] -= sizes[group]
        empty[part] = False
    if len(rest):
        room = np.maximum(room, 0)
        ends = np.cumsum(sizes[rest])
        cuts = np.cumsum(room)[:2] / room.sum() * ends[-1]
        parts[rest] = np.searchsorted(cuts, ends - sizes[rest] / 2)
    return parts[groups]


def _pick(room: np.ndarray, size: int, rng: np.random.Generator) -> int:
    """A part with room for the group, by chance in proportion to that room; else the roomiest."""
    odds = np.where(room >= size, room, 0.0)
    return int(rng.choice(3, p=odds / odds.sum()) if odds.any() else room.argmax())


def stratified(strata: Ints, shares: Shares, rng: np.random.Generator) -> Ints:
    """Each stratum in the shares, with a row in every part. Under three rows, it only trains."""
    shuffled = rng.permutation(len(strata))
    order = shuffled[np.argsort(strata[shuffled], kind="stable")]
    counts = []
    owed = np.zeros(3)  # Rounding is carried over, so that the totals keep the shares too.
    for size in np.bincount(strata):
        if size < 3:
            counts.append([size, 0, 0])
            continue
        due = np.array(shares) * size + np.clip(owed, -0.5, 0.5)
        taken = np.maximum(np.floor(due).astype(np.int64), 1)
        while taken.sum() < size:
            taken[(due - taken).argmax()] += 1
        while taken.sum() > size:
            taken[np.where(taken > 1, taken - due, -np.inf).argmax()] -= 1
        owed = due - taken
        counts.append(list(taken))
    parts = np.empty(len(strata), dtype=np.int64)
    parts[order] = np.repeat(np.tile(np.arange(3), len(counts)), np.ravel(counts))
    return parts


def by_time(times: Ints, shares: Shares, rng: np.random.Generator) -> Ints:
    """The latest rows are the test, and one moment is never cut in two.

    Public rows are drawn at random: were they the earlier ones, the date would tell which they are.
    """
    before = np.cumsum(np.bincount(times))[:-1]
    test = times > np.abs(before - shares[TRAIN] * len(times)).argmin()
    parts = np.full(len(times), TRAIN, dtype=np.int64)
    public = shares[PUBLIC] / (shares[PUBLIC] + shares[PRIVATE])
    parts[test] = at_random(int(test.sum()), (0, public, 1 - public), rng)
    return parts
