"""Exact chances of how an episode goes under a policy."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress, part
from ..mdp import MDP, Tag
from ..mdp.finite import ENDS
from ..solvers import solve_mdp
from .endings import last_steps


@dataclass(frozen=True)
class Fates:
    endings: dict[str, float]  # the chance of "goal", "hole" and "exit", and of "horizon" if there is one
    unfinished: float  # the chance of none: of being cut off, or with no limit, of going on for ever
    water: float  # the chance of landing on water at least once
    steps: float  # the expected length of an episode


@dataclass(frozen=True)
class LimitedFates(Fates):
    total: float  # the expected sum of rewards
    discounted: float  # the expected return
    ended: Floats = field(compare=False, repr=False)  # the chance of ending in each state


def fates(mdp: MDP, table: Floats, progress: Progress) -> Fates:
    """With no step limit. Each figure is the value at γ = 1 of a reward that counts the event."""

    def expected_count(counted: Floats, stage: int, dynamics: MDP = mdp) -> float:
        """How many of the counted outcomes an episode has, on average."""
        if not counted.any():
            return 0.0
        counting = replace(dynamics, reward=counted, gamma=1.0)
        return solve_mdp(counting, table, progress=part(progress, stage / 6, (stage + 1) / 6)).start_value or 0.0

    # An episode ends at most once, so the expected count of an ending is its chance.
    endings = {name: expected_count(_has(mdp, tag), stage) for stage, (name, tag) in enumerate(mdp.endings.items())}
    endings["exit"] += _over_at_once(mdp)
    # The same goes for water, if the episode is made to end there.
    wet = _has(mdp, Tag.WATER)
    ending_on_water = replace(mdp, target=np.where(wet, np.int32(mdp.end), mdp.target))
    water = expected_count(wet, 4, ending_on_water)
    steps = expected_count(np.ones(len(mdp.chance)), 5)
    unfinished = max(1 - sum(endings.values()), 0.0) if np.isinf(steps) else 0.0
    return Fates(endings, unfinished, water, steps)


def fates_within_limit(mdp: MDP, table: Floats, progress: Progress) -> LimitedFates:
    """Of an episode that is cut off at `max_steps`, by carrying the chance of each state forward."""
    from scipy.sparse import csr_array

    # By outcome: the state that it comes from, and its chance there, π(a|s) · p(s′, r | s, a).
    pair = np.repeat(np.arange(table.size), np.diff(mdp.first))
    source, chance = pair // len(mdp.actions), table.ravel()[pair] * mdp.chance
    going_on, wet = 1 - _has(mdp, ENDS), _has(mdp, Tag.WATER)

    def per_visit(amounts: Floats) -> Floats:
        """For each state, the mean of an amount over its outcomes."""
        return np.asarray(np.bincount(source, chance * amounts, mdp.size), np.float64)

    def transition_matrix(chances: Floats) -> Any:
        """Targets × states."""
        possible = chances > 0
        return csr_array((chances[possible], (mdp.target[possible], source[possible])), (mdp.size + 2, mdp.size))

    def one_step_later(matrix: Any, distribution: Floats) -> Floats:
        arrived = matrix @ distribution
        return np.asarray(arrived[: mdp.size] + arrived[mdp.restart] * mdp.start)

    moves, dry_moves = transition_matrix(chance * going_on), transition_matrix(chance * going_on * (1 - wet))
    # The chance of being in each state at this step; and of being there without having landed on water.
    here = dry = mdp.start * mdp.acting
    visits, dry_visits, discounted_visits = (np.zeros(mdp.size) for _ in range(3))
    for step in range(mdp.max_steps):
        if step % 16 == 0:
            progress(step / mdp.max_steps)
            if here.sum() < 1e-18:  # all episodes are over
                here = 0 * here
                break
        visits += here
        dry_visits += dry
        discounted_visits += mdp.gamma**step * here
        here, dry = one_step_later(moves, here), one_step_later(dry_moves, dry)
    endings = {name: float(visits @ per_visit(_has(mdp, tag))) for name, tag in mdp.endings.items()}
    endings["exit"] += _over_at_once(mdp)
    rewards, last = per_visit(mdp.reward), last_steps(mdp)
    ended = np.bincount(last.last_states, visits[source[last.outcomes]] * chance[last.outcomes], mdp.size)
    return LimitedFates(
        endings,
        unfinished=float(here.sum()),
        water=float(dry_visits @ per_visit(wet)),
        steps=float(visits.sum()),
        total=float(visits @ rewards),
        discounted=float(discounted_visits @ rewards),
        ended=ended + mdp.start * ~mdp.acting,
    )


def _has(mdp: MDP, tags: Tag) -> Floats:
    """By outcome: 1 if it has one of these tags, and otherwise 0."""
    return np.asarray(mdp.tags & tags.value != 0, np.float64)


def _over_at_once(mdp: MDP) -> float:
    """A table world can start in a terminal state."""
    return float(mdp.start[~mdp.acting].sum())
