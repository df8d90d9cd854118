"""Where the agent can get to: the ground for the editor's hints."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..basics.cores import meanwhile
from ..mdp import MDP, Tag

if TYPE_CHECKING:  # it loads numba
    from ..solvers.sparse_model import SparseModel

_VERY_MANY_STATES = 30_000


@dataclass(frozen=True, eq=False)
class Reach:
    """By state."""

    hopeful: Bools  # some actions can lead from here to a goal or an exit
    reachable: Bools  # some actions can lead here from a start
    visited: Bools  # the policy can lead here from a start
    finishing: Bools  # the policy can end the episode from here
    loop: Ints  # the states of a loop that the policy can enter from a start and then never leaves
    loop_pays: bool  # whether it collects a reward there

    @property
    def farms(self) -> bool:
        """Whether the policy is paid on a loop, where it could have finished."""
        return self.loop_pays and bool(self.hopeful[self.loop[0]])


class Access(NamedTuple):
    """The part of a `Reach` that no policy changes."""

    model: "SparseModel"
    hopeful: Bools
    reachable: Bools


def access_of(mdp: MDP, alike: Reach | None = None) -> Access:
    """`alike` is of an MDP with the same moves, and saves the searches."""
    from ..solvers.graph import Predecessors, reached_from
    from ..solvers.sparse_model import SparseModel

    model = SparseModel.of(mdp)
    if alike:
        return Access(model, alike.hopeful, alike.reachable)
    hopeful = Predecessors(model, model.offered).reaching(_with_end_and_restart(_can_win_at_once(mdp)))
    reachable = reached_from(model, model.offered, _with_end_and_restart(mdp.start > 0))
    return Access(model, hopeful[: mdp.size], reachable[: mdp.size])


def reach_of(mdp: MDP, table: Floats, access: Access) -> Reach:
    from ..solvers.graph import can_end, reached_from, strong_components

    model, starts = access.model, _with_end_and_restart(mdp.start > 0)
    taken = np.append(table.ravel() > 0, True) & model.offered  # `restart` always takes its one pair

    with meanwhile(partial(reached_from, model, taken, starts), mdp.size > _VERY_MANY_STATES) as search:
        finishing, visited = can_end(model, taken), search()
    trapped = visited & ~finishing
    loop, pays = np.zeros(0, np.int64), False
    if trapped.any():
        # Report one recurrent class of the policy: one that pays, if any does.
        trapped_pairs = taken & trapped[model.state_of_pair]
        component, leaving = strong_components(model, trapped_pairs)
        recurrent = trapped & ~np.isin(component, component[model.state_of_pair[leaving]])
        paid = recurrent & model.states_with(trapped_pairs & (model.reward > 0))
        pays = bool(paid.any())
        member = paid.argmax() if pays else recurrent.argmax()
        loop = np.flatnonzero(component[: mdp.size] == component[member])
    return Reach(
        hopeful=access.hopeful,
        reachable=access.reachable,
        visited=visited[: mdp.size],
        finishing=finishing[: mdp.size],
        loop=loop,
        loop_pays=pays,
    )


def fewest_steps_to_win(mdp: MDP, state: int) -> int | None:
    """With the best of luck; `None` if no goal or exit can be reached."""
    from ..solvers.graph import UNREACHED, Predecessors, unreached
    from ..solvers.sparse_model import SparseModel

    model = SparseModel.of(mdp)
    steps = unreached(model.size)
    Predecessors(model, model.offered).search_back(np.flatnonzero(_can_win_at_once(mdp)), steps, seed_distance=1)
    return None if steps[state] == UNREACHED else int(steps[state])


def _can_win_at_once(mdp: MDP) -> Bools:
    """The states with an outcome that reaches a goal or takes an exit."""
    outcomes = np.flatnonzero(mdp.tags & (Tag.GOAL | Tag.EXIT).value)
    pairs = np.searchsorted(mdp.first, outcomes, side="right") - 1
    states = np.zeros(mdp.size, np.bool_)
    states[pairs // len(mdp.actions)] = True
    return states


def _with_end_and_restart(states: Bools) -> Bools:
    """A `SparseModel` has these two states after the MDP's."""
    return np.append(states, (False, False))
