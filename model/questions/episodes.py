"""An episode that a question gives: what was done, and where it led. Its rewards come from the student's own world."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, ClassVar, Self
from weakref import WeakKeyDictionary

from pydantic import ConfigDict, Field

from ..basics.errors import InputError, located
from ..basics.notation import Notation
from ..basics.numbers import short
from ..learning.environment import Step
from ..learning.experience import Trajectory
from ..mdp import Problem
from ..mdp.landings import is_the_end, landings
from ..world.policies import StateKey
from .places import Moving, acting_state_at, action_in, action_name, as_in_a_file, place_name

MOST_STEPS = 100
EXACT_DIGITS = 10  # of a number that a student has to work with
_CHANCE_DECIMALS = 12  # sums that agree to so many are equal, in whatever order they were added

CLOSED = ConfigDict(extra="forbid", allow_inf_nan=False)

# A question's wording, blanks and mark all need them, and a trajectory does not refer to its problem.
_trajectories: WeakKeyDictionary[Problem, dict["GivenEpisode", Trajectory]] = WeakKeyDictionary()


def place_of(problem: Problem, target: int) -> StateKey | None:
    return None if target == problem.mdp.end else problem.states.key(target)


@dataclass(frozen=True)
class GivenStep:
    __pydantic_config__: ClassVar = CLOSED

    action: str
    to: StateKey | None = None  # `None` after an exit
    reward: float | None = None  # chooses among the ways to get there; without it, the likeliest is taken

    def taken(self, problem: Problem, t: int, state: int) -> Step:
        action = action_in(problem, state, self.action)
        chances: dict[tuple[float, int, bool], float] = defaultdict(float)
        for each in landings(problem.mdp, state, action):
            if place_of(problem, each.target) == self.to and self.reward in (None, each.reward):
                chances[each.reward, each.target, is_the_end(problem.mdp, each)] += each.chance
        if not chances:
            outcome = "be an exit" if self.to is None else f"lead to {as_in_a_file(self.to)}"
            paying = "" if self.reward is None else f" and pay {short(self.reward)}"
            raise InputError(f"in this world, {self.action} at {problem.mention(state)} cannot {outcome}{paying}")
        reward, target, is_over = max(chances, key=lambda way: (round(chances[way], _CHANCE_DECIMALS), way[0]))
        return Step(t, state, action, reward, target, is_over)


@dataclass(frozen=True)
class GivenEpisode:
    __pydantic_config__: ClassVar = CLOSED

    start: StateKey
    steps: Annotated[tuple[GivenStep, ...], Field(min_length=1, max_length=MOST_STEPS)]
    then: str | None = None  # the action that is chosen next, which SARSA needs if the episode is not over

    def trajectory(self, problem: Problem) -> Trajectory:
        """If it cannot happen in this world, the error says at which step."""
        known = _trajectories.setdefault(problem, {})
        if self not in known:
            known[self] = self._followed(problem)
        return known[self]

    def _followed(self, problem: Problem) -> Trajectory:
        state = acting_state_at(problem, self.start)
        steps: list[Step] = []
        if not self.steps:
            raise InputError("the episode has no steps")
        for t, given in enumerate(self.steps):
            with located(f"step {t + 1}"):
                if steps and steps[-1].terminal:
                    raise InputError("the episode is already over")
                steps.append(given.taken(problem, t, state))
            state = steps[-1].next_state
        if self.then is None or steps[-1].terminal:
            return Trajectory(tuple(steps))
        return Trajectory(tuple(steps), action_in(problem, state, self.then))

    @property
    def trail(self) -> tuple[StateKey, ...]:
        return (self.start, *(step.to for step in self.steps if step.to is not None))

    def moved(self, moving: Moving) -> Self:
        steps = tuple(
            replace(step, action=moving.action(step.action), to=step.to and moving.place(step.to))
            for step in self.steps
        )
        then = self.then and moving.action(self.then)
        return replace(self, start=moving.place(self.start), steps=steps, then=then)


def in_words(problem: Problem, trajectory: Trajectory, notation: Notation, by_place: bool = False) -> str:
    """Such as "from (0, 0), right to (0, 1), reward 0; right to (0, 2), reward 1; the end"."""
    mdp, parts = problem.mdp, []
    name = partial(place_name, problem) if by_place else problem.mention
    for step in trajectory.steps:
        arriving = "" if step.next_state == mdp.end else f" to {name(step.next_state)}"
        action = action_name(problem, mdp.actions[step.action], notation)
        parts.append(f"{action}{arriving}, reward {short(step.reward, EXACT_DIGITS)}")
    if trajectory.steps[-1].terminal:
        parts.append("the end")
    elif trajectory.next_action is not None:
        parts.append(f"next it chooses {action_name(problem, mdp.actions[trajectory.next_action], notation)}")
    return f"from {name(trajectory.steps[0].state)}, " + "; ".join(parts)
