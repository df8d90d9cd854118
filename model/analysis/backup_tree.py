"""What a backup diagram says: a state, its actions and their outcomes, and perhaps the same again from each."""

from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from ..basics.numbers import counted, short
from .bellman import Backup, likeliest_action
from .explain import merged_outcomes

# The way to an action: its name; or on the second level, the action before it, the number of the outcome, and its name.
Branch = tuple[str] | tuple[str, int, str]

_MOST_ACTIONS = (64, 16)  # of a state, on the first level and on the second
_MOST_OUTCOMES = 16
_MOST_NODES = 1500  # beyond these, only a click opens an action


@dataclass(frozen=True)
class Unfolding:
    """How much of the tree is on show."""

    two_levels: bool = False
    all_actions: bool = False  # or else one action of each state shows its outcomes
    opened: frozenset[Branch] = frozenset()  # by a click
    folded: frozenset[Branch] = frozenset()


@dataclass(frozen=True, eq=False)
class ActionNode:
    name: str
    chance: str  # π(a | s); empty where a value is the highest Q
    q: str
    is_taken: bool  # by the policy
    branch: Branch
    children: list["Node"] = field(default_factory=list)  # none if it is folded


@dataclass(frozen=True, eq=False)
class StateNode:
    name: str
    place: str  # its name without what the world remembers
    value: str
    chance: str = ""  # of the outcome that leads to it
    reward: str = ""
    children: list["Node"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Remainder:
    """Stands for the branches that there is no room for."""

    words: str
    children: list["Node"] = field(default_factory=list)


Node = ActionNode | StateNode | Remainder


@dataclass(frozen=True, eq=False)
class BackupTree:
    root: StateNode
    backup: Backup
    remark: str = ""  # why it shows less than was asked for


def backup_tree(backup: Backup, unfolding: Unfolding) -> BackupTree:
    grower = _Grower(backup, unfolding)
    root = grower.root()
    if unfolding.two_levels and not grower.goes_deeper:
        return BackupTree(root, backup, "One level only: the next belongs to the pass before.")
    return BackupTree(root, backup, "Too large to open every action at once." if grower.ran_out_of_room else "")


class _Grower:
    def __init__(self, backup: Backup, unfolding: Unfolding) -> None:
        self._backup, self._unfolding, self._figures = backup, unfolding, backup.figures
        self._problem, self._mdp = backup.figures.problem, backup.figures.problem.mdp
        self._names = self._problem.action_names(backup.notation)
        self._outcomes = cache(partial(merged_outcomes, self._mdp))  # the second level meets states again and again
        self._read = self._figures.read_by(backup.state)
        self._count = 0
        self.ran_out_of_room = False
        # Part-way through an algorithm, a next state's Q is not what the value that was read of it came from.
        self.goes_deeper = unfolding.two_levels and not self._figures.reads_older_values

    def root(self) -> StateNode:
        state, states = self._backup.state, self._problem.states
        value = "" if self._figures.improving else self._backup.number(self._backup.value)
        actions = self._actions(state, self._backup.action, None)
        return StateNode(states.name(state), states.place_name(state), value, children=actions)

    def _actions(self, state: int, chosen: int, way: tuple[str, int] | None) -> list[Node]:
        """`way` is the action and the outcome that lead to a state of the second level."""
        offered = np.flatnonzero(self._mdp.offered[state]).tolist()
        shown = offered[: _MOST_ACTIONS[way is not None]]
        if chosen not in shown:
            shown[-1] = chosen
        self._count += len(shown)
        nodes: list[Node] = [self._action(state, action, action == chosen, way) for action in shown]
        if left_out := len(offered) - len(shown):
            nodes.append(Remainder(counted(left_out, "more action")))
        return nodes

    def _action(self, state: int, action: int, is_chosen: bool, way: tuple[str, int] | None) -> ActionNode:
        figures, name = self._figures, self._mdp.actions[action]
        branch: Branch = (name,) if way is None else (*way, name)
        chances = figures.table[state]
        chance = short(chances[action], 3) if chances.any() else "?"  # a hidden state's policy has been taken out
        return ActionNode(
            self._names[action],
            "" if figures.maximises or figures.improving else chance,
            self._backup.number(figures.q[state, action]),
            bool(chances[action] > 0),
            branch,
            self._next_states(state, action, branch) if self._is_open(branch, is_chosen) else [],
        )

    def _is_open(self, branch: Branch, is_chosen: bool) -> bool:
        unfolding = self._unfolding
        if branch in unfolding.folded or branch in unfolding.opened:
            return branch in unfolding.opened
        if unfolding.all_actions and not is_chosen and self._count > _MOST_NODES:
            self.ran_out_of_room = True
            return False
        return is_chosen or unfolding.all_actions

    def _next_states(self, state: int, action: int, branch: Branch) -> list[Node]:
        outcomes, problem = self._outcomes(state, action), self._problem
        nodes: list[Node] = []
        for number, (chance, target, reward, _) in enumerate(outcomes[:_MOST_OUTCOMES]):
            self._count += 1
            name, is_state = problem.next_name(state, target), target < self._mdp.size
            actions: list[Node] = []
            if self.goes_deeper and len(branch) == 1 and is_state and self._has_actions(target):
                actions = self._actions(target, likeliest_action(self._figures, target), (branch[0], number))
            place = problem.states.place_name(target) if is_state else name
            value = "" if self._read is None else self._backup.number(self._read[target])
            nodes.append(StateNode(name, place, value, short(chance, 3), short(reward), actions))
        if rest := outcomes[_MOST_OUTCOMES:]:
            nodes.append(Remainder(f"{len(rest):,} more, {short(sum(outcome.chance for outcome in rest), 3)} in all"))
        return nodes

    def _has_actions(self, state: int) -> bool:
        return bool(self._mdp.acting[state]) and self._figures.has_q(state)
