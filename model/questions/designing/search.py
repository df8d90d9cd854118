"""Looks for a design that works. The search is bounded, so to find none does not prove that there is none."""

import heapq
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, groupby, pairwise, product

import numpy as np

from ...analysis.sweep import breakpoints_between, parameter_of, value_of
from ...basics.errors import LabError
from ...basics.progress import Progress
from ...mdp import Problem, build
from ...world import DIRECTIONS, Kind, Position
from ...world.edits import mask_of
from ...world.geometry import positions
from ...world.kinds import GROUND
from ...world.sweepable import HORIZON, Quantity
from ..forms import Choices
from .aims import Aim, OptimalAgents
from .designs import PAINTS, Design, paintable

_MOST_TRIALS = 1500  # of each sort: several parameters, or paint
_MOST_STATES_SOLVED = 300_000  # so a large world has fewer trials
_LEAST_TRIALS = 12
_MOST_STATES_TO_SWEEP = 2000

Works = Callable[[float], bool]
Strokes = frozenset[tuple[Position, str]]


@dataclass
class Search:
    problem: Problem
    aim: Aim
    is_enough: Callable[[float], bool]  # given the chance of meeting the aim
    choices: Choices
    progress: Progress
    _trials: int = field(default=0, init=False)

    def run(self) -> Design | None:
        """The simplest designs come first: one parameter, then several, then paint."""
        for name in self.choices.ranges:
            if (value := self._along(name)) is not None:
                return Design(self._as_they_are | {name: value}, {})
        if len(self.choices.ranges) > 1:
            for settings in self._combinations(self._most_trials):
                if self._works(Design(settings, {})):
                    return Design(settings, {})
        if not self.choices.paints:
            return None
        return next(filter(self._works, self._fences()), None) or self._by_painting()

    @property
    def _as_they_are(self) -> dict[str, float]:
        """The world's own parameters, or the nearest that are allowed."""
        world, ranges = self.problem.world, self.choices.ranges
        return {name: min(max(value_of(world, name), low), high) for name, (low, high) in ranges.items()}

    @cached_property
    def _strokes(self) -> list[tuple[Position, str]]:
        """Each cell that may be painted, with each paint that would change it."""
        world = paintable(self.problem.world)
        unlike = {kind: positions(np.argwhere(world.grid != PAINTS[kind].value)) for kind in self.choices.paints}
        return [(at, kind) for kind, cells in unlike.items() for at in cells if at not in self.choices.protected]

    @property
    def _most_trials(self) -> int:
        return max(min(_MOST_TRIALS, _MOST_STATES_SOLVED // self.problem.mdp.size), _LEAST_TRIALS)

    def _report(self, _: float) -> None:
        self.progress(self._trials / (self._trials + 100))  # there is no telling how many it will take

    def _tried(self, design: Design) -> tuple[float, OptimalAgents | None]:
        """The chance of meeting the aim; −1 if the design makes no world that can be solved."""
        self._trials += 1
        with suppress(LabError):
            agents = OptimalAgents(build(design.applied_to(self.problem.world), self._report), self.aim, self._report)
            if agents.problem.mdp.start.any():
                return agents.least_chance(), agents
        return -1, None

    def _works(self, design: Design) -> bool:
        return self.is_enough(self._tried(design)[0])

    def _along(self, name: str) -> float | None:
        """Round numbers are tried first. A working range that lies between two of them is found by a sweep."""
        low, high = self.choices.ranges[name]

        def works(value: float) -> bool:
            return self._works(Design(self._as_they_are | {name: value}, {}))

        if name == HORIZON:  # even a short range of them may have only one that works
            return next(filter(works, map(float, range(int(low), int(high) + 1)[: self._most_trials])), None)
        if (found := _well_inside(works, low, high)) is not None or self.problem.mdp.size > _MOST_STATES_TO_SWEEP:
            return found
        edges = [low, high]
        with suppress(LabError):
            world = Design(self._as_they_are, {}).applied_to(self.problem.world)
            edges[1:1] = [each.at for each in breakpoints_between(world, name, low, high, self._report)]
        stretches = sorted(pairwise(edges), key=lambda ends: ends[0] - ends[1])[: self._most_trials // 3]
        # Within a stretch the policy is the same. With a chance its fates are not, and may do only near an end.
        is_a_chance = parameter_of(self.problem.world, name).quantity is Quantity.CHANCE
        parts = [(0.25, 0.75), (1e-3, 1e-2), (0.99, 0.999)] if is_a_chance else [(0.25, 0.75)]
        values = (_roundest(a + begin * (b - a), a + end * (b - a)) for begin, end in parts for a, b in stretches)
        return next(filter(works, values), None)

    def _combinations(self, most: int) -> list[dict[str, float]]:
        """A lattice of round values, from the middle outwards."""
        ranges = self.choices.ranges
        each = min(max(int(most ** (1 / len(ranges))), 2), 12)
        axes = []
        for name, (low, high) in ranges.items():
            parts = pairwise(np.linspace(low, high, each + 1).tolist())
            values = {_roundest(a + (b - a) / 4, b - (b - a) / 4) for a, b in list(parts)[1:-1]} | {low, high}
            values = {float(round(value)) for value in values} if name == HORIZON else values
            axes.append([(abs((value - low) / (high - low) - 0.5), value) for value in sorted(values)])
        lattice = sorted(product(*axes), key=lambda point: max(point)[0])
        return [{name: value for name, (_, value) in zip(ranges, point, strict=True)} for point in lattice[:most]]

    def _fences(self) -> Iterator[Design]:
        """Paint all round the goals, round what is to be avoided, or round the starts, if the budget allows.

        A fence does nothing until its last cell is painted, so a search by single cells is slow to find one.
        """
        world, (verb, places, _) = paintable(self.problem.world), self.aim
        named = mask_of(world, [at for at in places if isinstance(at, tuple)])
        goals, starts = world.grid == Kind.GOAL.value, world.grid == Kind.START.value
        ways = [DIRECTIONS[name] for name in world.directions]
        for inside in (named if verb == "avoids" else goals & ~named, starts):
            cells = positions(np.argwhere(inside))
            around = {(row + down, column + across) for row, column in cells for down, across in ways}
            is_open = [at for at in around if world.contains(at) and world.kind(at) in GROUND]
            if 0 < len(fence := [at for at in is_open if at not in self.choices.protected]) <= self.choices.budget:
                for kind in self.choices.paints:
                    if paint := {at: kind for at in fence if world.kind(at).noun != kind}:
                        yield Design(self._as_they_are, paint)

    def _by_painting(self) -> Design | None:
        """A cell at a time. Paint in the agent's way is the likeliest to change its mind, so that comes first."""
        all_settings = [self._as_they_are, *(self._combinations(5) if self.choices.ranges else [])]
        # Each entry has how many cells are out of the way, how many there are, and the designs to try.
        queue: list[tuple[int, int, float, int, Iterator[Strokes], dict[str, float]]] = []
        order, last_trial = count(), self._trials + self._most_trials
        for settings in all_settings:
            queue.append((0, 0, 0.0, next(order), iter([frozenset()]), settings))
        seen: set[object] = set()
        while queue and self._trials < last_trial:
            astray, size, _, _, designs, settings = queue[0]
            if (painted := next(designs, None)) is None:
                heapq.heappop(queue)
            elif (mark := (painted, tuple(settings.values()))) not in seen:
                seen.add(mark)
                design = Design(settings, dict(painted))
                chance, agents = self._tried(design)
                if self.is_enough(chance) and design.answer:
                    return design
                if agents and size < self.choices.budget:
                    for extra, further in enumerate(self._one_more(painted, agents)):
                        heapq.heappush(queue, (astray + extra, size + 1, -chance, next(order), further, settings))
        return None

    def _one_more(self, painted: Strokes, agents: OptimalAgents) -> tuple[Iterator[Strokes], Iterator[Strokes]]:
        """With one more cell that is in the agent's way or opens a new one; and with any other."""
        states, taken = agents.problem.states, dict(painted)
        visited = set(states.places()[agents.visited()].tolist())

        def adding(is_promising: bool) -> Iterator[Strokes]:
            for at, kind in self._strokes:
                if at not in taken and (states.place(at) in visited or kind == "floor") == is_promising:
                    yield painted | {(at, kind)}

        return adding(True), adding(False)


def _well_inside(works: Works, low: float, high: float, zooms: int = 2) -> float | None:
    """The middle of the longest row of round numbers that work. At a short row, it looks more closely."""
    values = _round_numbers(low, high)
    rows = [list(row) for is_working, row in groupby(range(len(values)), lambda i: works(values[i])) if is_working]
    if not rows:
        return None
    row = max(rows, key=len)
    middle = values[row[len(row) // 2]]
    if len(row) >= 3 or not zooms:
        return middle
    closer = _well_inside(works, values[max(row[0] - 1, 0)], values[min(row[-1] + 1, len(values) - 1)], zooms - 1)
    return middle if closer is None else closer


def _round_numbers(low: float, high: float) -> list[float]:
    """The two ends, and about ten multiples of 1, 2 or 5 times a power of ten."""
    power = math.floor(math.log10((high - low) / 10))
    step = next(digit * 10.0**power for digit in (1, 2, 5, 10) if (high - low) / (digit * 10.0**power) <= 12)
    inner = (round(times * step, -power) + 0.0 for times in range(math.floor(low / step), math.ceil(high / step)))
    return [low, *(value for value in inner if low < value < high), high]


def _roundest(low: float, high: float) -> float:
    """The number between these that has the fewest digits."""
    middle = (low + high) / 2
    return next((value + 0.0 for digits in range(-12, 16) if low <= (value := round(middle, digits)) <= high), middle)
