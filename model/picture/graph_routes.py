"""Given where the states stand, a search for each action's dot and for the bend of each line.

Each has a usual place, and leaves it as far as it must to keep clear of the rest. Lengths are in radii of a state.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats
from .graph_plane import Points, compass, cross, distance_to_line, kept_in, on_curve, shortfall, unit
from .plane import Rect

_LOOP = 2.7  # from a state to the dot of an action that only stays
_LANE = 1.9  # between the dots of actions that join the same two states
_ROUND_A_STATE = compass(36)
_STRAYS = np.concatenate([[0], *(compass(12) * far for far in (0.55, 1.2, 2.1))])
_MORE_BOW = np.array([0, 0.1, -0.1, 0.2, -0.2, 0.32, -0.32, 0.46, -0.46, 0.62, -0.62, 0.85, -0.85])
_ALONG = np.linspace(0.2, 0.8, 5)
# Dragging must answer within a frame, so the more dots there are, the less is tried.
_MOST_SEARCHED_TWICE, _MOST_UNCROSSED, _MOST_KEPT_OFF_LINES = 8, 16, 40


class Fork(NamedTuple):
    """An action, by the numbers of its state and of each outcome's."""

    source: int
    targets: tuple[int, ...]

    @property
    def others(self) -> list[int]:
        return sorted(set(self.targets) - {self.source})


class Routes(NamedTuple):
    dots: Points
    spokes: Points  # for each action the begin, bend and end of its line, from its state's rim to its dot
    arcs: Points  # likewise for each outcome, from the dot to a rim


def routes(states: Points, forks: list[Fork], area: Rect) -> Routes:
    if not forks:
        return Routes(np.empty(0, complex), np.empty((0, 3), complex), np.empty((0, 3), complex))
    search = _DotSearch(states, forks, area)
    for _ in range(2 if len(forks) <= _MOST_SEARCHED_TWICE else 1):
        # Loops go last, since they can take whichever side is left.
        for index in sorted(range(len(forks)), key=lambda index: not forks[index].others):
            search.improve(index)
    return _bent(states, forks, search.dots, area)


class _DotSearch:
    """For this, each line is taken to run straight between a dot and a state."""

    def __init__(self, states: Points, forks: list[Fork], area: Rect) -> None:
        self._states, self._forks, self._area = states, forks, area
        self._usual = _usual_dots(states, forks, area)
        self.dots = kept_in(self._usual, area)
        ends = [(index, state) for index, fork in enumerate(forks) for state in (fork.source, *fork.others)]
        self._line_dots, self._line_states = np.array(ends).T

    def improve(self, index: int) -> None:
        fork, usual = self._forks[index], self._usual[index]
        here = self._states[fork.source]
        spots = kept_in(usual + _STRAYS if fork.others else here + (usual - here) * _ROUND_A_STATE, self._area)
        other_dots = np.delete(self.dots, index)
        cost = (0.7 if fork.others else 0.12) * np.abs(spots - usual)
        cost += 40 * shortfall(np.abs(spots[:, None] - self._states), 1.75).sum(axis=1)
        cost += 3 * shortfall(np.abs(spots[:, None] - self._states), 2.4).sum(axis=1)
        cost += 8 * (shortfall(np.abs(spots[:, None] - other_dots), _LANE) ** 2).sum(axis=1)
        if len(self.dots) <= _MOST_KEPT_OFF_LINES:
            cost += self._cost_of_lines(index, spots, other_dots)
        self.dots[index] = spots[cost.argmin()]

    def _cost_of_lines(self, index: int, spots: Points, other_dots: Points) -> Floats:
        is_own = self._line_dots == index
        own_states = self._line_states[is_own]
        begin, end = spots[:, None, None], self._states[own_states][:, None]
        other_begin, other_end = self.dots[self._line_dots[~is_own]], self._states[self._line_states[~is_own]]
        is_passed = own_states[:, None] != np.arange(len(self._states))
        cost = 5 * (shortfall(distance_to_line(self._states, begin, end), 1.5) * is_passed).sum(axis=(1, 2))
        cost += 2 * shortfall(distance_to_line(other_dots, begin, end), 0.8).sum(axis=(1, 2))
        room = 0.8 if self._forks[index].others else 1.6  # a loop is wide
        cost += 2 * shortfall(distance_to_line(spots[:, None], other_begin, other_end), room).sum(axis=1)
        if len(self.dots) <= _MOST_UNCROSSED:
            cost += 0.5 * cross(begin, end, other_begin, other_end).sum(axis=(1, 2))
        return np.asarray(cost)


