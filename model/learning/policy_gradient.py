"""What the learners of chapter 13 share: the step along ∇ ln π, settings that suit a world, and what is shown of θ.

The book's learners settle on the first thing that works, even on hiding in a corner, and γᵗ keeps them from learning
much far from the start. An entropy bonus does as most programs do: it also climbs the entropy of π, and leaves out γᵗ.
REINFORCE takes one by itself only if it is given no step size. At 0, each is the book's.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints, normalised
from ..basics.numbers import factor, short
from ..mdp import MDP
from ..sampling import sample_batch
from ..sampling.compiled import helper
from .algorithm import Task, When
from .defaults import fading_to, is_long, prize_of
from .environment import Environment, Record
from .equations import Terms
from .features import feature_count
from .insides import Amounts, Insides, Listing, Moment, Row
from .policies import Softmax, ascend_gradient, chance_of, softmax_table
from .setting import USUAL_ALPHA, Setting

ENTROPY = Setting(
    "entropy",
    "entropy",
    "a bonus for keeping π random, which also drops γᵗ: by default 0, as in the book, if a step size is given",
    None,
    (0, 1e12),
    usual=0.0,
)


class Actor(NamedTuple):
    policy: Softmax
    latest_chances: Floats  # for a watcher: of the latest update's action, before it and after it


def actor_for(task: Task) -> Actor:
    """θ is 0, or the task's preferences. Without features it is a table: each state has one feature of its own."""
    mdp, actions = task.mdp, len(task.mdp.actions)
    active: Ints
    if task.features is None:
        active, count = np.arange(mdp.size, dtype=np.int64).reshape(-1, 1), mdp.size
    else:
        active, count = task.features, feature_count(task)
    theta = np.zeros((count, actions)) if task.preferences is None else task.preferences.copy()
    return Actor(Softmax(theta, active, np.empty(actions)), np.zeros(2))


def policy_of(task: Task, actor: Actor) -> Floats:
    return softmax_table(task.mdp, actor.policy)


@helper
def weight_of_step(env: Environment, settings: Record, t: int) -> float:
    """γᵗ, or 1 with an entropy bonus."""
    return 1.0 if settings.entropy > 0 else float(env.mdp.gamma**t)


@helper
def improve(env: Environment, settings: Record, actor: Actor, pair: tuple[int, int], amount: float) -> None:
    """θ ← θ + α [amount ∇ ln π(a | s, θ) + entropy ∇ H(π(· | s, θ))]"""
    policy, (state, action) = actor.policy, pair
    ascend_gradient(env.mdp, policy, state, action, settings.alpha * amount)
    if settings.entropy > 0:
        _ascend_entropy(policy, state, settings.alpha * settings.entropy * settings.decay**env.now.episode)
    if env.watched:
        actor.latest_chances[0] = policy.chances[action]  # as the gradient found it
        actor.latest_chances[1] = chance_of(env.mdp, policy, state, action)


@helper
def _ascend_entropy(policy: Softmax, state: int, amount: float) -> None:
    """H = −Σ π ln π, whose slope in an action's preference is −π (ln π + H). `policy.chances` is of this state."""
    entropy = 0.0
    for chance in policy.chances:
        if chance > 0:
            entropy -= chance * math.log(chance)
    for action, chance in enumerate(policy.chances):
        if chance > 0:
            slope = -chance * (math.log(chance) + entropy)
            for k in range(policy.active.shape[1]):
                policy.theta[policy.active[state, k], action] += amount * slope


def step_size_for(task: Task, first_change: float) -> float:
    """An α at which an early episode moves θ by about `first_change`. With more, one episode settles the policy."""
    return to_one_figure(min(first_change / (_change_at_alpha_one(task.mdp) or 1.0), USUAL_ALPHA))


def fading_bonus(task: Task, duration: When, first_change: float) -> dict[str, float]:
    """For a long run with a prize to find. The bonus keeps every route open at first, and then lets π grow sure.

    With it to hold π back, α can be as large as the prize allows, however seldom a random walk comes upon that.
    """
    mdp, prize = task.mdp, prize_of(task.mdp, share=1)
    if not (is_long(duration) and mdp.gamma < 1 and prize > 0):
        return {}
    alpha = to_one_figure(min(first_change / max(_change_at_alpha_one(mdp), prize), 1))
    return {"alpha": alpha, "entropy": prize_of(mdp, share=0.1), "decay": fading_to(math.exp(-5), duration)}


