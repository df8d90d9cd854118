"""The parts of the window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMainWindow, QToolBar, QWidget

from ...model.files.opening import Opened
from ...model.lesson.opening import OpenedLesson
from ..actions.editing import Editing
from ..actions.exporting import Exporting
from ..actions.filing import Filing
from ..actions.registry import Actions
from ..assignment.graph_answering import GraphAnswering
from ..assignment.grid_answering import GridAnswering
from ..assignment.question_panel import QuestionPanel
from ..assignment.rules_panel import RulesPanel
from ..assignment.summary import Summary
from ..canvas.toolbox import Toolbox
from ..editors.notes import Notes
from ..editors.palette import Palette
from ..editors.parameters import Parameters
from ..editors.policy_bar import PolicyBar
from ..editors.transitions import Transitions
from ..inspector.inspector import Inspector
from ..lab import Lab
from ..lesson.caption import Caption
from ..lesson.clicker import Clicker
from ..lesson.panel import LessonPanel
from ..lesson.slide_bar import SlideBar
from ..lesson.slides import Slides
from ..recovery import Recovery
from ..tabs.tab_bar import TabBar
from ..watching.bar import WatchBar
from ..watching.relay import Relay
from ..widgets.basics import column, holding
from .centre import Centre
from .panels import Panels, Sides
from .status import Status


class WindowLayout(QMainWindow):
    def __init__(self, opened: Opened | OpenedLesson) -> None:
        super().__init__()
        lab = self.lab = Lab(self, opened)
        self.toolbox = Toolbox(lab)
        self.paints, self.notes = Palette(lab, self.toolbox), Notes(lab)
        self.centre, self.transitions = Centre(lab, self.toolbox), Transitions(lab)
        self.banner, self.canvas = self.centre.banner, self.centre.canvas
        self.tabs = TabBar(lab)
        self.parameters, self.inspector = Parameters(lab), Inspector(lab)
        self.policy_bar, self.status = PolicyBar(lab, self.toolbox), Status(lab, self.tabs.titles, self.tabs.panels)
        self.clicker, self.slides = Clicker(lab, self.tabs), Slides(lab)
        self.lesson_panel = LessonPanel(lab, self.clicker, self.slides)
        self.slide_bar, self.caption = SlideBar(lab, self.clicker, self.slides), Caption(lab, self.slides)
        self.filing, self.recovery = Filing(lab, self.slides.add_world), Recovery(lab)
        self.editing = Editing(lab, self.toolbox, self.filing)
        self.exporting = Exporting(lab)
        self.commands, self.tools = Actions(lab), QToolBar("Toolbar", movable=False)
        self.question, self.rules, self.summary = QuestionPanel(lab), RulesPanel(lab), Summary(lab)
        self.grid_answering = GridAnswering(lab, self.canvas, self.toolbox)
        self.grid_answering.room_changed.connect(self.question.set_cells_have_room)
        GraphAnswering(lab.answering, self.centre.graph, self.centre.plot)
        left = (self.lesson_panel, self.paints, self.transitions, self.notes)
        sides = Sides(*left, self.parameters, self.inspector, self.rules, self.question)
        self.centre.share_with(self.tabs.beside_the_world)
        self.watch_bar = WatchBar(lab, Relay(lab, self.tabs.rollout.player, self.tabs.crowd.player))
        slide = column(self.slide_bar, self.caption, self.watch_bar, self.centre, spacing=0)
        slide.setStretchFactor(self.centre, 1)
        self.panels = Panels(lab, holding(slide), self.tabs, sides)
        self._lay_out()

    def go_to(self, field: QWidget) -> None:
        """Give it the keyboard, even if its panel was folded away."""
        self.panels.fold(False)
        field.setFocus(Qt.FocusReason.TabFocusReason)

    def show_cell_settings(self) -> None:
        self.panels.fold(False)
        self.toolbox.use(self.toolbox.select)
        self.inspector.show_settings()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.panels.size_parts()

    def _lay_out(self) -> None:
        self.setCentralWidget(self.panels)
        self.addToolBar(self.tools)
        self.status.addPermanentWidget(self.summary)
        self.summary.hide()
        self.status.addPermanentWidget(self.exporting.job)
        self.exporting.job.hide()
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setFocusProxy(self.centre)
        wanted, room = QSize(1366, 768) * max(self.fontInfo().pixelSize() / 12, 1), self.screen().availableSize()
        self.resize(wanted.boundedTo(room - QSize(0, 40)))  # a title bar comes on top
