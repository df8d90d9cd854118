"""Answering on a table's graph or plot: a click on a state goes to its blank, and one on an action's dot chooses it."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent, QMouseEvent

from ...model.picture.plane import Point
from ...model.questions.forms import ArrowsInPlaces
from ...model.view.posing import Posed
from ...model.world.policies import StateKey
from ..canvas.canvas import ARROW_KEYS
from ..canvas.graph_view import GraphView
from ..canvas.plot_view import PlotView
from ..widgets.typed_field import commit_typing
from .answering import Answering
from .blank_field import ENTER_KEYS

_REACH = 30  # pixels round an action's dot


class GraphAnswering(QObject):
    def __init__(self, answering: Answering, graph: GraphView, plot: PlotView) -> None:
        super().__init__(graph)
        self._answering, self._graph, self._plot = answering, graph, plot
        graph.installEventFilter(self)
        plot.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.MouseButtonPress, QEvent.Type.KeyPress) or not self._answering.posed:
            return False
        posed = self._answering.posed
        if isinstance(event, QMouseEvent):
            if commit_typing():
                click = self._click_plot if watched is self._plot else self._click
                click(Point(event.position().x(), event.position().y()), posed)
            return True
        if isinstance(event, QKeyEvent) and event.key() in (*ARROW_KEYS, *ENTER_KEYS) and posed.blanks:
            entries = self._answering.entries
            self._answering.go_to(next((blank for blank in posed.blanks if blank not in entries), posed.blanks[0]))
            return True
        return False

    def _click(self, point: Point, posed: Posed) -> None:
        graph = self._graph.graph
        part = (graph.part_at(point) or graph.layout.dot_at(point, _REACH)) if graph else None
        if part is None or posed.problem is None:
            return
        if part.action is None:
            self._answering.go_to(part.state)
        else:
            self._choose(part.state, part.action, posed)

    def _click_plot(self, point: Point, posed: Posed) -> None:
        layout = self._plot.plot
        if layout is None or (name := layout.name_at(point)) is None:
            return
        if (action := layout.action_at(point)) is not None:
            self._choose(name, layout.plotted.actions.names[action], posed)
        self._answering.go_to(name)

    def _choose(self, name: StateKey, action: str, posed: Posed) -> None:
        if isinstance(posed.form, ArrowsInPlaces) and name in posed.blanks:
            self._answering.enter({name: None if self._answering.entries.get(name) == action else action})
