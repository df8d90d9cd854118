"""Prioritized sweeping where moves can go wrong, as the end of section 8.4 has it.

The model counts outcomes, and each update is an expected one, over all that have been seen. So it needs no step size.
Where each pair has only one outcome, this is the box of `prioritized_sweeping` with α = 1.
"""

from typing import NamedTuple

from ...basics.arrays import Floats
from ...sampling.compiled import helper, kernel
from ..counted_outcomes import NO_MORE, CountedOutcomes, count, expected_target
from ..environment import Environment, Record, Step, next_episode, running, step, stop_if_seen_enough
from ..equations import Terms
from ..policies import decayed_epsilon, epsilon_greedy
from ..priority_queue import PriorityQueue, insert, is_empty, take_first
from ..updates import NO_NEXT_STATE, nudge, show_step


class CountingMemory(NamedTuple):
    model: CountedOutcomes
    queue: PriorityQueue  # of pairs
    latest_priority: Floats  # one number, for a watcher


@kernel
def expected_sweeping(env: Environment, q: Floats, settings: Record, memory: CountingMemory) -> None:
    model, queue, actions = memory.model, memory.queue, env.mdp.action_count
    while next_episode(env):
        epsilon = decayed_epsilon(env, settings)
        while running(env):
            taken = step(env, epsilon_greedy(env, q, env.now.state, epsilon))
            count(model, taken.state * actions + taken.action, taken)
            queue_if_urgent(env, q, memory, taken.state * actions + taken.action, settings.threshold)
            for _ in range(settings.planning):
                if is_empty(queue):
                    break
                stop_if_seen_enough(env)
                pair, memory.latest_priority[0] = take_first(queue)
                state, action = divmod(pair, actions)
                reward, onward = expected_target(q, model, pair)
                nudge(env, q, (state, action), reward + env.mdp.gamma * onward, 1.0)
                show_step(env, Step(taken.t, state, action, reward, NO_NEXT_STATE, False), onward)

                leading = model.first_leading_to[state]
                while leading != NO_MORE:
                    queue_if_urgent(env, q, memory, model.outcomes[leading].pair, settings.threshold)
                    leading = model.outcomes[leading].next_leading_there


@helper
def queue_if_urgent(env: Environment, q: Floats, memory: CountingMemory, pair: int, threshold: float) -> None:
    """P ← |Σ p̂ [r + γ max Q(s′, ·)] − Q(S, A)|. If P > θ, insert S, A into the queue with priority P."""
    reward, onward = expected_target(q, memory.model, pair)
    priority = abs(reward + env.mdp.gamma * onward - q[divmod(pair, env.mdp.action_count)])
    if priority > threshold:
        insert(memory.queue, pair, priority)


def expected_equation(terms: Terms) -> tuple[str, str]:
    return (
        "Q(s, a) ← Σ p r + γ Σ p max Q(s′, ·), over the outcomes seen",
        f"{terms.q_entry} ← {terms.one_step_target} {terms.equals} {terms.value(terms.update.new)}",
    )
