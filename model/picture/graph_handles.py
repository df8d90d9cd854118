"""What is drawn over a graph while it is edited: the handle that draws a transition, and the part in hand."""

from collections.abc import Iterator

from .colours import Theme
from .graph_layout import GraphLayout
from .graph_parts import Part
from .plane import Point, bezier
from .shapes import Fill, Line, Pen, Shape, arrow, circle

HANDLE = 9.0  # its radius


def handle_of(layout: GraphLayout, part: Part, pointer: Point) -> Point:
    """An action's is its dot. A state's goes round the rim to meet the pointer."""
    if part.action is not None:
        return layout.dots[part.whole_action]
    at = layout.states[part.state]
    return at + ((pointer - at).unit if pointer != at else Point(1, 0)) * (layout.radius + 4)


def handle(at: Point, theme: Theme, is_under_the_pointer: bool) -> Iterator[Shape]:
    ground, ink = (theme.accent, theme.on_accent) if is_under_the_pointer else (theme.window, theme.accent)
    yield circle(at, HANDLE, Fill(ground), Pen(theme.accent, 1.5))
    for arm in (Point(4, 0), Point(0, 4)):
        yield Line((at - arm, at + arm), Pen(ink, 1.8))


def being_drawn(layout: GraphLayout, origin: Part, pointer: Point, theme: Theme) -> Iterator[Shape]:
    """An arrow to the state under the pointer, or to where a new one would stand."""
    target, radius, pen = layout.state_at(pointer, HANDLE), layout.radius, Pen(theme.lit, 2.8)
    centre = pointer if target is None else layout.states[target]
    if target is None:
        yield circle(centre, radius, Fill(theme.floor, 0.6), Pen(theme.lit, 1.8, dashes=(3, 3)))
    else:
        yield circle(centre, radius + 5, pen=pen)
    begin = handle_of(layout, origin, centre if target != origin.state else pointer)
    if origin.action is None and target == origin.state:
        out = (begin - centre).unit * radius
        aside = out.leftwards
        loop = bezier(*(centre + out * far + aside * wide for far, wide in ((1, 0.5), (3, 1.6), (3, -1.6), (1, -0.5))))
        yield Line(loop[:-1], pen)
        yield from arrow(loop[-2], loop[-1], pen)
    elif (centre - begin).length > radius + 8:
        yield from arrow(begin, centre - (centre - begin).unit * (radius + 6), pen)


def in_hand(layout: GraphLayout, part: Part, theme: Theme) -> Iterator[Shape]:
    """A glow along an outcome, or along all the lines of an action."""
    for line, arc in (*layout.spokes.items(), *layout.arcs.items()):
        if part in (line, line.whole_action):
            yield Line(bezier(*arc), Pen(theme.accent, 9, 0.22))
