"""Exact chances of how an episode goes under a policy."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..basics.arrays import Floats
from ..basics.progress import Progress, part
from ..mdp import MDP, Tag
from ..mdp.finite import ENDING_TAGS, ENDS
from ..solvers import solve_mdp


@dataclass(frozen=True)
class Fates:
    endings: dict[str, float]  # the chance of "goal", "hole" and "exit"
    unfinished: float  # the chance of none: of being cut off, or with no limit, of going on for ever
    water: float  # the chance of landing on water at least once
    steps: float


@dataclass(frozen=True)
class LimitedFates(Fates):
    total: float
    discounted: float


def fates(mdp: MDP, table: Floats, progress: Progress) -> Fates:
    """With no step limit. Each figure is the value at γ = 1 of a reward that counts the event."""

    def expected(counted: Floats, stage: int, changed: MDP = mdp) -> float:
        if not counted.any():
            return 0.0
        counting = replace(changed, reward=counted, gamma=1.0)
        return solve_mdp(counting, table, progress=part(progress, stage / 5, (stage + 1) / 5)).start_value or 0.0

    endings = {name: expected(_has(mdp, tag), stage) for stage, (name, tag) in enumerate(ENDING_TAGS.items())}
    endings["exit"] += _over_at_once(mdp)
    wet = _has(mdp, Tag.WATER)
    water = expected(wet, 3, replace(mdp, target=np.where(wet, np.int32(mdp.end), mdp.target)))
    steps = expected(np.ones(len(wet)), 4)
    return Fates(endings, max(1 - sum(endings.values()), 0.0) if np.isinf(steps) else 0.0, water, steps)


def fates_within_limit(mdp: MDP, table: Floats, progress: Progress) -> LimitedFates:
    """Of an episode that is cut off at `max_steps`, by carrying the chance of each state forward."""
    from scipy.sparse import csr_array

    pair = np.repeat(np.arange(table.size), np.diff(mdp.first))
    source, flow = pair // len(mdp.actions), table.ravel()[pair] * mdp.chance
    going_on, wet = 1 - _has(mdp, ENDS), _has(mdp, Tag.WATER)

    def per_visit(amounts: Floats) -> Floats:
        return np.asarray(np.bincount(source, flow * amounts, mdp.size), np.float64)

    def carrier(weights: Floats) -> Any:
        kept = weights > 0
        return csr_array((weights[kept], (mdp.target[kept], source[kept])), (mdp.size + 2, mdp.size))

    onward, onward_dry = carrier(flow * going_on), carrier(flow * going_on * (1 - wet))
    here = dry = mdp.start * mdp.acting
    visits, dry_visits, discounted_visits = (np.zeros(mdp.size) for _ in range(3))
    for step in range(mdp.max_steps):
        if step % 16 == 0:
            progress(step / mdp.max_steps)
            if here.sum() < 1e-18:
                here = 0 * here
                break
        visits += here
        dry_visits += dry
        discounted_visits += mdp.gamma**step * here
        arrived = (onward @ here, onward_dry @ dry)
        here, dry = (chances[: mdp.size] + chances[mdp.restart] * mdp.start for chances in arrived)
    endings = {name: float(visits @ per_visit(_has(mdp, tag))) for name, tag in ENDING_TAGS.items()}
    endings["exit"] += _over_at_once(mdp)
    rewards = per_visit(mdp.reward)
    return LimitedFates(
        endings,
        unfinished=float(here.sum()),
        water=float(dry_visits @ per_visit(wet)),
        steps=float(visits.sum()),
        total=float(visits @ rewards),
        discounted=float(discounted_visits @ rewards),
    )


def _has(mdp: MDP, tags: Tag) -> Floats:
    return np.asarray(mdp.tags & tags.value != 0, np.float64)


def _over_at_once(mdp: MDP) -> float:
    """A table world can start in a terminal state."""
    return float(mdp.start[~mdp.acting].sum())
