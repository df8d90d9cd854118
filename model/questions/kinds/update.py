"""A learner's estimates after given experience."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field

from ...analysis.written.names import estimate_name
from ...basics.arrays import Floats
from ...basics.errors import InputError, located
from ...basics.notation import Notation
from ...basics.numbers import exact_text, short
from ...basics.progress import Progress
from ...learning.experience import LEARNS_Q, MONTE_CARLO, Experience, Method, Rule, learned, targets
from ...learning.updates import Entry
from ...marking.few import FewNumbers, Mistaken
from ...marking.tolerance import decimals_for
from ...mdp import MDP, Problem
from ...world.limits import MAX_REWARD
from ...world.policies import StateKey
from ..episodes import CLOSED, EXACT_DIGITS, GivenEpisode, in_words
from ..forms import Numbers
from ..numeric import NumericQuestion
from ..phrases import listed
from ..places import MOST_PLACES, Moving, acting_state_at, action_in
from ..question import Pointers

MOST_EPISODES = 20
NAMES: dict[Method, str] = {
    "td0": "TD(0)",
    "monte-carlo": "every-visit Monte Carlo",
    "first-visit-monte-carlo": "first-visit Monte Carlo",
    "q-learning": "Q-learning",
    "sarsa": "SARSA",
}
_DECIMALS = 3  # a small step size makes small changes
_ROUNDING_NOISE = 9  # decimals

_Number = Annotated[float, Field(ge=-MAX_REWARD, le=MAX_REWARD)]


@dataclass(frozen=True)
class Estimate:
    """One that does not begin as `initial`."""

    __pydantic_config__: ClassVar = CLOSED

    at: StateKey
    value: _Number
    action: str | None = None  # for a Q


@dataclass(frozen=True, kw_only=True)
class UpdateQuestion(NumericQuestion):
    ask: ClassVar[str] = "update"
    title: ClassVar[str] = "Estimates after given experience"

    algorithm: Method
    episodes: Annotated[tuple[GivenEpisode, ...], Field(min_length=1, max_length=MOST_EPISODES)]
    alpha: Annotated[float, Field(gt=0, le=1)] | None = None  # without it, Monte Carlo takes sample means
    initial: _Number = 0
    estimates: Annotated[tuple[Estimate, ...], Field(max_length=MOST_PLACES)] = ()

    def check(self, problem: Problem) -> None:
        if self.alpha is None and self.algorithm not in MONTE_CARLO:
            raise InputError(f"{NAMES[self.algorithm]} needs a step size, alpha")
        if not self.episodes:
            raise InputError("there is no episode to learn from")
        self._rule(problem)
        for number, trajectory in enumerate(self.experience(problem), 1):
            if trajectory.steps[-1].terminal:
                continue
            if self.algorithm in MONTE_CARLO:
                raise InputError(f"episode {number} does not end, and Monte Carlo needs its whole return")
            if self.algorithm == "sarsa" and trajectory.next_action is None:
                raise InputError(f'episode {number} does not end, so SARSA needs "then", the action that comes next')

    def wording(self, problem: Problem, notation: Notation) -> str:
        rule, experience = self._rule(problem), self.experience(problem)
        step_size = "sample means" if self.alpha is None else f"α = {exact_text(self.alpha)}"
        sentences = [f"An agent learns by {NAMES[self.algorithm]}, with {step_size} and γ = {exact_text(rule.gamma)}."]
        if problem.world.remembers:
            noun = problem.world.place_noun
            sentences.append(f"It tells states apart by what is in the brackets, as well as by the {noun}'s name.")
        if self.alpha is not None:
            sentences.append(self._about_the_beginning(problem, rule, notation))
            if self.algorithm in MONTE_CARLO:
                sentences.append("It updates after each episode, in the order of the visits.")
            else:
                sentences.append("It updates after each step, and nothing is worth anything once an episode has ended.")
        for number, trajectory in enumerate(experience, 1):
            lead = "It goes" if len(experience) == 1 else f"Episode {number}:"
            sentences.append(f"{lead} {in_words(problem, trajectory, notation)}.")
        decimals = _decimals(_learned(problem.mdp, rule, experience))
        asked = listed(self.form(problem, notation).labels)
        return " ".join([*sentences, f"Find {asked} after all this. Round only at the end, to {decimals} decimals."])

    def form(self, problem: Problem, notation: Notation) -> Numbers:
        entries = _visited(self._rule(problem), self.experience(problem))
        return Numbers(tuple(estimate_name(problem, entry, notation) for entry in entries))

    def truth(self, problem: Problem, progress: Progress) -> FewNumbers:
        mdp, rule, experience = problem.mdp, self._rule(problem), self.experience(problem)
        exact = _learned(mdp, rule, experience)
        return FewNumbers(exact, _decimals(exact), lambda: _mistaken(mdp, rule, experience))

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers(trails=tuple(episode.trail for episode in self.episodes))

    def moved(self, moving: Moving) -> Self:
        estimates = tuple(
            replace(each, at=moving.place(each.at), action=each.action and moving.action(each.action))
            for each in self.estimates
        )
        return replace(self, episodes=tuple(each.moved(moving) for each in self.episodes), estimates=estimates)

    def experience(self, problem: Problem) -> Experience:
        trajectories = []
        for number, episode in enumerate(self.episodes, 1):
            with located(f"episode {number}"):
                trajectories.append(episode.trajectory(problem))
        return trajectories

    def _rule(self, problem: Problem) -> Rule:
        estimates: dict[Entry, float] = {}
        for number, each in enumerate(self.estimates, 1):
            with located(f"estimate {number}"):
                if (each.action is None) == (self.algorithm in LEARNS_Q):
                    needs = "an action" if each.action is None else "no action"
                    raise InputError(f"an estimate of {NAMES[self.algorithm]} has {needs}")
                state = acting_state_at(problem, each.at)
                estimates[state if each.action is None else (state, action_in(problem, state, each.action))] = (
                    each.value
                )
        return Rule(self.algorithm, problem.mdp.gamma, self.alpha, self.initial, estimates)

    def _about_the_beginning(self, problem: Problem, rule: Rule, notation: Notation) -> str:
        usual = short(rule.initial, EXACT_DIGITS)
        given = [
            f"{estimate_name(problem, entry, notation)} = {short(value, EXACT_DIGITS)}"
            for entry, value in rule.estimates.items()
        ]
        if not given:
            return f"Every estimate begins at {usual}."
        return f"At first {', '.join(given)}, and every other estimate is {usual}."


def _visited(rule: Rule, experience: Experience) -> list[Entry]:
    return list(dict.fromkeys(rule.entry(step) for trajectory in experience for step in trajectory.steps))


def _learned(mdp: MDP, rule: Rule, experience: Experience) -> Floats:
    return np.array(list(learned(mdp, rule, experience).values()))


def _decimals(exact: Floats) -> int:
    return max(_DECIMALS, decimals_for(round(float(np.abs(exact).max()), _ROUNDING_NOISE)))


def _mistaken(mdp: MDP, rule: Rule, experience: Experience) -> Iterator[Mistaken]:
    others = [method for method in NAMES if method != rule.method and (method in LEARNS_Q) == (rule.method in LEARNS_Q)]
    changes = [(f"{NAMES[method]} used", f"for {NAMES[method]}", replace(rule, method=method)) for method in others]
    changes.append(("no discount", "with no discount (γ = 1)", replace(rule, gamma=1.0)))
    if rule.alpha is not None:
        changes += [
            ("no step size", "if each estimate jumps to its target (α = 1)", replace(rule, alpha=1.0)),
            ("α and 1 − α swapped", "with α and 1 − α swapped", replace(rule, alpha=1 - rule.alpha)),
            ("began at zero", "if every estimate begins at 0", replace(rule, initial=0.0, estimates={})),
        ]
    for label, phrase, changed in changes:
        yield Mistaken(label, phrase, _learned(mdp, changed, experience))
    if rule.alpha is None:
        return
    # The updates as they go wrong: one never takes the old estimate off, and one reads only the first estimates.
    added: dict[Entry, float] = {}
    stale: dict[Entry, float] = {}
    for trajectory in experience:
        for entry, target in targets(mdp, rule, trajectory, added):
            added[entry] = added.get(entry, rule.at_first(entry)) + rule.alpha * target
        for entry, target in targets(mdp, rule, trajectory, {}):
            stale[entry] = (1 - rule.alpha) * stale.get(entry, rule.at_first(entry)) + rule.alpha * target
    yield Mistaken(
        "old estimate not taken off", "if the old estimate is not taken off the target", np.array([*added.values()])
    )
    yield Mistaken(
        "stale estimates", "if each target reads the first estimates, and not the latest", np.array([*stale.values()])
    )


KIND = UpdateQuestion
