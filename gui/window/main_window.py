"""The window: layout and wiring only."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QSplitter, QWidget

from ...model.files.opening import Opened
from ..actions.editing import Editing
from ..actions.exporting import Exporting
from ..actions.filing import Filing
from ..actions.registry import Actions
from ..canvas.toolbox import Toolbox
from ..editors.notes import Notes
from ..editors.palette import Palette
from ..editors.parameters import Parameters
from ..editors.policy_bar import PolicyBar
from ..editors.transitions import Transitions
from ..inspector.inspector import Inspector
from ..jobs import Lane
from ..lab import Lab
from ..recovery import Recovery
from ..tabs.tab_bar import Activities
from ..widgets.basics import column, holding
from ..widgets.fitted import Fitted
from .centre import Centre
from .menus import menus, toolbar
from .presentation import Presentation
from .status import Status


def _split(orientation: Qt.Orientation, stretching: int, *widgets: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, handleWidth=1)
    for index, widget in enumerate(widgets):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, index == stretching)
    splitter.setCollapsible(stretching, False)
    return splitter


class MainWindow(QMainWindow):
    def __init__(self, opened: Opened, modified: bool = False) -> None:
        super().__init__()
        lab = self.lab = Lab(self, opened)
        self.toolbox = Toolbox(lab)
        self.paints, self.notes = Palette(lab, self.toolbox), Notes(lab)
        self.centre, self.transitions = Centre(lab, self.toolbox), Transitions(lab)
        self.banner, self.canvas = self.centre.banner, self.centre.canvas
        self.activities = Activities(lab)
        self.parameters, self.inspector = Parameters(lab), Inspector(lab)
        self.policy_bar, self.status = PolicyBar(lab, self.toolbox), Status(lab)
        self.filing, self.recovery = Filing(lab), Recovery(lab)
        self.editing = Editing(lab, self.toolbox, self.filing)
        self.exporting = Exporting(lab, self.activities.rollout.player)
        self.commands, self.presentation = Actions(lab), Presentation(self)
        self._lay_out()
        self._wire()
        lab.document.replace(opened, modified)
        self.centre.setFocus()

    def show_cell_settings(self) -> None:
        self.toolbox.use(self.toolbox.select)
        self.inspector.show_settings()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.may_stop() and self.filing.may_discard():
            self.lab.document.history.blockSignals(True)  # it signals as it is destroyed
            self.recovery.close()
            for lane in self.findChildren(Lane):
                lane.close()
        else:
            event.ignore()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        over_check = self.activities.check.isVisible() and self.activities.check.rect().contains(
            self.activities.check.mapFrom(self, event.position().toPoint())
        )
        self.activities.check.mark_files(files) if files and over_check else self.filing.open_data(event.mimeData())

    def _lay_out(self) -> None:
        across, down, unit = Qt.Orientation.Horizontal, Qt.Orientation.Vertical, self.fontInfo().pixelSize()
        self._paints_area = Fitted(self.paints)
        left = column(self._paints_area, self.transitions, self.notes, spacing=0)
        left.setStretchFactor(self.transitions, 3)
        left.setStretchFactor(self.notes, 1)
        self.left = holding(left)
        self.parameters_area = Fitted(self.parameters)
        self.parameters_area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.right = _split(down, 1, self.parameters_area, self.inspector)
        self.parameters_area.wanted.connect(lambda height: self.right.setSizes([height, self.right.height() - height]))
        self.middle = _split(down, 0, self.centre, self.activities)
        self.middle.setSizes([500, self.activities.current.height_wanted])
        self.columns = _split(across, 1, self.left, self.middle, self.right)
        self.setCentralWidget(self.columns)
        for menu in menus(self):
            self.commands.build(self.menuBar(), menu)
        self.tools = toolbar(self)
        self.addToolBar(self.tools)
        self.status.addPermanentWidget(self.exporting.job)
        self.exporting.job.hide()
        self.setStatusBar(self.status)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.centre)
        wanted, room = QSize(1366, 768) * max(unit / 12, 1), self.screen().availableSize()
        self.resize(wanted.boundedTo(room - QSize(0, 40)))  # a title bar comes on top

    def _wire(self) -> None:
        lab, player = self.lab, self.activities.rollout.player
        document = lab.document
        for signal in (document.changed, document.standing_changed):
            signal.connect(self._show_title)
        states = (lab.stage.changed, lab.stage.focused, self.toolbox.changed, document.history.indexChanged)
        for signal in (*states, player.loaded, self.exporting.lane.busy_changed):
            signal.connect(self.commands.refresh)
        document.history.indexChanged.connect(self._name_undo)
        document.replaced.connect(self._suit_world)
        document.replaced.connect(self.centre.setFocus)
        self.activities.compare.pinned_changed.connect(self.centre.show_pinned)
        self.activities.height_wanted.connect(self.make_room)
        self.middle.splitterMoved.connect(
            lambda: self.activities.height_wanted.disconnect(self.make_room), Qt.ConnectionType.SingleShotConnection
        )

    @Slot()
    def _show_title(self) -> None:
        document = self.lab.document
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] — Gridworld Lab")
        self.setWindowModified(document.modified)

    @Slot()
    def _name_undo(self) -> None:
        history = self.lab.document.history
        self.commands["Undo"].setText(f"&Undo {history.undoText()}".strip())
        self.commands["Redo"].setText(f"&Redo {history.redoText()}".strip())

    @Slot()
    def _suit_world(self) -> None:
        """A table world has its transitions where a grid has its paints."""
        on_grid, unit = self.lab.document.grid is not None, self.fontInfo().pixelSize()
        if on_grid != self.transitions.isHidden() or not self.isVisible():
            self._paints_area.setVisible(on_grid)
            self.transitions.setVisible(not on_grid)
            self.left.updateGeometry()
            left, right = (15 if on_grid else 28) * unit, self.columns.sizes()[2] if self.isVisible() else 25 * unit
            self.columns.setSizes([left, self.width() - left - right, right])

    @Slot(int)
    def make_room(self, height: int) -> None:
        """Give each tab the height that it asks for, until the user drags the divider."""
        if self.presentation.active and self.activities.current is self.activities.rollout:
            height = 115  # it shows no table then
        height = min(round(height * self.activities.fontInfo().pixelSize() / 12), self.middle.height() // 2)
        self.middle.setSizes([self.middle.height() - height, height])
