"""The circles of a graph's states, with what is written in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..basics.numbers import fixed
from .graph_figures import GraphFigures
from .graph_layout import GraphLayout
from .kinds import shade_colours
from .medium import Font
from .plane import Point, Rect
from .scene import Overlay, Playhead
from .shapes import Fill, Group, Pen, Rectangle, Shape, Text, circle
from .sheet import FADED

_LEAST_SIZE = 9


@lru_cache(maxsize=256)
def name_inside(name: str, radius: float, font: Font) -> tuple[tuple[str, ...], float] | None:
    """Its lines and their size, if it can be written whole in its circle and leave room for a number."""
    words, size = name[:200].split(), max(0.36 * radius, _LEAST_SIZE)
    whole = (" ".join(words),)
    one_line = min(size, int(1.66 * radius / max(font.width(whole[0], True), 0.1)))
    if one_line >= max(0.8 * size, _LEAST_SIZE):
        return whole, one_line
    halves = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    fits: list[tuple[tuple[str, ...], float]] = [(whole, one_line)]
    for upper, lower in halves:  # the upper line is where the circle is narrower
        widest = max(font.width(upper, True) / 1.35, font.width(lower, True) / 1.75, 0.1)
        fits.append(((upper, lower), int(min(0.3 * radius, radius / widest))))
    lines, size = max(fits, key=lambda fit: fit[1])
    return (lines, size) if size >= _LEAST_SIZE else None


@dataclass(frozen=True)
class Circles:
    figures: GraphFigures
    layout: GraphLayout
    font: Font
    head: Playhead | None
    named_outside: frozenset[str]  # the states whose names are on labels

    def shapes(self, name: str) -> Iterator[Shape]:
        scene, at, radius = self.figures.scene, self.layout.states[name], self.layout.radius
        state, is_terminal = self.figures.shown(name), name in self.layout.parts.terminal
        fill = Fill(scene.theme.floor)
        if scene.shading and state is not None and not is_terminal:
            fill = Fill(shade_colours(scene.theme)[scene.shading.shades[state]])
        yield circle(at, radius, fill, rim := self._rim(name))
        if is_terminal:
            yield circle(at, radius - min(4, radius / 6), fill, rim._replace(width=1.5))
        if name in map(self.figures.name, scene.marks.read):
            yield circle(at, radius + 5, pen=Pen(scene.theme.accent, 2, dashes=(2, 2)))
        if scene.shows_chances:  # its name is written with its chance, over the colour of that
            return
        asked = scene.asked
        written = asked.numbers.get(name, asked.actions.get(name)) if asked else None
        if written is not None or (scene.to_fill_in and not is_terminal):
            yield from self._with_a_blank(name, written)
        elif self.head and self.head.has_begun and self.figures.name(self.head.state) == name:
            yield from self._round_the_agent(name)
        else:
            yield from self.writing(name, self._number(name))

    def writing(self, name: str, number: str) -> Iterator[Shape]:
        """The name above the number."""
        at, radius, theme = self.layout.states[name], self.layout.radius, self.figures.scene.theme
        usual = max(0.36 * radius, min(_LEAST_SIZE, 0.6 * radius))
        lines, size = name_inside(name, radius, self.font) or ((self._cut(name, usual, 1.66),), usual)
        lines = () if name in self.named_outside else lines
        number_size = min(usual if len(lines) < 2 else size, int(1.6 * radius / max(self.font.width(number, False), 1)))
        top = at.y - (1.15 * size * len(lines) + (1.3 * number_size if number else 0)) / 2
        for line in lines:
            yield Text(Point(at.x, top + 0.575 * size), line, size, theme.text, bold=True)
            top += 1.15 * size
        if number:
            yield self._faded(Text(Point(at.x, top + 0.7 * number_size), number, number_size, theme.text))

    def _number(self, name: str) -> str:
        scene, state = self.figures.scene, self.figures.shown(name)
        if scene.shading and state is not None:
            return fixed(scene.shading.numbers[state], scene.decimals)
        return "?" if scene.revealed is not None and Overlay.VALUES in scene.overlays else ""

    def _round_the_agent(self, name: str) -> Iterator[Shape]:
        at, radius, theme = self.layout.states[name], self.layout.radius, self.figures.scene.theme
        size = max(radius * 0.28, min(_LEAST_SIZE, 0.6 * radius))
        if name not in self.named_outside:
            yield Text(at - Point(0, 0.64 * radius), self._cut(name, size, 1.3), size, theme.text, bold=True)
        if number := self._number(name):
            yield self._faded(Text(at + Point(0, 0.68 * radius), number, size, theme.text))

    def _with_a_blank(self, name: str, written: str | None) -> Iterator[Shape]:
        theme, font, at, radius = self.figures.scene.theme, self.font, self.layout.states[name], self.layout.radius
        if name not in self.named_outside:
            size = max(min(0.36 * radius, 1.45 * radius / max(font.width(name[:200], True), 0.1)), _LEAST_SIZE)
            yield Text(at - Point(0, radius * 0.5), self._cut(name, size, 1.45), size, theme.text, bold=True)
        if written is None:
            return
        box = Rect(at.x - 0.75 * radius, at.y - 0.15 * radius, 1.5 * radius, 0.7 * radius)
        fill = Fill(theme.floor if written or theme.on_paper else theme.accent_soft)
        yield Rectangle(box, 0.12 * radius, fill, Pen(theme.muted if theme.on_paper else theme.accent, 1, 0.7))
        if written:
            size = max(min(0.36 * radius, 0.92 * box.width / font.width(written, False)), 8)
            yield Text(box.centre, font.shortened(written, size, box.width), size, theme.text)

    def _cut(self, name: str, size: float, radii: float) -> str:
        return self.font.shortened(name, size, radii * self.layout.radius, bold=True)

    def _faded(self, number: Text) -> Shape:
        return Group([number], opacity=FADED if self.figures.scene.faded else 1)

    def _rim(self, name: str) -> Pen:
        scene, state = self.figures.scene, self.figures.state(name)
        theme, marks = scene.theme, scene.marks
        if asked := scene.asked:
            if name in asked.wrong:
                return Pen(theme.warning, 3.5, dashes=(1.5, 1.8))
            if name in asked.pointers.places or any(name in trail for trail in asked.pointers.trails):
                return Pen(theme.accent, 3.5)
        if self.figures.name(marks.current) == name:
            return Pen(theme.lit, 3.5)
        if state is not None and marks.lit is not None and marks.lit[state]:
            return Pen(theme.lit, 3.5)
        if state is not None and marks.mistakes is not None and marks.mistakes[state].any():
            return Pen(theme.warning, 3.5)
        assert scene.table
        is_a_start = name in scene.table.start if scene.table.start else name not in self.layout.parts.terminal
        return Pen(theme.start, 3.5) if is_a_start else Pen(theme.muted, 1.5)
