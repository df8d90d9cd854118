"""The exact chance that an optimal agent meets an aim, in an episode with no step limit but the horizon.

An agent that runs out of steps has not ended anywhere, wherever it stands: it is one that never finishes.

Where actions tie there are many optimal agents. So that nothing hangs on which of them the solver shows, the chance
is itself found by solving an MDP: one that offers only the optimal actions, and pays 1 when the aim is missed.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats
from ...basics.progress import Progress
from ...mdp import MDP, Problem, Tag
from ...mdp.finite import ENDING_TAGS, ENDS
from ...solvers import Result, solve_mdp
from ...world import Kind, as_grid
from ...world.policies import StateKey

Verb = Literal["ends", "avoids", "never-finishes"]
Event = Literal["goal", "hole", "exit", "cliff", "water"]

TAGS = {**ENDING_TAGS, "cliff": Tag.CLIFF, "water": Tag.WATER}
EVENTS: dict[Verb, tuple[Event, ...]] = {
    "ends": ("goal", "hole", "exit"),
    "avoids": ("cliff", "water", "hole"),
    "never-finishes": (),
}


class Aim(NamedTuple):
    verb: Verb
    places: tuple[StateKey, ...] = ()
    events: tuple[Event, ...] = ()


class _Side(NamedTuple):
    """The ways to meet an aim, or the ways to miss it."""

    outcomes: Bools
    terminal_starts: Bools  # by state: a table's episode may be over before it begins
    going_on_for_ever: bool


@dataclass(frozen=True)
class OptimalAgents:
    """All the optimal agents of one world, and how they fare with one aim."""

    problem: Problem
    aim: Aim
    progress: Progress

    @cached_property
    def optimum(self) -> Result:
        return solve_mdp(self.problem.mdp, progress=self.progress)

    def least_chance(self) -> float:
        """If every tie is broken against the aim."""
        return 1 - self._highest_chance(self._sides[1])

    def highest_chance(self) -> float:
        return self._highest_chance(self._sides[0])

    def visited(self) -> Bools:
        """The states that some optimal agent may come to."""
        from ...solvers.graph import reached_from
        from ...solvers.sparse_model import SparseModel

        mdp, allowed = self.problem.mdp, np.append(self.optimum.best.ravel(), True)
        return reached_from(SparseModel.of(mdp), allowed, np.append(mdp.start > 0, (False, False)))[: mdp.size]

    @cached_property
    def _sides(self) -> tuple[_Side, _Side]:
        """Meeting the aim, and missing it."""
        mdp, states, (verb, places, events) = self.problem.mdp, self.problem.states, self.aim
        is_named = np.append(np.isin(states.places(), [states.place(at) for at in places]), (False, False))
        is_event = mdp.tags & sum(TAGS[event].value for event in events) != 0
        ends, is_out_of_steps, is_over = mdp.tags & ENDS.value != 0, mdp.tags & Tag.HORIZON.value != 0, ~mdp.acting
        finishes = ends & ~is_out_of_steps
        sources = _by_outcome(mdp, np.arange(mdp.size).repeat(len(mdp.actions)))
        if verb == "ends":
            last_states = np.where(mdp.target == mdp.end, sources, mdp.target)
            meets, met = finishes & (is_event | is_named[last_states]), is_named[: mdp.size] | ("exit" in events)
            return _Side(meets, is_over & met, False), _Side(ends & ~meets, is_over & ~met, True)
        if verb == "avoids":
            if "hole" in events and (grid := as_grid(states.world)):  # the steps may run out before its `exit`
                is_named[: mdp.size] |= grid.grid.ravel()[states.places()] == Kind.HOLE.value
            misses, missed = is_event | is_named[mdp.target] | is_named[sources], is_named[: mdp.size]
            return _Side(ends & ~misses, is_over & ~missed, True), _Side(misses, is_over & missed, False)
        return _Side(is_out_of_steps, np.zeros_like(is_over), True), _Side(finishes, is_over, False)

    def _highest_chance(self, side: _Side) -> float:
        mdp, counted = self.problem.mdp, side.outcomes
        # The episode is made to end as soon as the matter is settled, so that it pays at most once.
        settled = self._sides[0].outcomes | self._sides[1].outcomes
        if side.going_on_for_ever:
            counted = counted | _by_outcome(mdp, self._pairs_to_stay_on(settled))
        target = np.where(settled | counted, np.int32(mdp.end), mdp.target)
        counting = _offering(replace(mdp, target=target, reward=counted * 1.0, gamma=1.0), self.optimum.best)
        chances: Floats = side.terminal_starts * 1.0
        if counting.reward.any():
            chances = chances + solve_mdp(counting, progress=self.progress).values
        return float(np.clip(mdp.start[mdp.starts] @ chances[mdp.starts], 0, 1))

    def _pairs_to_stay_on(self, settled: Bools) -> Bools:
        """The state-action pairs among which an optimal agent may wander for ever, with the matter unsettled."""
        from ...solvers.graph import end_components
        from ...solvers.sparse_model import SparseModel

        mdp, optimum = self.problem.mdp, self.optimum
        unsettled = replace(mdp, target=np.where(settled, np.int32(mdp.end), mdp.target))
        _, looping = end_components(SparseModel.of(unsettled), np.append(optimum.best.ravel(), True))
        looping = looping[:-1].reshape(optimum.best.shape)
        if not looping.any():
            return looping
        # At γ = 1 a free bump into a wall ties with walking on to a goal, yet to bump for ever is not optimal.
        staying = solve_mdp(_offering(mdp, looping), progress=self.progress).values
        noise = 1e-12 * float(np.abs(mdp.reward).max())
        return np.asarray(looping & np.isclose(staying, optimum.values, rtol=1e-8, atol=noise)[:, None])


def _by_outcome(mdp: MDP, by_pair: np.ndarray) -> np.ndarray:
    return np.repeat(by_pair.ravel(), np.diff(mdp.first))


def _offering(mdp: MDP, pairs: Bools) -> MDP:
    """With only these state-action pairs."""
    kept = _by_outcome(mdp, pairs)
    first = np.append(0, np.cumsum(np.diff(mdp.first) * pairs.ravel())).astype(np.int32)
    target, chance, reward, tags = (array[kept] for array in (mdp.target, mdp.chance, mdp.reward, mdp.tags))
    return replace(mdp, first=first, target=target, chance=chance, reward=reward, tags=tags)
