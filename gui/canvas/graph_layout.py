"""Where the states and actions of a table world go in its transition graph."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from ...model.analysis.explain import merged_outcomes
from ...model.mdp import MDP
from .pens import unit

MOST_STATES, MOST_ACTIONS = 12, 8
_FULLY_DRAWN = 24  # action nodes; past this, only the focused state's are labelled


def _apart(one: QPointF, other: QPointF) -> float:
    return math.hypot(one.x() - other.x(), one.y() - other.y())


def _sideways(vector: QPointF) -> QPointF:
    return QPointF(vector.y(), -vector.x())


@dataclass(frozen=True, eq=False)
class GraphLayout:
    """States stand on an ellipse. Of a large table, only those nearest to `focus` do."""

    mdp: MDP
    area: QRectF
    focus: int

    def offered(self, state: int) -> list[int]:
        return [int(action) for action in self.mdp.offered[state].nonzero()[0][:MOST_ACTIONS]]

    @cached_property
    def states(self) -> dict[int, QPointF]:
        shown = list(range(self.mdp.size)) if self.mdp.size <= MOST_STATES else self._neighbourhood()
        centre, spread = self.area.center(), 0.2 if len(shown) == 2 else 0.3
        turns = (math.tau * (0.5 + index / len(shown)) for index in range(len(shown)))
        ring = (
            QPointF(math.cos(t) * self.area.width() * spread, math.sin(t) * self.area.height() * 0.27) for t in turns
        )
        return {state: centre + offset * (len(shown) > 1) for state, offset in zip(shown, ring, strict=True)}

    @cached_property
    def radius(self) -> float:
        return min(self.area.width() / 15, self.area.height() / 9, 52) * min(1.0, math.sqrt(4 / len(self.states)))

    @cached_property
    def crowded(self) -> bool:
        return sum(len(self.offered(state)) for state in self.states) > _FULLY_DRAWN

    @cached_property
    def actions(self) -> dict[tuple[int, int], QPointF]:
        """An action lies towards where it leads, to the left of the way there; one that only stays lies outside."""
        placed = {}
        for state, here in self.states.items():
            outwards = unit(here - self.area.center()) if len(self.states) > 1 else QPointF(0, -1)
            groups: dict[int, list[int]] = {}
            for action in self.offered(state):
                elsewhere = (
                    o.target
                    for o in merged_outcomes(self.mdp, state, action)
                    if o.target in self.states and o.target != state
                )
                groups.setdefault(next(elsewhere, state), []).append(action)
            for towards, actions in groups.items():
                for index, action in enumerate(actions):
                    if towards == state:
                        fan = index - (len(actions) - 1) / 2
                        offset = unit(outwards + _sideways(outwards) * fan * 1.3) * self.radius * 3.3
                    else:
                        way = self.states[towards] - here
                        rank = len(actions) - 1 - index if len(self.states) == 2 else index
                        lift = (
                            (1.1 + 1.9 * rank + 1.3 * (len(actions) == 1))
                            if len(self.states) == 2
                            else 0.8 + 1.2 * rank
                        )
                        offset = way * 0.42 + _sideways(unit(way)) * self.radius * lift
                    placed[state, action] = here + offset
        return self._spread(placed)

    def _spread(self, placed: dict[tuple[int, int], QPointF]) -> dict[tuple[int, int], QPointF]:
        """Push actions away from each other and from states, and keep them in the picture."""
        if not placed:
            return placed
        points = np.array([at.toTuple() for at in (*placed.values(), *self.states.values())])
        count, inner = len(placed), self.area.adjusted(44, 34, -44, -34)
        points[:count] += np.arange(count)[:, None] * 0.01  # so that no two coincide
        room = np.where(np.arange(len(points)) < count, 2.1, 2.3) * self.radius
        for _ in range(30):
            apart = points[:count, None] - points
            distance = np.hypot(*np.moveaxis(apart, -1, 0)) + 1e-9
            points[:count] += 0.25 * (apart * (np.maximum(room - distance, 0) / distance)[..., None]).sum(axis=1)
            points[:count] = points[:count].clip(inner.topLeft().toTuple(), inner.bottomRight().toTuple())
        return {pair: QPointF(*point) for pair, point in zip(placed, points.tolist(), strict=False)}

    def edge(self, state: int, action: int, target: int, twin: int = 0) -> QPainterPath:
        """From an action to a state's rim. `twin` counts the earlier edges between the same two."""
        begin, centre = self.actions[state, action], self.states[target]
        others = [at for other, at in self.states.items() if other != target]

        def curve(bow: float) -> QPainterPath:
            bend, path = (begin + centre) / 2 + _sideways(centre - begin) * bow, QPainterPath(begin)
            path.quadTo(bend, centre + unit(bend - centre) * (self.radius + 2))
            return path

        def clear(path: QPainterPath) -> bool:
            points = [path.pointAtPercent(share / 6) for share in range(1, 6)]
            return all(
                self.area.contains(p) and not any(_apart(p, at) < 1.25 * self.radius for at in others) for p in points
            )

        usual = (-0.42 if target == state else 0.14) + 0.3 * twin
        return next(filter(clear, (curve(usual + more) for more in (0, 0.25, -0.35, 0.5, -0.6))), curve(usual))

    def state_at(self, point: QPointF) -> int | None:
        near = (s for s, at in self.states.items() if _apart(at, point) <= self.radius)
        return next(near, None)

    def _neighbourhood(self) -> list[int]:
        shown = [self.focus]
        for state in shown:
            for action in self.offered(state):
                shown += [
                    t for t in dict.fromkeys(o.target for o in self.mdp.outcomes(state, action)[:50]) if t not in shown
                ]
            if len(shown) >= MOST_STATES // 2:
                break
        return shown[:MOST_STATES]