def _usual_dots(states: Points, forks: list[Fork], area: Rect) -> Points:
    """Half way to where each action leads, side by side if several lead there. One that only stays lies outside."""
    dots, middle = np.empty(len(forks), complex), states.mean()
    between: dict[tuple[int, ...], list[int]] = {}
    for index, fork in enumerate(forks):
        here, others = states[fork.source], fork.others
        if len(others) == 1:
            between.setdefault(tuple(sorted((fork.source, *others))), []).append(index)
        elif others:
            way = states[others].mean() - here
            dots[index] = here + unit(way) * max(0.45 * abs(way), _LOOP)
        else:
            dots[index] = here + _LOOP * unit(here - middle - 0.01j)
    for (one, other), indices in between.items():
        half_way, aside = (states[one] + states[other]) / 2, 1j * unit(states[other] - states[one])
        outwards = 1 if ((half_way - middle) * aside.conj()).real > 1e-6 else -1
        sides = {index: _side(forks[index], one, outwards if len(indices) == 1 else 0) for index in indices}
        lane = min(_LANE * (1.5 if len(states) == 2 else 1), min(area.width, area.height) / len(indices))
        for place, index in enumerate(sorted(indices, key=sides.__getitem__)):
            lanes = place - (len(indices) - 1) / 2 if len(indices) > 1 else 0.3 * sides[index]
            dots[index] = half_way + aside * lane * lanes
    return dots


def _side(fork: Fork, first_state: int, outwards: int) -> int:
    """Actions keep to the left. One that may also stay needs room for the line back, and so goes farther out."""
    may_stay = fork.source in fork.targets
    if outwards:
        return outwards * 2 * may_stay
    return (-1 if fork.source == first_state else 1) * (1 + may_stay)


def _bent(states: Points, forks: list[Fork], dots: Points, area: Rect) -> Routes:
    """Every line is bent as if it ran from its dot, and the spokes are then turned round."""
    lines = [(index, fork.source) for index, fork in enumerate(forks)]
    lines += [(index, target) for index, fork in enumerate(forks) for target in fork.targets]
    owners, ends = np.array(lines).T
    usual = [_usual_bows(states, fork, dot) for fork, dot in zip(forks, dots.tolist(), strict=True)]
    bows = np.array([each[0] for each in usual] + [bow for each in usual for bow in each[1:]])[:, None] + _MORE_BOW

    begin, centre = dots[owners, None], states[ends, None]
    is_a_loop = np.array([not fork.others for fork in forks])[owners, None]  # it is round where it passes its dot
    bend = begin + (centre - begin) * (np.where(is_a_loop, 0, 0.5) + 1j * bows)
    end = centre + unit(bend - centre) * 1.04
    along = on_curve(begin, bend, end, _ALONG)
    is_passed = (ends[:, None] != np.arange(len(states)))[:, None, None]
    cost = np.abs(_MORE_BOW) * np.maximum(np.abs(centre - begin) / 4, 1)
    is_back = (np.arange(len(lines)) >= len(forks)) & (ends == ends[owners])  # it can pass its spoke on either side
    cost[is_back] = np.minimum(cost, 0.1 + np.abs(bows + bows[:, :1]))[is_back]
    cost += 4 * (shortfall(np.abs(along[..., None] - states), 1.35) * is_passed).sum(axis=(2, 3))
    cost += 2 * np.abs(along - kept_in(along, area.inset(-0.3))).sum(axis=2)

    # One at a time, each keeps its arrowhead off the others', and its middle, where its label goes, off their lines.
    chosen, middles = np.zeros(len(lines), int), along[:, :, len(_ALONG) // 2]
    tips, taken = np.full(len(lines), np.inf, complex), along[:, 0].copy()
    for line in range(len(lines)):
        taken[line] = np.inf
        clash = 1.2 * shortfall(np.abs(end[line, :, None] - tips), 0.42).sum(axis=1)
        nearest = np.abs(middles[line, :, None, None] - taken).min(axis=2)
        clash += shortfall(nearest, 0.75) @ np.where(owners == owners[line], 1.5, 0.6)
        chosen[line] = best = (cost[line] + clash).argmin()
        tips[line], taken[line] = end[line, best], along[line, best]
    curves = np.column_stack([dots[owners], bend[np.arange(len(lines)), chosen], tips])
    return Routes(dots, curves[: len(forks), ::-1], curves[len(forks) :])


def _usual_bows(states: Points, fork: Fork, dot: complex) -> list[float]:
    """Of the spoke and of each outcome, as shares of their lengths. They make one smooth line through the dot."""
    here = complex(states[fork.source])
    if not fork.others:
        return [0.45 if fork.targets else 0, *(-0.45 - 0.4 * earlier for earlier in range(len(fork.targets)))]
    is_one_way = len(fork.others) == 1
    heading = complex(states[fork.others[0]]) - here if is_one_way and fork.source not in fork.targets else dot - here

    def leaving(way: complex, to: complex) -> float:
        turn = float(np.angle(way / (to - dot or 1)))
        return float(0.5 * np.tan(min(max(turn, -0.55), 0.55)))

    bows = [leaving(-heading, here)]
    for place, target in enumerate(fork.targets):
        twins, earlier = fork.targets.count(target), fork.targets[:place].count(target)
        if target == fork.source:  # back, on the side away from where the others lead
            side = ((states[fork.others].mean() - dot) * (here - dot).conjugate()).imag
            bows.append((0.42 + 0.3 * earlier) * (-1 if side > 0 else 1))
        else:
            bows.append(leaving(heading, complex(states[target])) + 0.6 * (earlier - (twins - 1) / 2))
    return bows
