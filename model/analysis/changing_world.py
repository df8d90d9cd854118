"""A learner's task in a world that changes under it.

A table or a memory knows states by number, and a wall can shift the numbers. So before the run, all its worlds are
given one numbering, in which a state keeps its number from world to world. Nothing that was learned has to be moved.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..basics.arrays import Ints
from ..basics.errors import InputError
from ..learning import Settings, Task, When
from ..learning.algorithm import Change
from ..mdp import MDP, Problem
from .cell_only import seeing_only, stand_ins
from .learning_tasks import task_for
from .study import Study


def changing_task(studies: Sequence[Study], ends: Sequence[When], settings: Settings) -> Task:
    """A run begins in the first world. Each but the last has one of the `ends`, counted from the run's beginning."""
    tasks = [task_for(study, settings.algorithm, settings.preferences) for study in studies]
    hides = settings.cell_only and any(study.world.remembers for study in studies)
    if not ends:
        problem = studies[0].problem
        return seeing_only(tasks[0], stand_ins(problem.states.places(), problem.mdp.offered)) if hides else tasks[0]
    if len({type(study.world) for study in studies}) > 1:
        raise InputError("a learner cannot go on from a grid to a table, or from a table to a grid")
    numbering = _Numbering([study.problem for study in studies])
    first, *later = numbering.renumbered(tasks)
    if hides:
        seen_as = stand_ins(numbering.places([study.problem for study in studies]), first.mdp.offered)
        first, *later = (seeing_only(task, seen_as) for task in (first, *later))
    changes = (
        Change(when, task, numbering.spread(world, studies[world].reach.reachable, False), numbering.heirs(world))
        for world, (when, task) in enumerate(zip(ends, later, strict=True), start=1)
    )
    return first._replace(changes=tuple(changes), last_mdp=tasks[-1].mdp)


def check_ends(ends: Sequence[When], settings: Settings) -> None:
    """Refuse changes that are out of order, or that no run would come to."""
    for number, end in enumerate(ends):
        if end.after < 1:
            raise InputError(f"the world cannot change after {end}; it takes 1 or more")
        for other in (*ends[number + 1 :], settings.duration):
            if other.in_steps == end.in_steps and other.after <= end.after:
                comes = "a run is over" if other == settings.duration else "the next change comes"
                raise InputError(f"the world is to change after {end}, but {comes} after {other}")


class _World(NamedTuple):
    states: Ints  # those that exist, by its own numbers
    identities: list[Hashable]  # of those
    numbers: Ints  # of those, in common
    actions: Ints  # the common number of each of its own


