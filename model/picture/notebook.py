"""Pictures that need no Qt, for notebooks and for Gymnasium's `rgb_array`."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from itertools import islice

from PIL import Image

from ..basics.arrays import Floats
from ..mdp import Problem
from ..world import Position, World
from ..world.geometry import Box
from ..world.layer import BEGINNING, Layer
from . import art, carrying, grid, pillow
from .agent import agent_side, agent_spot
from .cell_figures import CellFigures, figures_in_arrays
from .colours import PAPER
from .graph import Graph, lone_state
from .graph_layout import GraphLayout, graph_layout
from .graph_parts import is_drawn_whole
from .medium import Medium
from .placement import Placement
from .plane import Point, Rect
from .scene import Measure, Overlay, Scene, shading_of
from .shapes import MIDDLE, SIDE, Shape, Stamps
from .sheet import Sheet

_LONGEST_SIDE, _LARGEST_CELL = 640, 64
_GRAPH, _LONE_STATE = Rect(0, 0, 560, 400), Rect(0, 0, 256, 256)
_AGENT_ROOM = 1.8  # its stamp is larger than it is, because its aerial and its keys stand out
_MOST_ROWS = 200
_MEDIUM = Medium(pillow.FONT)


def image_of(
    world: World,
    values: Floats | None = None,
    table: Floats | None = None,
    actions: Sequence[str] = (),
    *,
    agent: Position | None = None,
    boxes: Sequence[Position] | None = None,
    layer: Layer = BEGINNING,
) -> Image.Image:
    """The values and the policy's table are shaped like the grid."""
    figures = None if values is None and table is None else figures_in_arrays(world, values, table, actions)
    shading = None
    if figures and values is not None:
        shading = shading_of("", Measure.STATE_VALUE, values.ravel(), values.ravel()[figures.acting])
    scene = Scene(world, PAPER, Overlay.POLICY, shading=shading, boxes=None if boxes is None else tuple(boxes))
    sheet = _sheet(replace(scene, layer=layer), world, figures)
    if agent is not None:
        sheet = replace(sheet, aside={(agent[0], agent[1]): 1.0})
    image = _image(sheet.placement.bounds, grid.cells(sheet))
    return image if agent is None else _with_agent(image, agent_spot(sheet, agent), agent_side(sheet))


def image_of_state(name: str) -> Image.Image:
    return _image(_LONE_STATE, lone_state(name, _LONE_STATE.width, PAPER, pillow.FONT))


def png_of(
    world: World,
    values: Floats | None = None,
    table: Floats | None = None,
    actions: Sequence[str] = (),
    layer: Layer = BEGINNING,
) -> bytes:
    file = io.BytesIO()
    image_of(world, values, table, actions, layer=layer).save(file, "PNG")
    return file.getvalue()


class Camera:
    """Takes one picture after another of the agent in a world. What stands still is drawn once, and kept."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._scene = problem, Scene(problem.world, PAPER)
        table = self._scene.table
        self._graph = graph_layout(self._scene, _GRAPH) if table and is_drawn_whole(table) else None
        self._still: Image.Image | None = None
        self._shown: tuple[tuple[Position, ...], Layer] = ((), BEGINNING)  # its boxes, and what has been taken from it

    def picture(self, state: int) -> Image.Image:
        if world := self._scene.grid:
            return self._on_grid(world, state)
        if self._graph:
            return self._on_graph(self._graph, state)
        return image_of_state(self._problem.states.name(state))

    def _on_grid(self, world: World, state: int) -> Image.Image:
        states, sheet = self._problem.states, _sheet(self._scene, world)
        boxes, held = states.boxes(state), Layer(*states.held(state))
        if self._still is None or (boxes, held) != self._shown:
            cells = grid.cells(_sheet(replace(self._scene, boxes=boxes, layer=held), world))
            self._still, self._shown = _image(sheet.placement.bounds, cells), (boxes, held)
        return _with_agent(self._still, agent_spot(sheet, states.cell(state)), agent_side(sheet), held.keys)

    def _on_graph(self, layout: GraphLayout, state: int) -> Image.Image:
        if self._still is None:
            self._still = _image(_GRAPH, Graph(self._scene, layout, _MEDIUM).shapes())
        return _with_agent(self._still, layout.agent_spot(str(self._problem.states.key(state))), layout.agent_side)


def _with_agent(still: Image.Image, centre: Point, side: float, keys: Sequence[str] = ()) -> Image.Image:
    image, room = still.copy(), _AGENT_ROOM * side
    robot = (art.centred(art.agent(PAPER) + carrying.keys_on_agent(PAPER, keys), MIDDLE, SIDE / _AGENT_ROOM),)
    pillow.draw(image, [Stamps(robot, room, [centre - Point(room, room) * 0.5])])
    return image


def _sheet(scene: Scene, world: World, figures: CellFigures | None = None) -> Sheet:
    rows, columns = world.shape
    cell = max(min(_LONGEST_SIDE // max(rows, columns), _LARGEST_CELL), 1)
    return Sheet(scene, world, figures, Placement(world.shape, cell), Box(0, 0, rows - 1, columns - 1), _MEDIUM)


def _image(area: Rect, shapes: Iterable[Shape]) -> Image.Image:
    image = Image.new("RGB", (round(area.width), round(area.height)), PAPER.canvas)
    pillow.draw(image, shapes)
    return image


def table_html(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, items: Sequence[object]) -> str:
        return "".join(f"<{tag}>{escape('' if item is None else str(item))}</{tag}>" for item in items)

    body = (f"<tr>{line('td', row)}</tr>" for row in islice(rows, _MOST_ROWS))
    return f"<table><tr>{line('th', header)}</tr>{''.join(body)}</table>"
