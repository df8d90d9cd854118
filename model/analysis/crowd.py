"""A crowd of agents at any time t, beside the exact chances of where one would be."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.progress import Progress
from ..mdp import Problem
from ..sampling.crowd import Agents, released, stepped
from ..sampling.dynamics import dynamics_of
from ..sampling.episodes import check_can_start
from .distribution import ENDED, UNDER_WAY, Flow, by_place
from .endings import Endings, ending_tags
from .study import Study

MOST_AGENTS = 1000
MOST_STEPS = 100_000
_MOST_KEPT_BYTES = 100_000_000
_ALL_BUT_OVER = 5e-5  # a chance that is written as less than 0.01%


@dataclass(frozen=True, eq=False)
class Census:
    """Where all the agents are after t steps."""

    problem: Problem
    t: int
    agents: Agents
    distribution: Floats
    ending_tags: Ints  # by state

    @cached_property
    def places(self) -> Ints:
        """Each agent's."""
        return np.asarray(self.problem.states.places()[self.agents.states])

    @cached_property
    def chances(self) -> Floats:
        """Of being in each place, shaped like the world."""
        return by_place(self.problem, self.distribution.sum(axis=0))

    @cached_property
    def chance_under_way(self) -> float:
        return float(self.distribution[UNDER_WAY].sum())

    @property
    def under_way(self) -> int:
        return int(np.count_nonzero(~self.agents.ended))

    @cached_property
    def state_of_most(self) -> int:
        """One of the layer that has the most agents under way; or when all have ended, the most agents."""
        states = self.agents.states[~self.agents.ended] if self.under_way else self.agents.states
        _, firsts, counts = np.unique(self.problem.states.layer_numbers(states), return_index=True, return_counts=True)
        return int(states[firsts[counts.argmax()]])

    @cached_property
    def endings(self) -> Endings:
        """Those that can have happened by now."""
        last_states = self.agents.states[self.agents.ended]
        return Endings.of(self.problem, self.ending_tags, last_states, self.distribution[ENDED])

    @cached_property
    def endings_by_agent(self) -> Ints:
        """The tag of each one's ending, or 0 while it is under way."""
        return np.asarray(self.ending_tags[self.agents.states] * self.agents.ended)


class Crowd:
    """Nothing is worked out ahead. Going back replays from one of a few censuses that are kept, so memory is bounded.

    It goes on until its last agent has ended; with `until_certain`, also until any agent all but surely would have.
    """

    def __init__(self, study: Study, count: int, seed: int, until_certain: bool = False) -> None:
        mdp, table = study.problem.mdp, study.figures.table
        check_can_start(mdp, seed)
        self._seed, self._until_certain, self._last_t = seed, until_certain, min(mdp.max_steps, MOST_STEPS)
        self._dynamics, self._policy, self._flow = dynamics_of(mdp), table.ravel(), Flow(mdp, table)
        agents, distribution = released(self._dynamics, count, seed), self._flow.at_start()
        self._latest = [Census(study.problem, 0, agents, distribution, ending_tags(mdp))]
        self._kept = {0: (agents, distribution)}
        self._most_kept = max(_MOST_KEPT_BYTES // sum(array.nbytes for array in (*agents, distribution)), 2)
        self._kept_every = 8

    def is_over(self, census: Census) -> bool:
        if census.t >= self._last_t:
            return True
        return not census.under_way and not (self._until_certain and census.chance_under_way > _ALL_BUT_OVER)

    def step_to(self, t: int, progress: Progress) -> tuple[Census, Census]:
        """The censuses before and after step t, or the last step if there are fewer. At 0 they are the same."""
        if self._latest[-1].t == t:
            return self._latest[0], self._latest[-1]
        before = now = self._latest_before(t)
        began = now.t
        while now.t < t and not self.is_over(now):
            progress((now.t - began) / (t - began))
            before, now = now, self._next(now)
        if before is now and now.t > 0:  # it was over already
            return self.step_to(now.t, progress)
        self._latest = [before, now]
        return before, now

    def _latest_before(self, t: int) -> Census:
        kept_t = max(kept_t for kept_t in self._kept if kept_t < max(t, 1))
        at_hand = [census for census in self._latest if kept_t <= census.t < t]
        return at_hand[-1] if at_hand else self._census(kept_t, *self._kept[kept_t])

    def _next(self, now: Census) -> Census:
        t, agents = now.t + 1, stepped(self._dynamics, self._policy, self._seed, now.agents)
        distribution = self._flow.one_step_after(now.distribution)
        if t % self._kept_every == 0:
            self._kept[t] = (agents, distribution)
        if len(self._kept) > self._most_kept:
            self._kept_every *= 2
            self._kept = {kept_t: kept for kept_t, kept in self._kept.items() if kept_t % self._kept_every == 0}
        return self._census(t, agents, distribution)

    def _census(self, t: int, agents: Agents, distribution: Floats) -> Census:
        any_other = self._latest[0]
        return Census(any_other.problem, t, agents, distribution, any_other.ending_tags)
