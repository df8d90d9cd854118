"""A scene's figures, by the names of a table's states and actions."""

from dataclasses import dataclass
from functools import cached_property

from ..basics.arrays import Ints
from .graph_parts import Dot
from .scene import Overlay, Scene


@dataclass(frozen=True)
class GraphFigures:
    """With a horizon, the MDP has many states for one name. The figures are those of the layer on show."""

    scene: Scene

    def name(self, state: int | None) -> str | None:
        """Of the circle that stands for a state of the MDP. An exit leads to none."""
        problem = self.scene.drawn_problem
        return (
            str(problem.states.key(state)) if problem and state is not None and 0 <= state < problem.mdp.size else None
        )

    def names(self, state: int, action: int) -> tuple[str, str]:
        assert self.scene.drawn_problem
        return self.name(state) or "", self.scene.drawn_problem.mdp.actions[action]

    def state(self, name: str) -> int | None:
        """There is none in a draft, nor for a state that is still being drawn."""
        problem = self.scene.problem
        place = problem.states.place(name) if problem else -1
        return state if place >= 0 and (state := int(self._layer[place])) >= 0 else None

    def shown(self, name: str) -> int | None:
        """The same, unless its figures are hidden."""
        revealed = self.scene.revealed
        return self.state(name) if revealed is None or name in revealed else None

    def pair(self, name: str, action: str) -> tuple[int, int] | None:
        """Where the action's figures are, whether or not they have been blanked."""
        state, number = self.state(name), self._actions.get(action)
        return None if state is None or number is None else (state, number)

    def speaker(self, dot: Dot) -> str:
        """The action that a dot speaks for. Of several, it is the one that the policy on show takes most."""
        if len(dot.actions) == 1:
            return dot.actions[0]
        return max(dot.actions, key=lambda action: self.chance(dot.state, action))

    def chance(self, name: str, action: str) -> float:
        """Of the action, where the policy is on show."""
        figures, asked = self.scene.figures, self.scene.asked
        if asked:
            return float(asked.actions.get(name) == action or (name, action) in asked.pointers.moves)
        if figures and Overlay.POLICY in self.scene.overlays and self.shown(name) is not None:
            return float(figures.table[pair]) if (pair := self.pair(name, action)) else 0.0
        return 0.0

    @cached_property
    def _layer(self) -> Ints:
        assert self.scene.problem
        return self.scene.problem.states.layout(self.scene.near)

    @cached_property
    def _actions(self) -> dict[str, int]:
        problem = self.scene.problem
        return {action: number for number, action in enumerate(problem.mdp.actions)} if problem else {}
