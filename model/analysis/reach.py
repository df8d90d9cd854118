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
    from ..solvers.graph import Backlinks, components, reached_from
    from ..solvers.system import System

    system = System.of(mdp)
    starts, taken = (np.append(mdp.start > 0, (False, False)), np.append(table.ravel() > 0, True) & system.offered)
    winning = np.flatnonzero(mdp.tags & (Tag.GOAL | Tag.EXIT).value)
    wins = np.zeros(system.size, np.bool_)
    wins[(np.searchsorted(mdp.first, winning, side="right") - 1) // len(mdp.actions)] = True
    finishing = Backlinks(system, taken).reaching(~system.acting)

    visited = reached_from(system, taken, starts)
    trapped = visited & ~finishing
    loop, pays = np.zeros(0, np.int64), False
    if trapped.any():
        inside = taken & trapped[system.owner]
        component, leaving = components(system, inside)
        closed = trapped & ~np.isin(component, component[system.owner[leaving]])
        paid = system.owner[inside & closed[system.owner] & (system.reward > 0)]
        pays = len(paid) > 0
        loop = np.flatnonzero(component[: mdp.size] == component[paid[0] if pays else closed.argmax()])
    return Reach(
        hopeful=Backlinks(system, system.offered).reaching(wins)[: mdp.size],
        reachable=reached_from(system, system.offered, starts)[: mdp.size],
        visited=visited[: mdp.size],
        finishing=finishing[: mdp.size],
        loop=loop,
        loop_pays=pays,
    )
