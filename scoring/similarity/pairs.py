"""The copy check. A pair is suspect when it is far closer than anyone else comes to it."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from scoring.metrics.base import Array
from scoring.similarity.evidence import Evidence, examine
from scoring.similarity.neighbours import nearest_teams
from scoring.similarity.spaces import Space, space_for
from scoring.similarity.values import Kind

# A pair is judged against this many other teams. Each one that is just as close takes a third off
# the logarithm of its strength, so what five teams share counts for nothing.
WITNESSES = 3
WEAKEST = 2.0
WEAKEST_IDENTICAL = 1.5  # for a file that only these two teams sent
MOST_PAIRS = 100
SHORTLIST = 250
SAMPLED_TEAMS = 25
CELLS_IN_MEMORY = 64_000_000
MOST_CELLS = 100_000  # of one submission
# Numbers that agree digit for digit are told apart more finely than those that are merely near.
EXACT_FLOOR = 0.1
# With no third team to show how close honest work gets, it is taken to be this many floors.
UNWITNESSED = 4


class Entry(NamedTuple):
    id: int
    team: int


@dataclass(frozen=True)
class Match:
    first: Entry  # the earlier of the two
    second: Entry
    strength: float  # how many times closer they are to each other than to the rest
    distance: float  # for labels the share that differ; else 1 is usual between two teams
    rest: float  # the distance to the nearest other team, or to what anyone could have sent
    also: int  # other teams that sent the very same as one of the two
    evidence: Evidence


@dataclass(frozen=True)
class Findings:
    matches: list[Match] = field(default_factory=list)
    skipped: int = 0  # unreadable, or with other columns than the rest of the class


Load = Callable[[int], Array | None]


@dataclass
class _Class:
    """The distinct submissions of each team, as points."""

    space: Space
    points: Array
    entries: list[Entry] = field(default_factory=list)
    digests: list[bytes] = field(default_factory=list)
    senders: defaultdict[bytes, set[int]] = field(default_factory=lambda: defaultdict(set))
    # How far each is from what anyone could have sent: a baseline, or a constant.
    plainness: list[float] = field(default_factory=list)
    skipped: int = 0


def find_copies(
    kind: Kind, entries: Sequence[Entry], load: Load, common: Sequence[Array] = ()
) -> Findings:
    """The strongest match of each suspect pair of teams, strongest first.

    `entries` are oldest first. `load(id)` gives [rows, columns], or None if it cannot. `common`
    are predictions that are nobody's own, such as the baselines.
    """
    if len({entry.team for entry in entries}) < 2:
        return Findings()
    found = _gather(kind, entries, load, common)
    if found is None:
        return Findings(skipped=len(entries))
    teams = np.array([entry.team for entry in found.entries])
    near, squares = nearest_teams(found.space.sketch(found.points), teams, WITNESSES + 2)
    rough = found.space.from_squares(squares)
    matches: dict[frozenset[int], Match] = {}
    for a, b in _shortlist(found, teams, near, rough):
        others = np.concatenate([near[one][np.isfinite(rough[one])] for one in (a, b)])
        match = _judge(kind, found, load, a, b, others)
        pair = frozenset((match.first.team, match.second.team))
        least = WEAKEST if match.distance or match.also else WEAKEST_IDENTICAL
        if match.strength >= (matches[pair].strength if pair in matches else least):
            matches[pair] = match
    ranked = sorted(matches.values(), key=lambda one: (-one.strength, one.second.id, one.first.id))
    return Findings(ranked[:MOST_PAIRS], found.skipped)


def _gather(
    kind: Kind, entries: Sequence[Entry], load: Load, common: Sequence[Array]
) -> _Class | None:
    latest = list({entry.team: entry.id for entry in entries}.values())
    loaded = map(load, latest[:: -(-len(latest) // SAMPLED_TEAMS)])
    if not (sample := [values for values in loaded if values is not None]):
        return None
    shape = Counter(values.shape for values in sample).most_common(1)[0][0]
    # In random order, so that any leading part of a point is a fair sample of the rows.
    most = max(min(CELLS_IN_MEMORY // len(entries), MOST_CELLS) // shape[1], 1)
    rows = np.random.default_rng(0).permutation(shape[0])[:most]
    space = space_for(kind, [values[rows] for values in sample if values.shape == shape])
    anyones = [space.point(values[rows]) for values in common if values.shape == shape]
    found = _Class(space, np.empty((len(entries), len(rows) * shape[1]), dtype=np.float32))
    for entry in entries:
        values = load(entry.id)
        if values is None or values.shape != shape:
            found.skipped += 1
            continue
        digest = hashlib.sha256((values + 0).tobytes()).digest()  # -0.0 becomes 0.0
        if entry.team in found.senders[digest]:
            continue
        cells = values.take(rows, axis=0)
        point = space.point(cells)
        found.points[len(found.entries)] = point.ravel()
        found.plainness.append(
            space.distances(point, np.array([space.flat(cells), *anyones])).min()
        )
        found.senders[digest].add(entry.team)
        found.entries.append(entry)
        found.digests.append(digest)
    found.points = found.points[: len(found.entries)]
    return found


def _strength(distance: Array | float, rest: Array, floor: Array | float) -> Array:
    """`rest[k]` is the distance to the k-th nearest other team."""
    return np.asarray(np.exp(np.log((rest + floor) / (distance + floor)).mean(axis=0)))


def _shortlist(found: _Class, teams: Array, near: Array, rough: Array) -> Iterator[tuple[int, int]]:
    """The likeliest pairs by their sketches, at most two for each pair of teams."""
    plainness, digests = np.array(found.plainness), np.array(found.digests)
    strengths = np.zeros((len(teams), WITNESSES))
    for place in range(WITNESSES):
        rest = np.minimum(np.delete(rough, place, axis=1)[:, :WITNESSES].T, plainness)
        exists = np.isfinite(rough[:, place])
        same = digests == digests[near[:, place]]
        distance = np.where(same | ~exists, 0, rough[:, place])
        floor = found.space.floor * np.where(same, EXACT_FLOOR, 1)
        strengths[:, place] = _strength(distance, rest, floor) * exists
    taken: defaultdict[frozenset[int], set[tuple[int, int]]] = defaultdict(set)
    for position in np.argsort(-strengths, axis=None, kind="stable"):
        one, place = divmod(int(position), WITNESSES)
        if strengths[one, place] <= 1 or len(taken) >= SHORTLIST:
            return
        a, b = sorted((one, int(near[one, place])))
        theirs = taken[frozenset((teams[a], teams[b]))]
        if len(theirs) < 2 and (a, b) not in theirs:
            theirs.add((a, b))
            yield a, b


def _judge(kind: Kind, found: _Class, load: Load, a: int, b: int, others: Array) -> Match:
    space, points = found.space, found.points
    first, second = found.entries[a], found.entries[b]
    plain = min(found.plainness[a], found.plainness[b])
    by_team = {first.team: plain, second.team: plain}
    if len(others):
        gaps = np.minimum(*(space.distances(points[one], points[others]) for one in (a, b)))
        for other, gap in zip(others, gaps, strict=True):
            team = found.entries[other].team
            by_team[team] = min(by_team.get(team, plain), gap)
    del by_team[first.team], by_team[second.team]
    if not by_team:
        plain = min(plain, UNWITNESSED * space.floor)
    rest = np.array(sorted([*by_team.values(), *[plain] * WITNESSES])[:WITNESSES])
    distance = float(space.distances(points[a], points[[b]])[0])
    values = load(first.id), load(second.id)
    assert values[0] is not None
    assert values[1] is not None
    evidence = examine(kind, values[0], values[1])
    if kind != "labels" and evidence.relation != "close":
        # Whoever is within the rounding of the two cannot be told from them.
        strength = _strength(0, np.maximum(rest - distance, 0), space.floor * EXACT_FLOOR)
    else:
        strength = _strength(distance, rest, space.floor)
    senders = found.senders[found.digests[a]] | found.senders[found.digests[b]]
    return Match(
        first, second, float(strength), distance, float(rest[0]), len(senders) - 2, evidence
    )
