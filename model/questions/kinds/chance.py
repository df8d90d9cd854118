"""The chance that an action leads to a place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from ...basics.arrays import Floats
from ...basics.notation import Book, Notation
from ...basics.progress import Progress
from ...marking.few import FewNumbers, Mistaken
from ...marking.tolerance import decimals_for
from ...mdp import Problem, Tag
from ...mdp.finite import SLIPPED
from ...mdp.landings import Landing, landings
from ...world.policies import StateKey
from ..episodes import place_of
from ..forms import Numbers
from ..layered import LayeredQuestion
from ..numeric import NumericQuestion
from ..phrases import as_they_start
from ..places import Moving, acting_state_at, action_in, action_name, check_place
from ..question import Pointers

_DECIMALS = 3
_SIDEWAYS = Tag.VEER_LEFT | Tag.VEER_RIGHT


@dataclass(frozen=True, kw_only=True)
class ChanceQuestion(NumericQuestion, LayeredQuestion):
    ask: ClassVar[str] = "chance"
    title: ClassVar[str] = "A transition's chance"

    at: StateKey
    action: str
    to: StateKey

    def check(self, problem: Problem) -> None:
        problem = self.about(problem)
        self._landings(problem)
        check_place(problem, self.to)

    def wording(self, problem: Problem, notation: Notation) -> str:
        problem = self.about(problem)
        at, action, to = self._names(problem, notation)
        return (
            f"Find {self.form(problem, notation).labels[0]}: the chance that the agent is at {to} one step after it "
            f"takes {action} at {at}{as_they_start(problem)}. Give a fraction, or {self._decimals(problem)} decimals."
        )

    def form(self, problem: Problem, notation: Notation) -> Numbers:
        problem = self.about(problem)
        at, action, to = self._names(problem, notation)
        inside = f"{at}, {action}, {to}" if notation.book is Book.CS188 else f"{to} | {at}, {action}"
        return Numbers((f"{notation.letters.chance}({inside})",))

    def truth(self, problem: Problem, progress: Progress) -> FewNumbers:
        problem = self.about(problem)
        ways = [each for each in self._landings(problem) if place_of(problem, each.target) == self.to]
        return FewNumbers(
            _total(ways), self._decimals(problem), lambda: self._mistaken(problem, ways), explains_zero=True
        )

    def pointers(self, problem: Problem) -> Pointers:
        return Pointers(places=(self.at, self.to), moves=((self.at, self.action),))

    def moved(self, moving: Moving) -> Self:
        at, to = moving.place(self.at), moving.place(self.to)
        return replace(self, at=at, action=moving.action(self.action), layer=moving.layer(self.layer), to=to)

    def _landings(self, problem: Problem) -> list[Landing]:
        state = acting_state_at(problem, self.at)
        return landings(problem.mdp, state, action_in(problem, state, self.action))

    def _decimals(self, problem: Problem) -> int:
        """Enough to tell the rarest outcome from none."""
        rarest = min(each.chance for each in self._landings(problem))
        return max(_DECIMALS, decimals_for(rarest) - 1)

    def _names(self, problem: Problem, notation: Notation) -> tuple[str, str, str]:
        world = problem.world
        return world.label(self.at), action_name(problem, self.action, notation), world.label(self.to)

    def _mistaken(self, problem: Problem, ways: list[Landing]) -> Iterator[Mistaken]:
        for tag, label, phrase in (
            (Tag.BUMP, "bumps left out", "if bumps are left out, but an agent that bumps still ends up somewhere"),
            (Tag.CLIFF, "falls left out", "if falls are left out, but a fall leads back to a start"),
        ):
            yield Mistaken(label, phrase, _total([way for way in ways if not way.tags & tag]))
        for way in ways:
            yield Mistaken("outcomes not added", "for one way of getting there, but there are more", _total([way]))
        everywhere = self._landings(problem)
        if any(each.tags & SLIPPED for each in everywhere):
            is_aimed_at = any(not way.tags & SLIPPED for way in ways)
            yield Mistaken("no slip", "with no slip", np.array([float(is_aimed_at)]))
        if ways and all(way.tags & _SIDEWAYS for way in ways):
            both = _total([each for each in everywhere if each.tags & _SIDEWAYS])
            yield Mistaken("both sides at once", "for slipping to either side, but only one leads there", both)


def _total(ways: list[Landing]) -> Floats:
    return np.array([min(math.fsum(way.chance for way in ways), 1.0)])


KIND = ChanceQuestion
