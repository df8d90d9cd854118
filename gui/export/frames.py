"""The frames of an animation. What stays from one to the next is drawn once, and copied."""

from collections import OrderedDict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from PySide6.QtGui import QImage, QPainter

from ...model.picture import grid
from ...model.picture.agent import agent_at, making_room
from ...model.picture.crowd.dots import counts_of_ended
from ...model.picture.crowd.on_grid import crowd_on_grid
from ...model.picture.fitted import under_title
from ...model.picture.graph import Graph
from ...model.picture.graph_layout import GraphLayout, graph_layout
from ...model.picture.medium import Medium
from ...model.picture.shapes import Shape
from ...model.picture.sheet import Sheet
from ...model.picture.state_plot.layout import plot_layout
from ...model.picture.state_plot.numbering import is_plotted
from ...model.picture.state_plot.plot import moving, pointed_at, standing_still
from ...model.world import World
from ..canvas import pens
from ..canvas.backend import blank_image, draw
from .pictures import TYPE, Picture

_MOST_IMAGES = 8
_MEDIUM = Medium(pens.FONT, TYPE, is_clickable=False)


class FramePainter:
    """For the pictures of one animation, whose scenes differ only in their layer and their crowd."""

    def __init__(self) -> None:
        self._images: OrderedDict[Hashable, QImage] = OrderedDict()
        self._sheets: dict[int | None, Sheet | None] = {}
        self._layouts: dict[int | None, GraphLayout | None] = {}
        self._graphs: dict[Hashable, Graph] = {}
        self._latest_room: tuple[Hashable, QImage] | None = None  # the cells, as they have made room for the agent

    def image(self, picture: Picture, layer: int | None) -> QImage:
        """The same as the picture's own image. `layer` tells its scene from the others."""
        scene = picture.scene
        if scene.panes:
            return picture.image(1)
        if scene.grid:
            return self._of_grid(picture, scene.grid, layer)
        if is_plotted(scene.world, scene.drawn_as):
            return self._of_plot(picture, layer)
        return self._of_graph(picture, layer)

    def _of_grid(self, picture: Picture, world: World, layer: int | None) -> QImage:
        scene, head, area = picture.scene, picture.playhead, picture.area
        placement = picture.centred(world, area)
        if layer not in self._sheets:
            self._sheets[layer] = Sheet.of(scene, placement, area, _MEDIUM)
        sheet = self._sheets[layer]
        assert sheet
        ground = self._ground(layer, picture, grid.framed(scene, placement, area, _MEDIUM))
        if scene.crowd:
            return _over(ground, crowd_on_grid(sheet, scene.crowd), picture.caption_under(area))
        assert head
        roomy = making_room(sheet, head)
        room = (layer, frozenset(roomy.aside.items()), roomy.lifted)
        if self._latest_room is None or self._latest_room[0] != room:
            self._latest_room = room, _over(ground, grid.cells_round_agent(sheet, head, on_whole_pixels=True))
        return _over(self._latest_room[1], agent_at(sheet, head), picture.caption_under(area))

    def _of_plot(self, picture: Picture, layer: int | None) -> QImage:
        scene, area = picture.scene, picture.area
        layout = plot_layout(scene, under_title(scene, area, _MEDIUM), _MEDIUM)
        if layout is None:
            return picture.image(1)
        ground = self._ground(layer, picture, _title(picture), standing_still(layout))
        in_motion = moving(layout, picture.playhead, scene.crowd)
        return _over(ground, in_motion, pointed_at(layout, scene.crowd, None), picture.caption_under(area))

    def _of_graph(self, picture: Picture, layer: int | None) -> QImage:
        scene, head, crowd, area = picture.scene, picture.playhead, picture.scene.crowd, picture.area
        focus = head.state if head else crowd.step.state_in_focus if crowd else None
        if focus not in self._layouts:
            self._layouts[focus] = graph_layout(scene, under_title(scene, area, _MEDIUM), focus)
        layout = self._layouts[focus]
        if layout is None or (head and head.working_on is not None):  # a return moves the labels
            return picture.image(1)
        still = (layer, layout, tuple(counts_of_ended(crowd.census)) if crowd else ())
        graph = self._graphs.setdefault(still, Graph(scene, layout, _MEDIUM, crowd=crowd))
        ground = self._ground(still, picture, _title(picture), graph.ground())
        if (still, "writing") not in self._images:
            self._keep((still, "writing"), _over(blank_image(ground.width(), ground.height(), 1), graph.writing()))
        in_motion = (replace(graph, crowd=crowd) if crowd else graph).states_and_agent(head)
        image = _over(ground, in_motion, picture.caption_under(area))
        with QPainter(image) as painter:
            painter.drawImage(0, 0, self._kept((still, "writing")))
        return image

    def _ground(self, key: Hashable, picture: Picture, *parts: Iterable[Shape]) -> QImage:
        """The parts are generators, and so cost nothing if it has been drawn before."""
        if key not in self._images:
            canvas = blank_image(picture.size.width(), picture.size.height(), 1)
            canvas.fill(pens.colour(picture.scene.theme.canvas))
            self._keep(key, _over(canvas, *parts))
        return self._kept(key)

    def _keep(self, key: Hashable, image: QImage) -> None:
        self._images[key] = image
        if len(self._images) > _MOST_IMAGES:
            self._images.popitem(last=False)

    def _kept(self, key: Hashable) -> QImage:
        self._images.move_to_end(key)
        return self._images[key]


def _over(ground: QImage, *parts: Iterable[Shape]) -> QImage:
    image = ground.copy()
    with QPainter(image) as painter:
        for shapes in parts:
            draw(painter, shapes)
    return image


def _title(picture: Picture) -> Iterable[Shape]:
    if picture.scene.title:
        yield grid.title_over(picture.scene, picture.area, _MEDIUM)
