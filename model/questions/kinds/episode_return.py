"""The return of a given episode."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated, ClassVar, Self

import numpy as np
from pydantic import Field

from ...basics.errors import InputError
from ...basics.notation import Notation
from ...basics.numbers import counted, exact_text, subscript
from ...basics.progress import Progress
from ...learning.experience import Trajectory
from ...marking.few import FewNumbers, Mistaken
from ...marking.tolerance import decimals_for
from ...mdp import Problem
from ..episodes import MOST_STEPS, GivenEpisode, in_words
from ..forms import Numbers
from ..numeric import NumericQuestion
from ..places import Moving
from ..question import Pointers

_ROUNDING_NOISE = 9  # decimals beyond which rewards that cancel leave something over


@dataclass(frozen=True, kw_only=True)
class ReturnQuestion(NumericQuestion):
    ask: ClassVar[str] = "return"
    title: ClassVar[str] = "The return of an episode"

    episode: GivenEpisode
    t: Annotated[int, Field(ge=0, lt=MOST_STEPS)] = 0  # how many steps come before those that count

    def check(self, problem: Problem) -> None:
        steps = self.episode.trajectory(problem).steps
        if self.t >= len(steps):
            raise InputError(f"t is {self.t}, and the episode has only {counted(len(steps), 'step')}")

    def wording(self, problem: Problem, notation: Notation) -> str:
        trajectory = self.episode.trajectory(problem)._replace(next_action=None)
        since = "from the start" if self.t == 0 else f"from time {self.t}, after {counted(self.t, 'step')}"
        cut_off = "" if trajectory.steps[-1].terminal else " Count nothing after the last of these steps."
        way = in_words(problem, trajectory, notation, by_place=True)  # the rewards tell all that counts
        return (
            f"An agent goes {way}.{cut_off} Find G{subscript(self.t)}, the return "
            f"{since}, with γ = {exact_text(problem.mdp.gamma)}. Give {self._decimals(problem, trajectory)} decimals."
        )

    def form(self, problem: Problem, notation: Notation) -> Numbers:
        return Numbers((f"G{subscript(self.t)}",))

    def truth(self, problem: Problem, progress: Progress) -> FewNumbers:
        trajectory, gamma = self.episode.trajectory(problem), problem.mdp.gamma
        exact = np.array([trajectory.return_from(self.t, gamma)])
        return FewNumbers(exact, self._decimals(problem, trajectory), lambda: self._mistaken(trajectory, gamma))

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers(trails=(self.episode.trail,))

    def moved(self, moving: Moving) -> Self:
        return replace(self, episode=self.episode.moved(moving))

    def _decimals(self, problem: Problem, trajectory: Trajectory) -> int:
        size = round(abs(trajectory.return_from(self.t, problem.mdp.gamma)), _ROUNDING_NOISE)
        return decimals_for(size)

    def _mistaken(self, trajectory: Trajectory, gamma: float) -> Iterator[Mistaken]:
        right, counted_steps = trajectory.return_from(self.t, gamma), trajectory.steps[self.t :]
        rewards = [step.reward for step in counted_steps]
        mistakes = [
            ("no discount", "with no discount (γ = 1)", sum(rewards)),
            ("first reward discounted", "if the first reward is discounted too, but it counts in full", gamma * right),
            (
                "discounted backwards",
                "with the last reward counted in full, and the first the least",
                Trajectory(counted_steps[::-1]).return_from(0, gamma),
            ),
            ("last reward left out", "without the last reward", Trajectory(counted_steps[:-1]).return_from(0, gamma)),
            ("one discount for all", "if γ is not raised to a power", rewards[0] + gamma * sum(rewards[1:])),
            ("another time", "for the return one step later", trajectory.return_from(self.t + 1, gamma)),
        ]
        if self.t:
            mistakes += [
                ("discounted from the start", "if the powers of γ count from the start", gamma**self.t * right),
                ("another time", "for the return one step earlier", trajectory.return_from(self.t - 1, gamma)),
                ("another time", "for the return of the whole episode", trajectory.return_from(0, gamma)),
            ]
        return (Mistaken(label, phrase, np.array([float(number)])) for label, phrase, number in mistakes)


KIND = ReturnQuestion
