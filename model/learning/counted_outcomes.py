"""A model for a world in which moves can go wrong: how often each state and action has had each outcome (section 8.4).

The counts estimate p(s′ | s, a). Few of the states ever follow any one pair, so only the outcomes that have been seen
are kept. Each is on two chains: with the others of its pair, and with the others that lead to its state.
"""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..mdp import MDP
from ..sampling.compiled import helper
from .algorithm import Task
from .environment import Record, Step
from .insides import Listing, Model, Moment, Row
from .last_outcomes import UNTRIED
from .policies import max_q

NO_MORE = 0  # ends a chain; the outcomes are numbered from 1
_LINKS = [(name, np.int32) for name in ("pair", "next_state", "next_of_pair", "next_leading_there")]
_OUTCOME = np.dtype([("count", np.int64), ("reward", np.float64), *_LINKS, ("terminal", np.bool_)], align=True)
_MOST_OF_FALLS = 1_000_000


class CountedOutcomes(NamedTuple):
    """A pair is numbered state × actions + action."""

    outcomes: Record  # an array of `_OUTCOME`; `reward` is the mean of those that came with it
    length: Ints  # one number: how many have been seen
    tries: Ints  # by pair
    first_of_pair: Ints
    first_leading_to: Ints  # by state


def no_counts(task: Task) -> CountedOutcomes:
    """With room for the outcomes of the worlds that it changes to as well."""
    mdp, room = task.mdp, 1
    for each in (task, *(change.task for change in task.changes)):
        falls = int(np.count_nonzero(each.mdp.target == each.mdp.restart))  # each can lead to any start
        room += len(each.mdp.target) + min(falls * len(each.mdp.starts), _MOST_OF_FALLS)
    tries, first_of_pair = np.zeros(mdp.offered.size, np.int64), np.zeros(mdp.offered.size, np.int32)
    first_leading_to = np.zeros(mdp.end + 1, np.int32)  # an exit leads to `end`
    return CountedOutcomes(np.zeros(room, _OUTCOME), np.zeros(1, np.int64), tries, first_of_pair, first_leading_to)


@helper
def count(model: CountedOutcomes, pair: int, taken: Step) -> None:
    """N(S, A) ← N(S, A) + 1;  N(S, A, S′) ← N(S, A, S′) + 1"""
    number = model.first_of_pair[pair]
    while number != NO_MORE:
        outcome = model.outcomes[number]
        if outcome.next_state == taken.next_state and outcome.terminal == taken.terminal:
            break
        number = outcome.next_of_pair
    if number == NO_MORE:
        if model.length[0] + 1 == len(model.outcomes):
            return
        number = _new_outcome(model, pair, taken)
    outcome = model.outcomes[number]
    model.tries[pair] += 1
    outcome.count += 1
    outcome.reward += (taken.reward - outcome.reward) / outcome.count


@helper
def _new_outcome(model: CountedOutcomes, pair: int, taken: Step) -> int:
    model.length[0] += 1
    number = model.length[0]
    outcome = model.outcomes[number]
    outcome.pair, outcome.next_state, outcome.terminal = pair, taken.next_state, taken.terminal
    outcome.next_of_pair, outcome.next_leading_there = (
        model.first_of_pair[pair],
        model.first_leading_to[taken.next_state],
    )
    model.first_of_pair[pair] = model.first_leading_to[taken.next_state] = number
    return int(number)


@helper
def expected_target(q: Floats, model: CountedOutcomes, pair: int) -> tuple[float, float]:
    """Σ p̂(s′ | s, a) r, and Σ p̂(s′ | s, a) max Q(s′, ·): the two parts of equation 8.1."""
    reward, onward, number = 0.0, 0.0, model.first_of_pair[pair]
    while number != NO_MORE:
        outcome = model.outcomes[number]
        chance = outcome.count / model.tries[pair]
        reward += chance * outcome.reward
        onward += 0.0 if outcome.terminal else chance * max_q(q, outcome.next_state)
        number = outcome.next_of_pair
    return reward, onward


def seen_of(model: CountedOutcomes, pair: int) -> Record:
    """The outcomes of one pair, commonest first."""
    seen = model.outcomes[1 : model.length[0] + 1]
    its_own = seen[seen["pair"] == pair]
    return its_own[np.argsort(-its_own["count"], kind="stable")]


def drawn_by_count(model: CountedOutcomes, mdp: MDP) -> Model:
    """The commonest outcome of each pair. An exit leads to no state, so it has nothing to draw."""
    seen = model.outcomes[1 : model.length[0] + 1]
    seen = seen[np.argsort(-seen["count"], kind="stable")]
    pairs, commonest = np.unique(seen["pair"], return_index=True)
    next_states = np.full(mdp.offered.shape, UNTRIED)
    next_states.flat[pairs] = seen["next_state"][commonest]
    return Model(np.where(next_states < mdp.size, next_states, UNTRIED), planned=True)


def listed_by_count(model: CountedOutcomes, moment: Moment) -> Listing:
    """What it has seen of the pair that was updated."""
    state, action = moment.update.state, moment.update.action
    pair = state * len(moment.mdp.actions) + action
    rows = [
        Row((state, action), [times, times / int(model.tries[pair]), reward], leads_to=then)
        for times, reward, then in seen_of(model, pair)[["count", "reward", "next_state"]].tolist()
    ]
    return Listing("Model: counts every outcome", ("s, a", "times", "p", "r"), rows)
