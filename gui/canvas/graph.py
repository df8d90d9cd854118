"""A table world as a transition graph: circles are states, dots are actions."""

from collections import Counter

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPainterPath

from ...model.analysis.explain import merged_outcomes
from ...model.basics.numbers import fixed, short
from ...model.picture.scene import Overlay, Playhead, Scene
from . import art, pens
from .graph_layout import GraphLayout
from .layers.tiles import shade_name
from .pens import unit
from .surface import draw_in

_MOST_EDGES = 12  # of one action


def graph_layout(scene: Scene, area: QRectF, focus: int | None = None) -> GraphLayout | None:
    if scene.problem is None:
        return None
    mdp = scene.problem.mdp
    candidates = (scene.marks.current, focus, int(mdp.starts[0]))
    return GraphLayout(mdp, area, next(state for state in candidates if state is not None))


class GraphPainter:
    def __init__(self, painter: QPainter, scene: Scene, layout: GraphLayout, type_size: float) -> None:
        assert scene.problem
        self._painter, self._scene, self._layout, self._size = painter, scene, layout, type_size
        self._theme, self._problem = scene.theme, scene.problem
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint(self) -> None:
        layout = self._layout
        detailed = [pair for pair in layout.actions if not layout.crowded or pair[0] == layout.focus]
        for pair in layout.actions:
            self._paint_edges(*pair, faint=pair not in detailed)
        for pair in detailed:
            self._paint_labels(*pair)
        for state in layout.states:
            self._paint_state(state)
        if len(layout.states) < layout.mdp.size:
            text = f"{len(layout.states)} of {layout.mdp.size:,} states. Click one to see round it."
            pens.write(
                self._painter, layout.area.bottomLeft() + QPointF(12, -14), text, self._size, self._theme.muted, align=0
            )

    def paint_agent(self, head: Playhead) -> None:
        layout, episode, step = self._layout, head.episode, head.step - (not head.choosing)
        at, side = layout.states.get(head.state), layout.radius * 0.75
        if at is None:
            return
        at = at + QPointF(-0.7, 0.8) * layout.radius
        pair = (int(episode.states[step]), int(episode.actions[step])) if step >= 0 else None
        if pair in layout.actions and pair:
            route = QPainterPath(
                layout.states[pair[0]] + unit(layout.actions[pair] - layout.states[pair[0]]) * layout.radius
            )
            route.lineTo(layout.actions[pair])
            if not head.choosing and (target := int(episode.states[step + 1])) in layout.states:
                route.connectPath(layout.edge(*pair, target))
            pens.stroke(self._painter, self._theme.lit, 6, 0.45)
            self._painter.drawPath(route)
            at = layout.actions[pair] if head.choosing else route.pointAtPercent(head.phase) if head.phase < 1 else at
        draw_in(self._painter, QRectF(at.x() - side / 2, at.y() - side / 2, side, side), art.agent, self._theme)

    def _chance(self, state: int, action: int) -> float:
        """Of the action, where the policy is on show."""
        scene = self._scene
        shown = scene.figures and Overlay.POLICY in scene.overlays and scene.layout[state] >= 0
        return float(scene.figures.table[state, action]) if shown and scene.figures else 0.0

    def _edges(self, state: int, action: int) -> list[tuple[QPainterPath, float, float]]:
        edges, twins = [], Counter[int]()
        for chance, target, reward, _ in merged_outcomes(self._layout.mdp, state, action)[:_MOST_EDGES]:
            if target in self._layout.states:
                edges.append((self._layout.edge(state, action, target, twins[target]), chance, reward))
                twins[target] += 1
        return edges

    def _paint_edges(self, state: int, action: int, faint: bool) -> None:
        painter, taken = self._painter, self._chance(state, action)
        colour, width = self._theme.accent if taken else self._theme.muted, 1.2 + 1.6 * taken
        painter.setOpacity(0.25 if faint else 1)
        pens.stroke(painter, colour, width)
        painter.drawLine(self._layout.states[state], self._layout.actions[state, action])
        for path, *_ in self._edges(state, action):
            pens.stroke(painter, colour, width)
            painter.drawPath(path)
            pens.fill(painter, colour)
            pens.arrow_head(
                painter, path.pointAtPercent(1), path.pointAtPercent(1) - path.pointAtPercent(0.93), 8 + width
            )
        pens.fill(painter, colour)
        painter.drawEllipse(self._layout.actions[state, action], 5, 5)
        painter.setOpacity(1)

    def _paint_labels(self, state: int, action: int) -> None:
        painter, theme, size, scene = self._painter, self._theme, self._size, self._scene
        for path, chance, reward in self._edges(state, action):
            at = path.pointAtPercent(0.5)
            pens.pill(painter, at, short(chance, 2), size * 0.9, theme.canvas, theme.text, align=1 if reward else 0.5)
            if reward:
                pens.pill(
                    painter,
                    at,
                    short(reward, 3, signed=True),
                    size * 0.85,
                    theme.gain if reward > 0 else theme.loss,
                    "#ffffff",
                    0,
                )
        text = pens.shortened(self._problem.mdp.actions[action], size, 9 * size)
        if 0 < (taken := self._chance(state, action)) < 1:
            text += f"  π {short(taken, 2)}"
        if scene.figures and scene.shading and Overlay.Q in scene.overlays and scene.layout[state] >= 0:
            text += f"  q {fixed(scene.figures.q[state, action], scene.shading.decimals)}"
        at = self._layout.actions[state, action]
        above = at.y() <= self._layout.states[state].y() + 1
        pens.pill(
            painter,
            at + QPointF(0, -1.35 * size if above else 1.35 * size),
            text,
            size,
            theme.canvas,
            theme.accent if taken else theme.muted,
        )

    def _paint_state(self, state: int) -> None:
        painter, theme, scene, marks = self._painter, self._theme, self._scene, self._scene.marks
        at, radius, mdp = self._layout.states[state], self._layout.radius, self._layout.mdp
        shading = scene.shading if scene.shading and scene.layout[state] >= 0 else None
        ring = theme.start if mdp.start[state] else theme.muted
        if marks.mistakes is not None and marks.mistakes[state].any():
            ring = theme.warning
        if state == marks.current or (marks.lit is not None and marks.lit[state]):
            ring = theme.lit
        pens.stroke(painter, ring, 1.5 if ring == theme.muted else 3.5)
        painter.setBrush(
            pens.colour(shade_name(theme, shading.shades[state]) if shading and mdp.acting[state] else theme.floor)
        )
        painter.drawEllipse(at, radius, radius)
        if not mdp.acting[state]:
            painter.drawEllipse(at, radius - 4, radius - 4)
        if state in marks.read:
            pens.stroke(painter, theme.accent, 2, dashes=(2, 2))
            painter.drawEllipse(at, radius + 5, radius + 5)
        value = fixed(shading.numbers[state], shading.decimals) if shading else "?" * (scene.revealed is not None)
        size = max(radius * 0.36, 9)
        name = pens.shortened(self._problem.states.name(state), size, radius * 1.75, True)
        pens.write(painter, at - QPointF(0, size * 0.65 * bool(value)), name, size, theme.text, bold=True)
        painter.setOpacity(0.3 if scene.faded else 1)
        pens.write(painter, at + QPointF(0, size * 0.7), value, size, theme.text)
        painter.setOpacity(1)


def paint_graph(painter: QPainter, scene: Scene, area: QRectF, type_size: float, head: Playhead | None = None) -> None:
    if layout := graph_layout(scene, area, head.state if head else None):
        graph = GraphPainter(painter, scene, layout, type_size)
        graph.paint()
        if head:
            graph.paint_agent(head)
