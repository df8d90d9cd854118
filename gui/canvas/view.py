"""The grid on screen: a cached picture of the scene, what moves on top of it, and zooming and panning."""

import sys
from collections.abc import Iterator

from PySide6.QtCore import QEvent, QMarginsF, QPointF, QRectF, Qt, Signal, Slot
from PySide6.QtGui import QImage, QNativeGestureEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QGestureEvent, QPinchGesture, QSizePolicy, QWidget

from ...model.picture import grid
from ...model.picture.agent import agent_at
from ...model.picture.crowd.on_grid import crowd_on_grid
from ...model.picture.medium import TYPE_SIZE, Medium
from ...model.picture.plane import Point, Rect
from ...model.picture.scene import Playhead, Scene
from ...model.picture.shapes import Pen, Rectangle, Shape
from ...model.picture.sheet import Sheet
from ...model.picture.side_by_side import agents_pane, around, current_pane_mark, pane_scenes, rooms_in, shared
from ...model.picture.stride import centre_of_attention
from ...model.view.view import View
from ...model.world import Position
from ..lab import Lab
from .backdrop import Backdrop
from .backend import blank_image, draw
from .board import LARGEST_CELL, Board, plain
from .following import Follower, Shot
from .pens import FONT
from .surface import Surface

# The sides of cells, in units of the type size: those that the view closes in on to follow the agent, and to what.
_TOO_SMALL, _READABLE = 1.7, 4.5


