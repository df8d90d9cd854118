"""Where the states stand that the teacher has not placed. As in the file, x and y run from 0 to 1."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations

import numpy as np

from ..basics.arrays import Floats
from .graph_parts import Parts
from .graph_plane import Points, as_complex, compass, cross, distance_to_line, shortfall, unit

Position = tuple[float, float]
Links = tuple[tuple[int, int], ...]  # the pairs of states with a transition between them, either way

_ROUNDS = 60
_MOST_SPREAD_IN_A_RING = 12  # a longer cycle would buckle, if its states were pushed apart
_FREE_SPOTS = (np.linspace(0.05, 0.95, 13)[:, None] + 1j * np.linspace(0.05, 0.95, 11)).ravel()


def positions_of(parts: Parts, placed: Mapping[str, Position], first: str) -> tuple[Position, ...]:
    """For each state. If none is placed, `first` is towards the left."""
    number = {state: index for index, state in enumerate(parts.states)}
    pairs = ((number[dot.state], number[outcome.to]) for dot in parts.dots for outcome in dot.outcomes)
    links = tuple(sorted({(min(pair), max(pair)) for pair in pairs if pair[0] != pair[1]}))
    if not placed:
        return _arranged(len(number), links, number.get(first, 0))
    known = {number[state]: position for state, position in placed.items()}
    for state in range(len(number)):
        if state not in known:
            known[state] = _free_spot(state, known, links)
    return tuple(known[state] for state in range(len(number)))


def _free_spot(state: int, known: Mapping[int, Position], links: Links) -> Position:
    """Clear of the other states and of the lines between them, and near those that it is linked to."""
    at = dict(zip(known, as_complex(known.values()), strict=True))
    cost = 6 * shortfall(np.abs(_FREE_SPOTS[:, None] - np.array([*at.values()])), 0.4).sum(axis=1)
    for one, other in links:
        if one in at and other in at:
            cost += shortfall(distance_to_line(_FREE_SPOTS, at[one], at[other]), 0.2)
        elif state in (one, other) and (neighbour := one + other - state) in at:
            cost += np.abs(_FREE_SPOTS - at[neighbour])
    return _position(_FREE_SPOTS[cost.argmin()])


@lru_cache(maxsize=32)
def _arranged(count: int, links: Links, first: int) -> tuple[Position, ...]:
    """Springs suit chains and trees, and a ring suits a table in which most states are linked. The tidier is taken."""
    if count <= 2:
        return ((0.5, 0.5),) if count == 1 else ((0.2, 0.5), (0.8, 0.5))[:: -1 if first else 1]
    ring = _ring(count, links, first)
    goes_round = all(abs(ring[one] - ring[other]) < 2 * np.pi / count for one, other in links)
    if goes_round and count > _MOST_SPREAD_IN_A_RING:
        return tuple(map(_position, _fitted(ring)))
    sprung, ring = _spread(_fitted(_sprung(ring, links, first))), _fitted(ring)
    return tuple(map(_position, ring if _untidiness(ring, links) < _untidiness(sprung, links) - 1 else sprung))


def _ring(count: int, links: Links, first: int) -> Points:
    """Two states change places for as long as that shortens the lines."""
    points, ends = np.roll(-compass(count), first), np.array(links, int).reshape(-1, 2).T

    def length(points: Points) -> float:
        return float(np.abs(points[ends[0]] - points[ends[1]]).sum())

    least, is_improved = length(points), True
    while is_improved:
        is_improved = False
        for one, other in combinations(range(count), 2):
            swapped = points.copy()
            swapped[[one, other]] = points[[other, one]]
            if (shorter := length(swapped)) < least - 1e-6:
                points, least, is_improved = swapped, shorter, True
    return np.asarray(-points / points[first])


def _sprung(points: Points, links: Links, first: int) -> Points:
    """By stress majorisation: each two states are drawn about as far apart as there are steps between them."""
    steps = _steps_between(len(points), links)
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        wished = points + steps * unit(apart)
        points = (points + (weights * wished).sum(axis=1) / weights.sum(axis=1)) / 2
    points = points - points.mean()
    # A long graph is laid along the picture. A round one is turned to have its first state on the left.
    stretch = (points**2).sum()
    is_long = abs(stretch) > 0.2 * (np.abs(points) ** 2).sum()
    points = points * np.exp(-1j * (np.angle(stretch) / 2 if is_long else np.angle(points[first])))
    return np.asarray(points if points[first].real <= 0 else -points)


def _steps_between(count: int, links: Links) -> Floats:
    """By Floyd and Warshall's algorithm. States with no way between them count as two steps apart."""
    steps = np.where(np.eye(count), 0, np.inf)
    for one, other in links:
        steps[one, other] = steps[other, one] = 1
    for via in range(count):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    return np.where(np.isinf(steps), 2, steps)


def _fitted(points: Points) -> Points:
    """With room round the edge for loops. A flat graph stays flat."""
    low, high = complex(points.real.min(), points.imag.min()), complex(points.real.max(), points.imag.max())
    points, size = points - (low + high) / 2, high - low
    across, down = (0.84, 0.72) if len(points) <= 4 else (0.96, 0.92)
    tall = max(size.imag, 0.4 * size.real)
    return np.asarray(0.5 + across * points.real / max(size.real, 1e-9) + 1j * (0.5 + down * points.imag / tall))


def _spread(points: Points) -> Points:
    """Springs bunch the states that are much linked, and those need the most room."""
    for _ in range(_ROUNDS // 3):
        apart = points[:, None] - points
        points = _fitted(points + 0.2 * (unit(apart) * shortfall(np.abs(apart), _room_each(points))).sum(axis=1))
    return points


def _room_each(points: Points) -> float:
    return float(1.1 / len(points) ** 0.5)


def _untidiness(points: Points, links: Links) -> float:
    """Lines that cross, lines that run through a state, and states with too little room between them."""
    ends = np.array(links, int).reshape(-1, 2)
    begin, end = points[ends[:, :1]], points[ends[:, 1:]]
    is_its_own = (ends[:, :, None] == np.arange(len(points))).any(axis=1)
    in_the_way = shortfall(distance_to_line(points, begin, end), 0.12)[~is_its_own].sum()
    crowding = shortfall(np.abs(points[:, None] - points)[np.triu_indices(len(points), 1)], _room_each(points)).sum()
    return float(cross(begin, end, begin.T, end.T).sum() / 4 + 3 * in_the_way + 4 * crowding)


def _position(point: complex) -> Position:
    return round(float(point.real), 3), round(float(point.imag), 3)
