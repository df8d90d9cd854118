"""Exact chances of how an episode goes under a policy."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress, part
from ..mdp import MDP, Tag
from ..solvers import solve_mdp
from .endings import last_steps
from .occupancy import occupancy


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
    water = expected_count(_has(mdp, Tag.WATER), 4, _ending_on_water(mdp))
    steps = expected_count(np.ones(len(mdp.chance)), 5)
    unfinished = max(1 - sum(endings.values()), 0.0) if np.isinf(steps) else 0.0
    return Fates(endings, unfinished, water, steps)


def fates_within_limit(mdp: MDP, table: Floats, progress: Progress) -> LimitedFates:
    """Of an episode that is cut off at `max_steps`."""
    # By outcome: the state that it comes from, and its chance there, π(a|s) · p(s′, r | s, a).
    pair = np.repeat(np.arange(table.size), np.diff(mdp.first))
    source, chance = pair // len(mdp.actions), table.ravel()[pair] * mdp.chance

    def per_visit(amounts: Floats) -> Floats:
        """For each state, the mean of an amount over its outcomes."""
        return np.asarray(np.bincount(source, chance * amounts, mdp.size), np.float64)

    visits, discounted_visits, cut_off = occupancy(mdp, table, part(progress, 0, 0.6))
    wet, water = _has(mdp, Tag.WATER), 0.0
    if _sum_over(visits, per_visit(wet)) > 0:
        dry_visits = occupancy(_ending_on_water(mdp), table, part(progress, 0.6, 1)).visits
        water = _sum_over(dry_visits, per_visit(wet))
    endings = {name: _sum_over(visits, per_visit(_has(mdp, tag))) for name, tag in mdp.endings.items()}
    endings["exit"] += _over_at_once(mdp)
    rewards, last = per_visit(mdp.reward), last_steps(mdp)
    ended = np.bincount(last.last_states, visits[source[last.outcomes]] * chance[last.outcomes], mdp.size)
    return LimitedFates(
        endings,
        unfinished=float(cut_off.sum()),
        water=water,
        steps=float(visits.sum()),
        total=_sum_over(visits, rewards),
        discounted=_sum_over(discounted_visits, rewards),
        ended=ended + mdp.start * ~mdp.acting,
    )


def _sum_over(visits: Floats, amounts: Floats) -> float:
    return float((visits * amounts).sum())


def _ending_on_water(mdp: MDP) -> MDP:
    return replace(mdp, target=np.where(mdp.tags & Tag.WATER.value, np.int32(mdp.end), mdp.target))


def _has(mdp: MDP, tags: Tag) -> Floats:
    """By outcome: 1 if it has one of these tags, and otherwise 0."""
    return np.asarray(mdp.tags & tags.value != 0, np.float64)


def _over_at_once(mdp: MDP) -> float:
    """A table world can start in a terminal state."""
    return float(mdp.start[~mdp.acting].sum())
