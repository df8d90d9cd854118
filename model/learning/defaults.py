"""What learners choose for themselves, so that they learn in a world where moves can go wrong."""

import math

from ..mdp import MDP
from .algorithm import Task, When
from .setting import LONG_RUN


def is_random(mdp: MDP) -> bool:
    """Whether the same action can turn out in more than one way."""
    return bool((mdp.chance < 1).any() or (len(mdp.starts) > 1 and (mdp.target == mdp.restart).any()))


def is_long(duration: When) -> bool:
    return not duration.in_steps and duration.after >= LONG_RUN


def fading_to(share: float, duration: When) -> float:
    """The decay that leaves about this share at the end of a run, in round figures."""
    return round(1 - float(f"{-math.log(share) / duration.after:.1e}"), 12)


def prize_of(mdp: MDP, share: float) -> float:
    """A share of the highest reward, in round figures."""
    return float(f"{share * mdp.reward.max(initial=0):.2g}")


def slow_and_hopeful(task: Task, duration: When, alpha: float = 0.02, hope: float = 0.5) -> dict[str, float]:
    """For a long run in a risky world: a random one, with both gains and losses.

    There a few early falls make the best route look bad, and ε is too small to put that right. So estimates start at a
    share of the prize, the `hope` (optimistic initial values, section 2.6), and small steps keep one slip from turning
    the policy. A short run would end before the hope wore off, and at γ = 1 it might never do so.
    """
    mdp = task.mdp
    is_risky = mdp.gamma < 1 and mdp.reward.min(initial=0) < 0 < mdp.reward.max(initial=0) and is_random(mdp)
    return {"alpha": alpha, "initial": prize_of(mdp, hope)} if is_long(duration) and is_risky else {}


def slow_where_noisy(task: Task, duration: When, alpha: float) -> dict[str, float]:
    """For a long prediction. With a constant α the estimates never settle: they jitter by an amount that goes as √α."""
    is_noisy = is_random(task.mdp) or bool(((task.policy > 0) & (task.policy < 1)).any())
    return {"alpha": alpha} if is_long(duration) and is_noisy else {}
