"""Two designs, side by side."""

from dataclasses import dataclass, field

import numpy as np

from ..basics.arrays import Bools, Floats
from ..basics.progress import Progress, part
from ..mdp.counterparts import counterparts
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
    differing: Bools | None  # by B's states; `None` if the two cannot be laid over each other
    differing_in_a: Bools | None = field(repr=False)


def design_of(study: Study, progress: Progress) -> Design:
    return Design(study, fates(study.problem.mdp, study.figures.table, progress))


def compare_studies(a: Study | Design, b: Study, progress: Progress) -> Comparison:
    first = a if isinstance(a, Design) else design_of(a, part(progress, 0, 0.5))
    of_a, of_b = first.study.figures, b.figures
    return Comparison(first, design_of(b, part(progress, 0.5, 1)), differing(of_a, of_b), differing(of_b, of_a))


def differing(one: Figures, other: Figures) -> Bools | None:
    """The other's states in which the two act differently. Another choice among tied actions is no difference."""
    mdp, other_mdp = one.problem.mdp, other.problem.mdp
    if not one.problem.world.same_states(other.problem.world):
        return None
    actions = list(dict.fromkeys([*mdp.actions, *other_mdp.actions]))
    beside = counterparts(other.problem, one.problem)
    policy, optimal = _over_actions(one, actions)
    policy, optimal = policy[beside], optimal[beside]
    other_policy, other_optimal = _over_actions(other, actions)
    unequal = np.abs(policy - other_policy).max(axis=1) > 1e-9
    interchangeable = _takes_only(policy, other_optimal) & _takes_only(other_policy, optimal)
    both_have_a_choice = (beside >= 0) & (mdp.offered[beside].sum(axis=1) > 1) & (other_mdp.offered.sum(axis=1) > 1)
    return np.asarray(unequal & ~interchangeable & both_have_a_choice)


def _over_actions(figures: Figures, actions: list[str]) -> tuple[Floats, Bools]:
    """The policy and the optimal actions, with a column for each of `actions`. Those of a given policy are unknown."""
    mdp = figures.problem.mdp
    columns = [actions.index(name) for name in mdp.actions]
    policy, optimal = np.zeros((mdp.size, len(actions))), np.zeros((mdp.size, len(actions)), np.bool_)
    policy[:, columns] = figures.table
    if figures.maximises:
        optimal[:, columns] = figures.best
    return policy, optimal


def _takes_only(policy: Floats, actions: Bools) -> Bools:
    """The states in which the policy takes no action but these."""
    return np.asarray((actions | (policy == 0)).all(axis=1))