class GridView(QWidget):
    zoomed = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.lab = lab
        self.type_size = TYPE_SIZE
        self._placed: Board | None = None  # `None` while the grid is fitted to the view
        self._picture: tuple[tuple[object, ...], QImage] | None = None
        self._labelled: tuple[tuple[object, ...], QImage] = ((), QImage())
        self._backdrop = Backdrop()
        self.follower = Follower(self)
        self._is_running = False  # an episode has begun
        self._may_follow = True  # until the user moves the view during it
        self._may_close_in = True  # until they choose the size of the cells
        self.follower.moved.connect(self.update)
        self.follower.moved.connect(self.zoomed)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(200, 140)
        if sys.platform != "darwin":  # a Mac has no touch screen, and its trackpad sends native gestures
            self.grabGesture(Qt.GestureType.PinchGesture)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        lab.stage.changed.connect(self.update)
        lab.document.replaced.connect(self.fit)
        lab.view.changed.connect(self._fit_new_panes)

    @property
    def scene(self) -> Scene:
        return self.lab.stage.scene

    @property
    def area(self) -> QRectF:
        """Where cells can be. With layers side by side, this and `board` are those of the first pane."""
        first = pane_scenes(self.scene)[0]
        return QRectF(*self._rooms[0].within(grid.margins(first, self.type_size, legend=not first.is_a_pane)))

    @property
    def offsets(self) -> list[QPointF]:
        """How far each pane is from the first. All are zoomed and panned together."""
        rooms = self._rooms
        return [QPointF(room.left - rooms[0].left, room.top - rooms[0].top) for room in rooms]

    def pane_at(self, point: QPointF) -> int:
        """The nearest."""
        at = Point(point.x(), point.y())
        gaps = [(room.nearest(at) - at).length for room in self._rooms]
        return gaps.index(min(gaps))

    @property
    def _rooms(self) -> list[Rect]:
        return rooms_in(self.scene, plain(QRectF(self.rect())), self.type_size)

    @property
    def board(self) -> Board:
        moved = self._moved()
        return moved.snapped(self.devicePixelRatioF()) if moved else self._fitted()

    @Slot()
    def fit(self) -> None:
        self._may_follow = not self._is_running
        self._place(None)

    @Slot(object)
    def _fit_new_panes(self, before: View) -> None:
        if len(before.layers) != len(self.lab.view.value.layers):
            self.fit()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        fitted = self._fitted()
        board = self._moved() or fitted
        cell = min(max(board.cell * factor, min(fitted.cell / 2, 12)), LARGEST_CELL)
        about = self.area.center() if about is None else about - self.offsets[self.pane_at(about)]
        self._move(board.zoomed(cell, about).panned(QPointF(), self.area))

    def pan(self, by: QPointF) -> None:
        self._may_follow = not self._is_running
        self._move(self.board.panned(by, self.area))

    def bring_into_sight(self, at: Position) -> None:
        cell, area = self.board.rect(at), self.area
        across = max(area.left() - cell.left(), 0) + min(area.right() - cell.right(), 0)
        down = max(area.top() - cell.top(), 0) + min(area.bottom() - cell.bottom(), 0)
        if self._moved() and (across or down):
            self.pan(QPointF(across, down))

    def follow(self, head: Playhead | None) -> None:
        """Keep the agent in sight during an episode. Before and after, the view is as the user had it."""
        was_running, self._is_running = self._is_running, bool(head and head.has_begun and self.scene.grid)
        if head is None or not self._is_running:
            if was_running:
                self._may_follow = self._may_close_in = True
                self.follower.hold(None)
            return
        board, ratio, cell = self.board, self.devicePixelRatioF(), self.board.cell
        is_too_small = self._fitted().cell < _TOO_SMALL * self.type_size
        if is_too_small and self._may_close_in and self._placed is None:
            cell = Board(board.shape, _READABLE * self.type_size).snapped(ratio).cell
        elif self.area.adjusted(-1, -1, 1, 1).contains(board.bounds):
            return
        if self._may_follow:
            self.follower.aim(Shot(centre_of_attention(head), cell, self.area, ratio), board)

    def stay(self) -> None:
        """Keep the view that following has led to, as if the user had chosen it."""
        if self.follower.board:
            self._place(self.follower.board)

    def paint_over(self, surface: Surface) -> None:
        """Draw what changes too often to be part of the cached picture."""

    def paintEvent(self, event: QPaintEvent) -> None:
        scene, board, ratio = self.scene, self.board, self.devicePixelRatioF()
        medium = Medium(FONT, self.type_size)
        key = (scene, board, ratio, self.size(), self.type_size)
        if self._picture is None or self._picture[0] != key:
            image = self._ground(medium).copy()
            with QPainter(image) as painter:
                self._paint_grid(painter, medium)
            self._picture = (key, image)
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture[1])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            area, reach, with_agent = self.area, self._reach(board), agents_pane(scene, self.lab.stage.playhead)
            for index, (pane, offset) in enumerate(zip(pane_scenes(scene), self.offsets, strict=True)):
                painter.setClipRect(reach.translated(offset))
                own = board.shifted(offset)
                if sheet := Sheet.of(pane, own.placement, plain(area.translated(offset)), medium):
                    self.paint_over(Surface(painter, sheet, own, index == with_agent))

    def _ground(self, medium: Medium) -> QImage:
        """The background, with the labels of rows and columns. An edit leaves them as they are."""
        scene, ratio, whole = self.scene, self.devicePixelRatioF(), plain(QRectF(self.rect()))
        labels = [] if scene.panes else list(grid.axis_labels(scene, self.board.placement, whole, medium))
        key = (labels, scene.theme.canvas, ratio, self.size())
        if self._picture is None or self._labelled[0] != key:
            image = blank_image(self.width(), self.height(), ratio)
            image.fill(scene.theme.canvas)
            with QPainter(image) as painter:
                draw(painter, labels)
            self._labelled = (key, image)
        return self._labelled[1]

    def _reach(self, board: Board) -> QRectF:
        """What moves may stand out over the edge of the grid, but not over the labels of one that is cut off."""
        area, bounds = self.area, board.bounds
        gaps = (
            bounds.left() - area.left(),
            bounds.top() - area.top(),
            area.right() - bounds.right(),
            area.bottom() - bounds.bottom(),
        )
        return area.marginsAdded(QMarginsF(*(12 if gap >= -1 else 0 for gap in gaps)))

    def _paint_grid(self, painter: QPainter, medium: Medium) -> None:
        scene, board, whole = self.scene, self.board, plain(QRectF(self.rect()))
        if scene.panes:
            draw(painter, self._panes(medium))
            return
        if self.follower.board:
            self._backdrop.paint(painter, scene, board, grid.room_for_cells(scene, whole, medium), medium)
        else:
            self._backdrop = Backdrop()  # which frees its image
            draw(painter, grid.cells_in(scene, board.placement, whole, medium))
        draw(painter, grid.surroundings(scene, board.placement, whole, medium))

    def _panes(self, medium: Medium) -> Iterator[Shape]:
        scene, board, area, filled = self.scene, self.board, self.area, []
        for index, (pane, room, offset) in enumerate(zip(pane_scenes(scene), self._rooms, self.offsets, strict=True)):
            placement = board.shifted(offset).placement
            filled.append(placement.bounds.overlap(plain(area.translated(offset))))
            yield from grid.framed(pane, placement, room, medium)
            if index == scene.pane_index:
                yield from current_pane_mark(grid.title_over_cells(pane, placement, room, medium), scene.theme, medium)
        yield from shared(scene, around(filled), plain(QRectF(self.rect())), medium)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(1.25 ** (event.angleDelta().y() / 120), event.position())
        elif not self.area.adjusted(-1, -1, 1, 1).contains(self.board.bounds):
            by = QPointF(event.pixelDelta()) if event.pixelDelta() else QPointF(event.angleDelta()) / 2
            sideways = event.modifiers() & Qt.KeyboardModifier.ShiftModifier and not by.x()
            self.pan(by.transposed() if sideways else by)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position())
            return True
        if isinstance(event, QGestureEvent):
            pinch = event.gesture(Qt.GestureType.PinchGesture)
            if isinstance(pinch, QPinchGesture):
                self._pinch(pinch)
                return True
        return super().event(event)

    def begin_pinch(self) -> None:
        """A second finger has come down."""

    def _pinch(self, pinch: QPinchGesture) -> None:
        """Two fingers zoom and pan at once, and letting go of a small grid fits it again."""
        if pinch.state() == Qt.GestureState.GestureStarted:
            self.begin_pinch()
        if pinch.changeFlags() & QPinchGesture.ChangeFlag.ScaleFactorChanged:
            self.zoom(pinch.scaleFactor(), self.mapFromGlobal(pinch.centerPoint()))
        if pinch.state() == Qt.GestureState.GestureUpdated:
            self.pan(pinch.centerPoint() - pinch.lastCenterPoint())
        if pinch.state() == Qt.GestureState.GestureFinished and self.board.cell <= self._fitted().cell:
            self.fit()

    def _fitted(self) -> Board:
        world = self.scene.grid
        shape = world.shape if world else (1, 1)
        return Board.fitted(shape, self.area, self.devicePixelRatioF(), self.type_size * 14)

    def _moved(self) -> Board | None:
        """Where following or the user has put the grid; `None` if it is fitted."""
        board, world = self.follower.board or self._placed, self.scene.grid
        return board if board and world and board.shape == world.shape else None

    def _move(self, board: Board) -> None:
        """At the user's wish. What they do to a view that follows the agent lasts as long as that episode."""
        if self.follower.board:
            self._may_close_in = False
            self.follower.hold(board)
        else:
            self._place(board)

    def _place(self, board: Board | None) -> None:
        self._placed = board
        self.follower.hold(None)


def paint_focus(surface: Surface, lab: Lab, hovered: Position | None) -> None:
    """The hovered cell, the selection, and the agent."""
    sheet, stage, theme = surface.sheet, lab.stage, surface.theme
    rounding = sheet.cell * 0.09
    head = stage.playhead if surface.has_the_agent else None
    head = head if head and head.problem.world.same_states(sheet.world) else None
    shapes: list[Shape] = list(grid.cells_round_agent(sheet, head)) if head else []
    if stage.crowd:
        shapes += crowd_on_grid(sheet, stage.crowd)
    if hovered:
        shapes.append(Rectangle(sheet.placement.rect(hovered), rounding, pen=Pen(theme.text, 1.5, 0.55)))
    if stage.selection:
        shapes.append(grid.selected(stage.selection, sheet.placement, theme))
    if head:
        shapes += agent_at(sheet, head)
    draw(surface.painter, shapes)
