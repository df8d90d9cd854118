"""A table world as a transition graph: circles are states, dots are actions.

`graph_parts` says what is in it, `graph_layout` where that goes, and `graph_labels` what is written by it.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from ..basics.numbers import short
from ..world import TableWorld
from ..world.table_terms import symbol
from . import art
from .colours import Theme
from .crowd.moment import CrowdMoment
from .crowd.on_graph import CrowdOnGraph
from .graph_figures import GraphFigures
from .graph_labels import (
    Attention,
    Chip,
    Label,
    Placed,
    action_label,
    label_shapes,
    leader,
    name_lines,
    outcome_label,
    placed,
)
from .graph_layout import GraphLayout, graph_layout, state_in_focus
from .graph_parts import Dot, Part
from .graph_search import Spot
from .graph_states import Circles, name_inside
from .learner.on_graph import LearnerOnGraph
from .medium import Font, Medium
from .plane import Point, Rect
from .scene import Playhead, Scene
from .shapes import LEFT, MIDDLE, Curve, Fill, Group, Line, Pen, Shape, Stamps, Text, arrow_head, circle
from .stride import eased
from .trail import return_text

_FAINT = 0.3  # the opacity of an action whose labels are left out, or that is not in the spotlight
_MOST_UNAIDED = 16  # outcomes; among more, those of the state under the pointer are picked out


def graph_of(
    scene: Scene, area: Rect, medium: Medium, head: Playhead | None = None, pinned: int | None = None
) -> Iterator[Shape]:
    near = head.state if head else scene.crowd.step.state_in_focus if scene.crowd else None
    if layout := graph_layout(scene, area, near if pinned is None else pinned):
        still = replace(medium, is_clickable=False)
        yield from Graph(scene, layout, still, head, scene.crowd, GraphFigures(scene).name(pinned)).shapes()


def leaves_numbers_out(scene: Scene, area: Rect, medium: Medium) -> bool:
    """Whether some chances or rewards of the states on show cannot be read from the graph."""
    layout = graph_layout(scene, area)
    return layout is not None and bool(layout.parts.omits_rows or Graph(scene, layout, medium).labels.bare)


def lone_state(name: str, side: float, theme: Theme, font: Font) -> Iterator[Shape]:
    """The state that the agent is in, in a square, for a table that is too large to draw."""
    yield Stamps((circle(MIDDLE, 40, Fill(theme.accent_soft), Pen(theme.accent, 1.5)),), side, [(0, 0)])
    size = 0.11 * side
    yield Text(Point(side / 2, side / 2), font.shortened(name, size, 0.7 * side), size, theme.text)


@dataclass(frozen=True)
class Graph:
    scene: Scene
    layout: GraphLayout
    medium: Medium
    head: Playhead | None = None
    crowd: CrowdMoment | None = None
    pinned: str | None = None
    pointed_at: str | None = None  # where not all labels fit, this state's come first; or else the pinned one's
    spotlight: str | None = None  # the state that is under the pointer now

    def shapes(self, hint: str = "") -> Iterator[Shape]:
        """The labels come last, so that agents and their routes pass under them. A hint takes the place of `notes`."""
        yield from self.ground()
        yield from self.states_and_agent(self.head)
        yield from self.writing(hint)

    def ground(self) -> Iterator[Shape]:
        """What is under the states."""
        if self._learner:
            yield from self._learner.under()
        for dot in sorted(self.layout.parts.dots, key=self._taken):
            is_faint = dot.part in self.labels.bare or self._is_outshone(dot.part)
            yield Group(list(self._lines(dot)), opacity=_FAINT if is_faint else 1)
        for spot in self._spots.values():
            yield from leader(spot, self.scene.theme)

    def states_and_agent(self, head: Playhead | None) -> Iterator[Shape]:
        """All that changes as an episode plays, until its returns are worked out."""
        named_outside = frozenset(state for state in self._long_names if Part(state) in self._spots)
        circles = Circles(self._figures, self.layout, self.medium.font, head, named_outside)
        for state in self.layout.states:
            yield from circles.shapes(state)
        yield from self._ring()
        yield from self._agent(head)
        if self._crowd:
            yield from self._crowd.shapes(circles)

    def writing(self, hint: str = "") -> Iterator[Shape]:
        """What is over the agent."""
        if self._learner:
            yield from self._learner.over()
        for part, spot in self._spots.items():
            yield from label_shapes(self._wording[part], spot, self.medium.font, self.labels.scale)
        yield from self._footnote(hint or self.notes)

    @cached_property
    def _spots(self) -> dict[Part, Spot]:
        return {part: spot for part, spot in self.labels.spots.items() if not self._is_outshone(part)}

    @cached_property
    def labels(self) -> Placed:
        reserved = [self._foot]
        for extra in (self._learner, self._crowd):
            reserved += extra.reserved if extra else ()
        chosen = frozenset(dot.part for dot in self.layout.parts.dots if self._taken(dot))
        is_whole = len(self.layout.states) == len(self._table.states)
        focus = self.pointed_at or self.pinned or (None if is_whole else self.layout.parts.states[0])
        attention = Attention(state_in_focus(self.scene, focus), chosen)
        return placed(self.layout, self._wording, tuple(reserved), attention, self.medium.font)

    def part_at(self, point: Point) -> Part | None:
        """A state, or a label, dot or line of an action or an outcome."""
        if (state := self.layout.state_at(point)) is not None:
            return Part(state)
        return self.label_at(point) or self.layout.dot_at(point, 12) or self.layout.line_at(point, 6)

    def label_at(self, point: Point) -> Part | None:
        return next((part for part, spot in self.labels.spots.items() if spot.rect.holds(point)), None)

    @property
    def _table(self) -> TableWorld:
        assert self.scene.table
        return self.scene.table

    @cached_property
    def _figures(self) -> GraphFigures:
        return GraphFigures(self.scene)

    @cached_property
    def _learner(self) -> LearnerOnGraph | None:
        work = self.scene.marks.learner
        return LearnerOnGraph(work, self._figures, self.layout, self.medium) if work else None

    @cached_property
    def _crowd(self) -> CrowdOnGraph | None:
        return CrowdOnGraph(self.crowd, self.layout, self.scene.theme, self.medium) if self.crowd else None

    @cached_property
    def _long_names(self) -> list[str]:
        return [name for name in self.layout.states if not name_inside(name, self.layout.radius, self.medium.font)]

    @cached_property
    def _wording(self) -> dict[Part, Label]:
        """In the order in which they get their places."""
        theme, medium, dots = self.scene.theme, self.medium, self.layout.parts.dots
        labels = {Part(state): self._state_label(state) for state in self.layout.states}
        for dot in dots:
            learned = self._learner.chips_of_action(dot) if self._learner else []
            labels[dot.part] = [*action_label(dot, self._figures, medium), *[learned] * bool(learned)]
        for part in self.layout.arcs:
            labels[part] = outcome_label(self._table, part.row or 0, theme, medium)
        return {part: label for part, label in labels.items() if label}

    def _state_label(self, state: str) -> Label:
        """Its name if that is too long for its circle, and whatever a tab has to say of it."""
        theme, size, head = self.scene.theme, self.medium.type_size, self.head
        name = name_lines(state, self.medium) if state in self._long_names else []
        said = self._learner.chips_of_state(state) if self._learner else []
        said += self._crowd.counts.get(state, []) if self._crowd else []
        if head and (t := head.working_on) is not None and self._figures.name(head.state_after(t)) == state:
            said.append(Chip(return_text(self.scene, head, t), 1.1 * size, theme.window, theme.lit))
        label = [[Chip(line, size, theme.text, theme.canvas)] for line in name]
        return [*label, said] if said else label

    def _is_outshone(self, part: Part) -> bool:
        is_busy = len(self.layout.arcs) > _MOST_UNAIDED
        is_lit = self.spotlight in self.layout.states and self.spotlight not in self.layout.parts.terminal
        return is_busy and is_lit and part.action is not None and part.state != self.spotlight

    def _taken(self, dot: Dot) -> float:
        return self._figures.chance(dot.state, self._figures.speaker(dot))

    def _lines(self, dot: Dot) -> Iterator[Shape]:
        """From the state to the action's dot, and on to each outcome. What the policy does is heavier."""
        layout, theme, taken = self.layout, self.scene.theme, self._taken(dot)
        pen = Pen(theme.accent if taken else theme.muted, 1.2 + 1.4 * taken)
        if self._is_unfinished(dot):
            pen = Pen(theme.warning, 1.6, dashes=(3, 3))
        yield Line(layout.spoke_lines[dot.part], pen)
        size = layout.head_size + pen.width
        for outcome in dot.outcomes:
            begin, bend, tip = layout.arcs[dot.part._replace(row=outcome.row)]
            yield Curve(begin, bend, tip - (tip - bend).unit * (0.7 * size), pen)
            yield arrow_head(tip, tip - bend, size, Fill(pen.colour))
        yield circle(layout.dots[dot.part], layout.dot_radius, Fill(pen.colour))

    def _is_unfinished(self, dot: Dot) -> bool:
        return bool(self._rows_lacking) and any(outcome.row in self._rows_lacking for outcome in dot.outcomes)

    @cached_property
    def _rows_lacking(self) -> set[int]:
        return {row for lack in self._table.lacks for row in lack.rows} if self._table.draft else set()

    def _ring(self) -> Iterator[Shape]:
        cursor = self.scene.asked.cursor if self.scene.asked else None
        if (at := self.layout.states.get(cursor if isinstance(cursor, str) else self.pinned or "")) is not None:
            yield circle(at, self.layout.radius + 5, pen=Pen(self.scene.theme.accent, 2.5))

    def _agent(self, head: Playhead | None) -> Iterator[Shape]:
        """The agent, on the way that it is going or has just come. Before it sets out, it waits on the rim."""
        layout, theme, name_of = self.layout, self.scene.theme, self._figures.name
        if head is None or (state := name_of(head.state)) is None or state not in layout.states:
            return
        if not head.has_begun:
            yield art.centred(art.agent(theme), layout.agent_spot(state), layout.agent_side)
            return
        at = layout.states[state]
        if route := self._route(head):
            yield Line(route, Pen(theme.lit, 6, 0.45))
            if head.phase < 1:
                origin, target = (name_of(head.state_after(steps)) or "" for steps in (head.step - 1, head.step))
                route = (layout.states.get(origin, route[0]), *route, layout.states.get(target, route[-1]))
                piece, share = divmod(min(eased(head.phase), 0.9999) * (len(route) - 1), 1)
                at = route[int(piece)].towards(route[int(piece) + 1], share)
        yield art.centred(art.agent(theme), at + Point(0, 0.06 * layout.radius), 0.85 * layout.radius)

    def _route(self, head: Playhead) -> tuple[Point, ...]:
        """Of the step on show: from its state's rim to its action's dot, and once luck has spoken, on from there."""
        t = head.step if head.choosing else head.step - 1
        if head.working_on is not None:
            t = head.working_on
        state, action = self._figures.names(int(head.episode.states[t]), int(head.episode.actions[t]))
        target = None if head.choosing else self._figures.name(int(head.episode.states[t + 1]))
        return self.layout.route(state, action, target)

    @property
    def _foot(self) -> Rect:
        area, height = self.layout.area, min(1.7 * self.medium.type_size, 0.8 * self.layout.margin)
        return Rect(area.left + 10, area.bottom - height - 2, max(area.width - 20, 1), height)

    @property
    def notes(self) -> str:
        """For the foot of the picture: the values of the parameters, and whatever is left out."""
        table, shown, can_point = self._table, len(self.layout.states), self.medium.is_clickable
        values = ",  ".join(f"{symbol(name)} = {short(value)}" for name, value in table.parameters.items())
        notes = [values] if values else []
        if shown < len(table.states):
            notes.append(f"{shown} of {len(table.states):,} states." + " Click one to see round it." * can_point)
        elif self.labels.bare:
            notes.append("Point at a state for its labels." if can_point else "Faint actions have labels left out.")
        if self.layout.parts.omits_rows:
            notes.append("Not every transition is drawn.")
        return "  ·  ".join(notes)

    def _footnote(self, words: str) -> Iterator[Shape]:
        foot = self._foot
        size = min(self.medium.type_size, foot.height / 1.2)
        if text := self.medium.font.shortened(words, size, foot.width):
            yield Text(Point(foot.left, foot.centre.y), text, size, self.scene.theme.muted, align=LEFT)
