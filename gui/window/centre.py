"""The middle of the window: the grid, graph or plot, with design A beside it in a comparison, or a large diagram."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from ...model.picture.state_plot.numbering import DrawnAs, is_plotted, numbered_states
from ..canvas.canvas import Canvas
from ..canvas.graph_view import GraphView
from ..canvas.pinned_view import PinnedView
from ..canvas.plot_view import PlotView
from ..canvas.toolbox import Toolbox
from ..inspector.diagram_page import DiagramPage
from ..lab import Lab
from ..layers.bar import LayerBar
from ..layers.table_panes import TablePanes
from ..widgets.basics import STRETCH, Button, column, holding, label, row
from .banner import Banner


class Centre(QWidget):
    def __init__(self, lab: Lab, toolbox: Toolbox) -> None:
        super().__init__()
        self._lab = lab
        self.banner, self.canvas, self.graph, self.pinned = (
            Banner(lab),
            Canvas(lab, toolbox),
            GraphView(lab, toolbox),
            PinnedView(lab),
        )
        self.plot = PlotView(lab)
        self._to_plot = self._switch_on(
            self.graph, "Show plot", "Plot the values and the policy against the state", "plot"
        )
        self._switch_on(self.plot, "Show graph", "Draw the states and their transitions", "graph")
        captions = [label(text, "strong") for text in ("A, pinned", "B, being edited")]
        for caption in captions:
            caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._captions = holding(row(*captions))
        self._captions.setObjectName("banner")
        self._captions.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.layer_bar = LayerBar(lab, self.canvas.is_painting)
        self.canvas.released.connect(self.layer_bar.refresh)
        self.tables = TablePanes(lab, holding(row(self.graph, self.plot, spacing=0)))
        views = row(self.pinned, self.canvas, self.tables, spacing=0)
        for index in range(views.count()):
            views.setStretch(index, 1)
        self.large_diagram = DiagramPage(lab, large=True)
        self._halves = row(column(self._captions, views, spacing=0), self.large_diagram, spacing=0)
        self._across = row(self._halves, spacing=0)
        self._across.setStretch(0, 1)
        self.setLayout(column(self.banner, self.layer_bar, self._across, spacing=0))
        self._show_diagram()
        lab.view.changed.connect(self._show_diagram)
        lab.document.replaced.connect(self._show_diagram)
        self._show_design_a()
        lab.stage.changed.connect(self._show_design_a)
        for signal in (lab.document.replaced, lab.document.changed, lab.view.changed):
            signal.connect(self._choose_view)
        lab.stage.wanted.connect(self.setFocus)

    def share_with(self, panel: QWidget) -> None:
        """While it is visible, it has the right half."""
        self._across.addWidget(panel, 1)

    def set_type_size(self, pixels: float) -> None:
        self.canvas.type_size = self.graph.type_size = self.plot.type_size = self.pinned.type_size = pixels
        self.tables.type_size = pixels
        self.tables.arrange()
        self.update()

    def _switch_on(self, view: QWidget, name: str, tip: str, drawn_as: DrawnAs) -> Button:
        """In the corner of one picture of a table, it leads to the other."""
        button = Button(name, tip, lambda: self._lab.view.change(drawn_as=drawn_as))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the View menu has it for the keyboard
        view.setLayout(column(STRETCH, row(STRETCH, button, 4), spacing=0))
        return button

    @Slot()
    def _show_diagram(self) -> None:
        """The world stays in sight, so that another state can be pointed at."""
        settings = self._lab.view.value.inspector
        self.large_diagram.setVisible(settings.large)
        if self._lab.document.grid:
            direction, shares = QBoxLayout.Direction.LeftToRight, (2, 6 if settings.two_levels else 3)
        else:  # a graph's labels need the whole width
            direction, shares = QBoxLayout.Direction.TopToBottom, (1, 1)
        self._halves.setDirection(direction)
        for index, share in enumerate(shares):
            self._halves.setStretch(index, share)

    @Slot()
    def _show_design_a(self) -> None:
        scene = self._lab.stage.display.beside
        self.pinned.show_scene(scene)
        for widget in (self.pinned, self._captions):
            widget.setVisible(scene is not None)

    @Slot()
    def _choose_view(self) -> None:
        document = self._lab.document
        table = self.plot if is_plotted(document.world, self._lab.view.value.drawn_as) else self.graph
        shown = self.canvas if document.grid else table
        self._to_plot.setVisible(shown is self.graph and numbered_states(document.world) is not None)
        if shown is self.focusProxy():
            return
        others = [view for view in (self.canvas, self.graph, self.plot) if view is not shown]
        had_focus = any(view.hasFocus() for view in others)
        self.tables.setVisible(shown is not self.canvas)
        shown.show()
        self.setFocusProxy(shown)
        if had_focus:
            shown.setFocus()
        for view in others:
            view.hide()
