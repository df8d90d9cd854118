"""Prioritized sweeping: plan first for the pairs whose Q would change most, working backwards from a surprise.

As in the book's box, a real step changes only the model and the queue. Every update of Q is planned.

The box is for a world without chance. In any other, and with no α given, `expected_sweeping` takes its place.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ...basics.arrays import Floats, Ints
from ...basics.numbers import short
from ...sampling.compiled import helper, kernel
from ..algorithm import Algorithm, Target, Task
from ..counted_outcomes import drawn_by_count, listed_by_count, no_counts
from ..defaults import is_random
from ..environment import Environment, Record, Step, next_episode, running, step, stop_if_seen_enough
from ..equations import Terms
from ..insides import Amounts, Insides, Listing, Moment, Row
from ..last_outcomes import UNTRIED, LastOutcomes, drawn, empty_model, listed, recall, remember
from ..policies import decayed_epsilon, epsilon_greedy, max_q
from ..priority_queue import PriorityQueue, empty_queue, insert, is_empty, take_first
from ..setting import ALPHA, DECAY, EPISODES, EPSILON, PLANNING, USUAL_ALPHA, Setting
from ..updates import nudge, show_step
from . import q_learning
from .expected_sweeping import CountingMemory, expected_equation, expected_sweeping

THRESHOLD = Setting("threshold", "θ", "the priority above which a pair joins the queue", 0.0001, (0, 1e12), 6)
_NO_MORE = -1
_MOST_ROWS = 50


class Memory(NamedTuple):
    """A pair is numbered state × actions + action."""

    model: LastOutcomes
    queue: PriorityQueue  # of pairs
    # The pairs that the model predicts to lead to a state are chained together.
    first_leading_to: Ints  # by state
    next_leading_there: Ints  # by pair
    latest_priority: Floats  # one number, for a watcher


@kernel
def prioritized_sweeping(env: Environment, q: Floats, settings: Record, memory: Memory) -> None:
    model, queue, actions = memory.model, memory.queue, env.mdp.action_count
    while next_episode(env):
        epsilon = decayed_epsilon(env, settings)
        while running(env):
            taken = step(env, epsilon_greedy(env, q, env.now.state, epsilon))
            rechain(memory, taken, taken.state * actions + taken.action)
            remember(model, taken)
            queue_if_urgent(env, q, queue, taken, settings.threshold)
            for _ in range(settings.planning):
                if is_empty(queue):
                    break
                stop_if_seen_enough(env)
                pair, memory.latest_priority[0] = take_first(queue)
                recalled = recall(env, model, pair // actions, pair % actions)
                onward = best_onward(q, recalled)
                target = recalled.reward + env.mdp.gamma * onward
                nudge(env, q, (recalled.state, recalled.action), target, settings.alpha)
                show_step(env, recalled, onward)
                model.status.planned = True

                leading = memory.first_leading_to[recalled.state]
                while leading != _NO_MORE:
                    before = recall(env, model, leading // actions, leading % actions)
                    queue_if_urgent(env, q, queue, before, settings.threshold)
                    leading = memory.next_leading_there[leading]


@helper
def best_onward(q: Floats, taken: Step) -> float:
    return 0.0 if taken.terminal else max_q(q, taken.next_state)


@helper
def queue_if_urgent(env: Environment, q: Floats, queue: PriorityQueue, taken: Step, threshold: float) -> None:
    """P ← |R + γ max Q(S′, ·) − Q(S, A)|. If P > θ, insert S, A into the queue with priority P."""
    priority = abs(taken.reward + env.mdp.gamma * best_onward(q, taken) - q[taken.state, taken.action])
    if priority > threshold:
        insert(queue, taken.state * env.mdp.action_count + taken.action, priority)


@helper
def rechain(memory: Memory, taken: Step, pair: int) -> None:
    """Move the pair from the chain of the state that it last led to, to that of the state that it has led to now."""
    first, following = memory.first_leading_to, memory.next_leading_there
    before = memory.model.outcomes[taken.state, taken.action].next_state
    if before == taken.next_state:
        return
    if before != UNTRIED:
        if first[before] == pair:
            first[before] = following[pair]
        else:
            previous = first[before]
            while following[previous] != pair:
                previous = following[previous]
            following[previous] = following[pair]
    following[pair], first[taken.next_state] = first[taken.next_state], pair


def learn(env: Environment, q: Floats, settings: Record, memory: Memory | CountingMemory) -> None:
    if isinstance(memory, CountingMemory):
        expected_sweeping(env, q, settings, memory)
    else:
        prioritized_sweeping(env, q, settings, memory)


def empty_memory(task: Task, settings: Mapping[str, Any]) -> Memory | CountingMemory:
    mdp, pairs = task.mdp, task.mdp.offered.size
    if settings["alpha"] is None:
        return CountingMemory(no_counts(task), empty_queue(pairs), np.zeros(1))
    first_leading_to = np.full(mdp.end + 1, _NO_MORE, np.int32)  # an exit leads to `end`
    return Memory(empty_model(mdp), empty_queue(pairs), first_leading_to, np.zeros(pairs, np.int32), np.zeros(1))


def equation(terms: Terms) -> tuple[str, str]:
    (priority,) = terms.update.details
    in_symbols, in_numbers = expected_equation(terms) if terms.settings["alpha"] is None else q_learning.equation(terms)
    return f"First in the queue: {in_symbols}", f"At priority {short(priority)}: {in_numbers}"


def insides(moment: Moment) -> Insides:
    mdp, model, queue = moment.mdp, moment.memory.model, moment.memory.queue
    waiting = queue.heap[: queue.length[0]]
    in_order = waiting[np.argsort(-queue.priorities[waiting], kind="stable")[:_MOST_ROWS]]
    rows = [Row(divmod(pair, len(mdp.actions)), [float(queue.priorities[pair])]) for pair in in_order.tolist()]
    title = f"Queue: {len(waiting):,} above θ = {short(moment.settings['threshold'])}"
    counts = isinstance(moment.memory, CountingMemory)
    return Insides(
        model=(drawn_by_count if counts else drawn)(model, mdp),
        amounts=Amounts("priority in the queue", queue.priorities.reshape(mdp.offered.shape).copy(), is_answer=True),
        listings=[Listing(title, ("s, a", "priority"), rows), (listed_by_count if counts else listed)(model, moment)],
    )


PRIORITIZED_SWEEPING = Algorithm(
    name="prioritized-sweeping",
    label="Prioritized sweeping",
    section=(8, 4),
    target=Target.OPTIMAL_Q,
    settings=(
        ALPHA,
        EPSILON._replace(default=None, usual=0.1),
        DECAY,
        EPISODES._replace(default=1000),
        PLANNING,
        THRESHOLD,
    ),
    learn=learn,
    equation=equation,
    details=lambda moment: (float(moment.memory.latest_priority[0]),),
    memory=empty_memory,
    insides=insides,
    default_alpha=lambda task: None if is_random(task.mdp) else USUAL_ALPHA,
    without_alpha="α = 1 on expected updates",
    # A model learns as much from a random action as from any, and one unlucky try must not be the last.
    other_defaults=lambda task, duration: {"epsilon": 0.3} if is_random(task.mdp) else {},
)
