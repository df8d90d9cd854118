"""Plain pictures that need no Qt, for notebooks and for Gymnasium's `rgb_array`."""

import io
from collections.abc import Iterable, Sequence
from html import escape

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..basics.arrays import Floats
from ..basics.numbers import MINUS, fixed, shared_decimals, short
from ..world import DIRECTIONS, Kind, Position, World
from ..world.kinds import TERMINAL, among
from .colours import KIND_SHADES, PAPER, Scale

_SIDE, _LARGEST_CELL, _SMOOTHING = 640, 64, 2


class _Sketch:
    """Draws in a cell's own coordinates, from 0 to 1."""

    def __init__(self, image: Image.Image, cell: int) -> None:
        self.pen, self.cell = ImageDraw.Draw(image), cell

    def points(self, at: Position, *shares: float) -> list[float]:
        return [(at[1 - index % 2] + share) * self.cell for index, share in enumerate(shares)]

    def frame(self, at: Position, inset: float, outline: str, fill: str | None = None) -> None:
        corners = self.points(at, inset, inset, 1 - inset, 1 - inset)
        self.pen.rounded_rectangle(corners, self.cell * 0.08, fill, outline, max(self.cell // 22, 1))

    def text(self, at: Position, x: float, y: float, text: str, size: float, colour: str = PAPER.text) -> None:
        if size * self.cell >= 7 * _SMOOTHING:
            plain = text.replace(MINUS, "-").replace("∞", "inf").replace("′", "'")  # Pillow's own font is small
            left, top = self.points(at, x, y)
            self.pen.text((left, top), plain, colour, ImageFont.load_default(size * self.cell), "mm")

    def arrow(self, at: Position, way: Position, size: float, colour: str = PAPER.text, reach: float = 0.45) -> None:
        down, across = np.sign(way)
        tip, back = np.array([across, down]) * reach + 0.5, np.array([across, down]) / np.hypot(down, across) * size
        side = back[::-1] * (0.55, -0.55)
        self.pen.polygon(self.points(at, *tip, *(tip - back + side), *(tip - back - side)), colour)


def image_of(
    world: World,
    values: Floats | None = None,
    table: Floats | None = None,
    actions: Sequence[str] = (),
    *,
    agent: Position | None = None,
    boxes: Sequence[Position] | None = None,
) -> Image.Image:
    rows, columns = world.shape
    side = max(min(_SIDE // max(rows, columns), _LARGEST_CELL), 1)
    shades = KIND_SHADES[world.grid]
    if values is not None:
        shaded = among(world.grid, (Kind.FLOOR, Kind.START)) & ~np.isnan(values)
        shades = np.where(shaded, Scale.of(values[shaded]).shades(values), shades)
    cell = side * (_SMOOTHING if side >= 12 else 1)
    image = Image.fromarray(PAPER.shades[shades]).resize((columns * cell, rows * cell), Image.Resampling.NEAREST)
    sketch = _Sketch(image, cell)
    decimals = 0 if values is None else shared_decimals(values)
    for at in [(row, column) for row in range(rows) for column in range(columns)] if side >= 12 else ():
        _draw_cell(sketch, world, at)
        if values is not None and (world.kind(at) not in TERMINAL or world.reward_on == "leave"):
            sketch.text(at, 0.5, 0.85 if world.kind(at) in TERMINAL else 0.5, fixed(values[at], decimals), 0.24)
        for action, chance in zip(actions, () if table is None else table[at], strict=False):
            if chance and action in DIRECTIONS:
                sketch.arrow(at, DIRECTIONS[action], (0.14 if side > 30 else 0.4) * (0.4 + 0.6 * chance))
            elif chance and world.kind(at) not in TERMINAL:
                sketch.text(at, 0.5, 0.82, action, 0.18)
    for at in world.targets:
        sketch.frame(at, 0.06, PAPER.portal)
    for at in world.boxes if boxes is None else boxes:
        sketch.frame(at, 0.14, PAPER.rock, PAPER.crate)
    if agent:
        sketch.pen.ellipse(sketch.points(agent, 0.2, 0.2, 0.8, 0.8), PAPER.accent)
    return image.reduce(cell // side)


def _draw_cell(sketch: _Sketch, world: World, at: Position) -> None:
    kind, cell, pen = world.kind(at), world.cells.at(at), sketch.pen
    pen.rectangle(sketch.points(at, 0, 0, 1, 1), outline=PAPER.line, width=_SMOOTHING)
    if kind is Kind.START or cell.teleport or cell.slip or cell.exit is not None:
        colours = [(cell.teleport, PAPER.portal), (kind is Kind.START, PAPER.start), (cell.slip, PAPER.water)]
        sketch.frame(at, 0.03, next((colour for present, colour in colours if present), PAPER.muted))
    if kind is Kind.GOAL:
        pen.line(sketch.points(at, 0.38, 0.28, 0.38, 0.72), PAPER.text, max(sketch.cell // 25, 1))
        pen.polygon(sketch.points(at, 0.4, 0.28, 0.72, 0.4, 0.4, 0.52), PAPER.flag)
    elif kind is Kind.HOLE:
        pen.ellipse(sketch.points(at, 0.22, 0.3, 0.78, 0.72), PAPER.pit)
    elif kind is Kind.CLIFF:
        pen.polygon(sketch.points(at, 0.1, 0.85, 0.3, 0.4, 0.5, 0.7, 0.68, 0.45, 0.9, 0.85), PAPER.rock)
    elif kind is Kind.WATER:
        pen.line(sketch.points(at, 0.26, 0.76, 0.38, 0.7, 0.5, 0.76, 0.62, 0.7, 0.74, 0.76), PAPER.wave, _SMOOTHING)
    if cell.wind and any(cell.wind):
        sketch.text(
            at,
            0.8,
            0.82,
            "<^>v"[np.argmax([-cell.wind[1], -cell.wind[0], *cell.wind[::-1]])] * min(max(map(abs, cell.wind)), 3),
            0.2,
            PAPER.wave,
        )
    sketch.text(at, 0.2, 0.17, (cell.name or "S" * (kind is Kind.START))[:3].replace("\n", " "), 0.18)
    reward = cell.teleport.reward if cell.teleport else cell.exit
    if reward := world.reward(at) if reward is None and (kind in TERMINAL or cell.reward) else reward:
        sketch.text(at, 0.77, 0.16, short(reward, 3, signed=True), 0.18, PAPER.gain if reward > 0 else PAPER.loss)


def image_of_state(name: str) -> Image.Image:
    """A table world has no map, so its picture is the state that the agent is in."""
    image = Image.new("RGB", (256, 256), PAPER.canvas)
    sketch = _Sketch(image, 256)
    sketch.pen.ellipse(sketch.points((0, 0), 0.1, 0.1, 0.9, 0.9), PAPER.accent_soft, PAPER.accent, 4)
    sketch.text((0, 0), 0.5, 0.5, " ".join(name.split())[:12], 0.12)
    return image


def png_of(
    world: World, values: Floats | None = None, table: Floats | None = None, actions: Sequence[str] = ()
) -> bytes:
    file = io.BytesIO()
    image_of(world, values, table, actions).save(file, "PNG")
    return file.getvalue()


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, items: Sequence[object]) -> str:
        return "".join(f"<{tag}>{escape('' if item is None else str(item))}</{tag}>" for item in items)

    body = (f"<tr>{line('td', row)}</tr>" for _, row in zip(range(200), rows, strict=False))
    return f"<table><tr>{line('th', header)}</tr>{''.join(body)}</table>"
