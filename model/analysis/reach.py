"""Where the agent can get to: the ground for the editor's hints."""

from dataclasses import dataclass

import numpy as np

from ..basics.arrays import Bools, Floats, Ints
from ..mdp import MDP, Tag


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


def reach_of(mdp: MDP, table: Floats) -> Reach:
    from ..solvers.graph import Predecessors, can_end, reached_from, strong_components
    from ..solvers.sparse_model import SparseModel

    # The model has two more states than the MDP, `end` and `restart`, and one more state-action pair, for `restart`.
    model = SparseModel.of(mdp)
    starts = np.append(mdp.start > 0, (False, False))
    can_win_at_once = np.append(_can_win_at_once(mdp), (False, False))
    taken = np.append(table.ravel() > 0, True) & model.offered

    visited, finishing = reached_from(model, taken, starts), can_end(model, taken)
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
        hopeful=Predecessors(model, model.offered).reaching(can_win_at_once)[: mdp.size],
        reachable=reached_from(model, model.offered, starts)[: mdp.size],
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
