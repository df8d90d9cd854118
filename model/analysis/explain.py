"""One state and action's dynamics, in the forms that textbooks write them."""

from dataclasses import dataclass

from ..mdp import MDP, Outcome, Tag

_MOST_STARTS = 12  # with more, a fall stays one outcome that leads to "a start"


@dataclass(frozen=True)
class Successor:
    target: int
    chance: float  # p(s′ | s, a)
    reward: float  # r(s, a, s′)


def merged_outcomes(mdp: MDP, state: int, action: int) -> list[Outcome]:
    """p(s′, r | s, a), likeliest first."""
    merged: dict[tuple[int, float], Outcome] = {}
    for chance, target, reward, tags in mdp.outcomes(state, action):
        shares = {target: 1.0}
        if target == mdp.restart and len(mdp.starts) <= _MOST_STARTS:
            shares = {int(start): float(mdp.start[start]) for start in mdp.starts}
        for to, share in shares.items():
            so_far = merged.get((to, reward), Outcome(0.0, to, reward, Tag(0)))
            merged[to, reward] = Outcome(so_far.chance + chance * share, to, reward, so_far.tags | tags)
    return sorted(merged.values(), key=lambda outcome: -outcome.chance)


def successors(outcomes: list[Outcome]) -> list[Successor]:
    by_target: dict[int, list[Outcome]] = {}
    for outcome in outcomes:
        by_target.setdefault(outcome.target, []).append(outcome)
    return [
        Successor(target, chance := sum(o.chance for o in group), expected_reward(group) / chance)
        for target, group in by_target.items()
    ]


def expected_reward(outcomes: list[Outcome]) -> float:
    """r(s, a), for all the outcomes of an action."""
    total = sum(outcome.chance * outcome.reward for outcome in outcomes)
    return total if abs(total) > 1e-15 * sum(abs(o.chance * o.reward) for o in outcomes) else 0.0


def read_states(mdp: MDP, state: int, actions: list[int]) -> set[int]:
    """The states whose values a backup over these actions reads."""
    return {o.target for action in actions for o in merged_outcomes(mdp, state, action) if o.target < mdp.size}