class _Numbering:
    """The last world keeps its own numbers. A state that offers other actions than before counts as another state."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self._mdps = [problem.mdp for problem in problems]
        self.actions = tuple(dict.fromkeys(name for mdp in reversed(self._mdps) for name in mdp.actions))
        last = problems[-1]
        self.size = last.mdp.size
        self._unused = {identity: state for state, identity in enumerate(last.states.identities())}
        self._numbers: dict[tuple[Hashable, bytes], int] = {}
        self._worlds = [self._numbered(problem) for problem in reversed(problems)][::-1]

    def _numbered(self, problem: Problem) -> _World:
        mdp, identities = problem.mdp, problem.states.identities()
        states, actions = np.flatnonzero(mdp.exists), np.array([self.actions.index(name) for name in mdp.actions])
        offered = np.zeros((mdp.size, len(self.actions)), np.bool_)
        offered[:, actions] = mdp.offered
        numbers = [self._number_of(identities[state], offered[state].tobytes()) for state in states.tolist()]
        return _World(states, [identities[state] for state in states.tolist()], np.array(numbers, np.int64), actions)

    def _number_of(self, identity: Hashable, offered: bytes) -> int:
        if (identity, offered) not in self._numbers:
            number = self._numbers[identity, offered] = self._unused.pop(identity, self.size)
            self.size = max(self.size, number + 1)
        return self._numbers[identity, offered]

    def places(self, problems: Sequence[Problem]) -> Ints:
        """A number for the place of each state, which is the same in all the worlds."""
        numbers: dict[Hashable, int] = {}
        places = np.full(self.size, -1)
        for world, problem in zip(self._worlds, problems, strict=True):
            keys = map(problem.states.key, world.states.tolist())
            places[world.numbers] = [numbers.setdefault(key, len(numbers)) for key in keys]
        return places

    def spread(self, number: int, figures: NDArray[Any], elsewhere: float, by_action: bool = False) -> NDArray[Any]:
        """One world's figures for its states, or its states and actions, in the common numbering."""
        world = self._worlds[number]
        shape = (self.size, len(self.actions)) if by_action else (self.size, *figures.shape[1:])
        spread = np.full(shape, elsewhere, figures.dtype)
        spread[np.ix_(world.numbers, world.actions) if by_action else world.numbers] = figures[world.states]
        return spread

    def carried(self, figures: Sequence[Any], by_action: bool = True) -> list[NDArray[Any]]:
        """For each world. A state that it lacks has the figures of the latest world before it, or else the next."""
        spread = [self.spread(number, each, 0, by_action) for number, each in enumerate(figures)]
        current, in_each = spread[0].copy(), []
        for world, each in zip(reversed(self._worlds), reversed(spread), strict=True):
            current[world.numbers] = each[world.numbers]
        for world, each in zip(self._worlds, spread, strict=True):
            current[world.numbers] = each[world.numbers]
            in_each.append(current.copy())
        return in_each

    def renumbered(self, tasks: Sequence[Task]) -> list[Task]:
        def carried_if_given(field: str, by_action: bool) -> Sequence[Any]:
            given = [getattr(task, field) for task in tasks]
            return given if given[0] is None else self.carried(given, by_action)

        mdps, policies = self._common_mdps(), self.carried([task.policy for task in tasks])
        features, preferences = carried_if_given("features", False), carried_if_given("preferences", True)
        return [
            task._replace(
                mdp=mdps[number],
                policy=policies[number],
                features=features[number],
                truth=self.spread(number, task.truth, np.nan, by_action=task.truth.ndim == 2),
                mistakes=self.spread(number, task.mistakes, False, by_action=True),
                preferences=preferences[number],
            )
            for number, task in enumerate(tasks)
        ]

    def _common_mdps(self) -> list[MDP]:
        """A state that a world lacks keeps its outcomes, though none leads to it: a model may still plan from it."""
        mdps = self._mdps
        # The outcomes of all the worlds in one list, from which each world takes a stretch for each state and action.
        target = np.concatenate([self._targets(number) for number in range(len(mdps))])
        others = {name: np.concatenate([getattr(mdp, name) for mdp in mdps]) for name in ("chance", "reward", "tags")}
        offsets = np.cumsum([0, *(len(mdp.target) for mdp in mdps[:-1])])
        begins = self.carried(
            [(mdp.first[:-1] + offset).reshape(mdp.offered.shape) for mdp, offset in zip(mdps, offsets, strict=True)]
        )
        counts = self.carried([np.diff(mdp.first).reshape(mdp.offered.shape) for mdp in mdps])
        exists = self.carried([mdp.exists for mdp in mdps], by_action=False)[0]

        def common(number: int) -> MDP:
            begin, count = begins[number].ravel(), counts[number].ravel()
            first = np.append(0, count.cumsum()).astype(np.int32)
            taken = np.repeat(begin - first[:-1], count) + np.arange(first[-1])
            outcomes: dict[str, Any] = {name: array[taken] for name, array in {"target": target, **others}.items()}
            start = self.spread(number, mdps[number].start, 0.0)
            return replace(mdps[number], actions=self.actions, first=first, **outcomes, start=start, exists=exists)

        return [common(number) for number in range(len(mdps))]

    def _targets(self, number: int) -> NDArray[np.int32]:
        world, mdp = self._worlds[number], self._mdps[number]
        common = np.zeros(mdp.size + 2, np.int32)
        common[world.states], common[mdp.end], common[mdp.restart] = world.numbers, self.size, self.size + 1
        return common[mdp.target]

    def heirs(self, number: int) -> Ints:
        """Rows of a state of the world before this one, and the state that is in its place with other actions."""
        before, now = self._acting(number - 1), self._acting(number)
        pairs = [(before[identity], state) for identity, state in now.items() if before.get(identity, state) != state]
        return np.array(pairs, np.int64).reshape(-1, 2)

    def _acting(self, number: int) -> dict[Hashable, int]:
        world = self._worlds[number]
        acts = self._mdps[number].acting[world.states].tolist()
        states = zip(world.identities, world.numbers.tolist(), acts, strict=True)
        return {identity: state for identity, state, is_acting in states if is_acting}