def _change_at_alpha_one(mdp: MDP) -> float:
    returns, lengths = _episodes_at_random(mdp)
    # An episode's updates add up like a random walk, in which step t has the size γᵗ G.
    steps_that_count = np.minimum(lengths, 1 / max(1 - mdp.gamma**2, 1e-9))
    return float(np.sqrt(np.mean(returns**2 * steps_that_count)))


def staying_put_is_a_trap(mdp: MDP) -> bool:
    """Whether it earns nothing, and yet is better than acting at random."""
    sources = np.repeat(np.arange(mdp.size), np.diff(mdp.first[:: len(mdp.actions)]))
    for_staying = mdp.reward[mdp.target == sources]
    if mdp.gamma == 1 or len(for_staying) == 0:
        return False
    return bool(0 >= np.median(for_staying) / (1 - mdp.gamma) > _episodes_at_random(mdp)[0].mean())


def to_one_figure(number: float) -> float:
    return float(f"{number:.0e}")


def _episodes_at_random(mdp: MDP) -> tuple[Floats, Floats]:
    """The returns and the lengths of a few."""
    batch = sample_batch(replace(mdp, max_steps=min(mdp.max_steps, 2000)), normalised(mdp.offered), 200, seed=0)
    return batch.returns, batch.lengths.astype(np.float64)


def chances_before_and_after(moment: Moment) -> tuple[float, ...]:
    return tuple(moment.memory.latest_chances.tolist())


def improvement(terms: Terms, symbol: str, signal: float) -> tuple[str, str]:
    """A step of `improve`, in symbols and in numbers. The signal is a return, or an error δ."""
    alpha, entropy, (before, after) = terms.settings["alpha"], terms.settings["entropy"], terms.update.details
    in_full = factor(terms.notation.value(signal))
    effect = f"π({terms.action} | {terms.state}) goes from {short(before)} to {short(after)}"
    if entropy > 0:
        entropy *= terms.settings["decay"] ** terms.update.episode
        return (
            f"θ ← θ + α [{symbol} ∇ ln π(a | s) + entropy · ∇ H(π)]",
            f"θ ← θ + {short(alpha)} [{in_full} ∇ + {short(entropy)} ∇ H], so {effect}",
        )
    discount = terms.gamma**terms.update.step
    product = alpha * discount * signal
    change = f"{terms.notation.equals(signal)} θ {'−' if product < 0 else '+'} {short(abs(product))} ∇"
    return (
        f"θ ← θ + α γᵗ {symbol} ∇ ln π(a | s)",
        f"θ ← θ + {short(alpha)} · {short(discount)} · {in_full} ∇ {change}, so {effect}",
    )


def improvement_by_error(terms: Terms, target_in_symbols: str, target: str) -> tuple[str, str]:
    """A `nudge` of the state's value by β δ, and then a step of `improve` by the same δ."""
    update, v = terms.update, terms.v
    delta = update.target - update.old
    in_symbols, in_numbers = improvement(terms, "δ", delta)
    equals = terms.notation.equals(update.old, update.onward, update.target)
    error = f"δ = {target} − {factor(terms.value(update.old))} {equals} {terms.value(delta)}"
    return (
        f"δ = {target_in_symbols} − {v}(s);  {v}(s) ← {v}(s) + β δ;  {in_symbols}",
        f"{error};  {terms.v_entry} ← {terms.value(update.new)};  {in_numbers}",
    )


def preferences(moment: Moment, name_of_values: str = "") -> Insides:
    """Every preference on the grid, and those of the updated state beside its chances, and any baseline or critic."""
    mdp, policy, update = moment.mdp, moment.memory.policy, moment.update
    h = np.where(mdp.offered, policy.theta[policy.active].sum(axis=1), np.nan)
    symbol = "θ" if moment.features is None else "θ · x"
    actions = np.flatnonzero(~np.isnan(h[update.state]))
    here = h[update.state, actions]
    odds = np.exp(here - here.max(initial=-np.inf))
    rows = [
        Row((update.state, action), numbers, action == update.action)
        for action, *numbers in zip(actions.tolist(), here.tolist(), (odds / odds.sum()).tolist(), strict=True)
    ]
    listings = [Listing("Preferences", ("s, a", symbol, "π"), rows)]
    if name_of_values:
        read = dict.fromkeys(state for state in (update.state, update.next_state) if state is not None)
        values = [Row(state, [float(moment.table[state])], state == update.state) for state in read]
        listings.append(Listing(name_of_values, ("s", "estimate"), values))
    return Insides(amounts=Amounts(f"preference {symbol}", h, signed=True, is_answer=True), listings=listings)
