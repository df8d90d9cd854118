"""Two designs, side by side."""

from dataclasses import dataclass, field

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.progress import Progress, part
from .fates import Fates, fates
from .figures import Figures
from .study import Study


@dataclass(frozen=True, eq=False)
class Design:
    study: Study = field(repr=False)
    fates: Fates


@dataclass(frozen=True, eq=False)
class Comparison:
    a: Design
    b: Design
    differing: Bools | None  # by state; `None` if the two do not have the same states


def design_of(study: Study, progress: Progress) -> Design:
    return Design(study, fates(study.problem.mdp, study.figures.table, progress))


def compare_studies(a: Study | Design, b: Study, progress: Progress) -> Comparison:
    first = a if isinstance(a, Design) else design_of(a, part(progress, 0, 0.5))
    return Comparison(first, design_of(b, part(progress, 0.5, 1)), differing(first.study.figures, b.figures))


def differing(one: Figures, other: Figures) -> Bools | None:
    """The states where the two policies act differently. Another choice among tied actions is no difference."""
    mdp, other_mdp = one.problem.mdp, other.problem.mdp
    if not np.array_equal(one.problem.states.places(), other.problem.states.places()):
        return None
    if not one.problem.world.same_states(other.problem.world):
        return None
    names = list(dict.fromkeys([*mdp.actions, *other_mdp.actions]))

    def aligned(figures: Figures) -> tuple[Floats, Floats]:
        table, allowed = np.zeros((2, mdp.size, len(names)))
        columns = [names.index(name) for name in figures.problem.mdp.actions]
        table[:, columns], allowed[:, columns] = figures.table, figures.best * figures.maximises
        return table, allowed

    (table, allowed), (other_table, other_allowed) = aligned(one), aligned(other)
    unequal = np.abs(table - other_table).max(axis=1) > 1e-9
    both_best = ((table <= other_allowed) & (other_table <= allowed)).all(axis=1)
    choosing = (mdp.offered.sum(axis=1) > 1) & (other_mdp.offered.sum(axis=1) > 1)
    return np.asarray(unequal & ~both_best & choosing)
