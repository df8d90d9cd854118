"""What a scene has to plot, by place. Under a horizon, a place has the figures of its state in the layer on show."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...basics.arrays import Bools, Floats, Ints
from ...basics.errors import InputError
from ...basics.notation import Symbol
from ...basics.numbers import parse_number
from ...mdp import Problem
from ...world.policies import StateKey
from ..scene import Measure, Overlay, Scene
from .numbering import Numbering, numbering_of


class Pairs(NamedTuple):
    """Places, with an action of each."""

    places: Ints
    actions: Ints

    @classmethod
    def where(cls, chosen: Bools) -> "Pairs":
        """`chosen` is places × actions."""
        return cls(*np.divmod(np.flatnonzero(chosen), chosen.shape[1]))


@dataclass(frozen=True, eq=False)
class Plotted:
    scene: Scene
    problem: Problem
    places: Numbering

    @cached_property
    def actions(self) -> Numbering:
        return numbering_of(self.problem.mdp.actions)

    @cached_property
    def states(self) -> Ints:
        """The one at each place, or −1."""
        return self.problem.states.layout(self.scene.near)

    @cached_property
    def offered(self) -> Bools:
        return np.asarray(self.problem.mdp.offered[self.states] & (self.states >= 0)[:, None])

    @cached_property
    def terminal(self) -> Bools:
        """The places that offer no action, however many steps are left."""
        acting = self.problem.states.places()[self.problem.mdp.acting]
        return np.asarray(np.bincount(acting, minlength=len(self.states)) == 0)

    @cached_property
    def shown(self) -> Bools:
        """The places that have figures of their own, which are not hidden."""
        if self.scene.figures is None:
            return np.zeros(len(self.states), np.bool_)
        return np.asarray((self.scene.layout >= 0) & self.problem.mdp.acting[self.states])

    @cached_property
    def hidden(self) -> Bools:
        is_hiding = self.scene.revealed is not None
        return np.asarray(is_hiding & ~self.shown & ~self.terminal & (self.states >= 0))

    def by_place(self, numbers: Floats) -> Floats:
        """From numbers by state, or by state and action. NaN where there are none to show."""
        return np.where(self.shown if numbers.ndim == 1 else self.shown[:, None], numbers[self.states], np.nan)

    def flags(self, flags: Bools) -> Bools:
        """Likewise."""
        return np.asarray(flags[self.states] & (self.shown if flags.ndim == 1 else self.shown[:, None]))

    def place_of(self, state: int) -> int:
        return self.problem.states.place(self.problem.states.key(state))

    def places_of(self, keys: Iterable[StateKey]) -> list[int]:
        return [place for key in keys if (place := self.problem.states.place(key)) >= 0]

    @property
    def has_values(self) -> bool:
        """Whether there is anything for the upper panel."""
        scene = self.scene
        is_asked_for = bool(scene.asked and scene.asked.numbers) or scene.to_fill_in
        return scene.shading is not None or is_asked_for

    @property
    def shows_policy(self) -> bool:
        return self.scene.figures is not None and Overlay.POLICY in self.scene.overlays

    @property
    def title(self) -> tuple[str | Symbol, ...]:
        """Of the upper panel."""
        shading = self.scene.shading
        if shading is None:
            return ("value",)
        if shading.title:
            return (shading.title,)
        return ("action value " if shading.measure is Measure.ACTION_VALUE else "value ", self.scene.legend_title)

    @cached_property
    def values(self) -> Floats:
        """Those of the upper panel, which may be visits, losses, or what a student has written."""
        if self.scene.shading:
            return self.by_place(self.scene.shading.numbers)
        values = np.full(len(self.states), np.nan)
        for place, text in self.written.items():
            with suppress(InputError):
                values[place] = float(text.replace("−", "-").replace("∞", "inf") if "∞" in text else parse_number(text))
        return values

    @cached_property
    def written(self) -> dict[int, str]:
        """In a question's blanks for numbers."""
        blanks = self.scene.asked.numbers.items() if self.scene.asked else ()
        return {place: text for key, text in blanks if text for place in self.places_of([key])}

    @cached_property
    def q(self) -> Floats | None:
        scene = self.scene
        if scene.figures and scene.shading and scene.shading.measure is Measure.ACTION_VALUE:
            return np.where(self.offered, self.by_place(scene.figures.q), np.nan)
        return None

    @cached_property
    def earlier(self) -> Mapping[int, Floats]:
        """The values after some earlier sweeps, by their numbers."""
        shading = self.scene.shading
        if shading is None or shading.measure is not Measure.STATE_VALUE:
            return {}
        return {sweep: self.by_place(values) for sweep, values in self.scene.marks.earlier.items()}

    @cached_property
    def tables(self) -> Mapping[str, Floats]:
        """For a learner that keeps several, the highest estimate of each at each place."""
        work = self.scene.marks.learner
        tables = (work.insides.tables or {}) if work and self.scene.shading else {}
        known = {name: np.where(self.offered, self.by_place(table), np.nan) for name, table in tables.items()}
        return {name: np.fmax.reduce(table, axis=1) for name, table in known.items()}

    @cached_property
    def extremes(self) -> Floats:
        """Numbers that span all that the upper panel shows, with any infinities. Compared designs share them."""
        numbers = [self.values, *self.earlier.values(), *self.tables.values()]
        if self.q is not None:
            numbers.append(self.q[np.isinf(self.q)])
        if (shading := self.scene.shading) and np.isfinite(self.values).any():
            numbers.append(shading.sign * np.array([shading.scale.low, shading.scale.high]))
        return np.concatenate(numbers)
