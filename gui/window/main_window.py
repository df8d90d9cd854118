"""The window: its parts, with their menus, its title, and what is dropped on it."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from ...model.files.opening import Opened
from ...model.lesson.opening import OpenedLesson
from ...model.view.view import View
from ..assignment.grade_dialog import grade_a_class
from ..lesson.panel import BUTTONS
from ..worker import Worker
from .layout import WindowLayout
from .lesson_menu import ON_RIGHT_CLICK
from .menus import SHOWN_BY_A_PRESENTER, menus
from .presentation import Presentation
from .restricting import Restrictions
from .toolbar import fill_toolbar

_ARRAYS = (".npy", ".npz")  # these hold no world, and so are a student's numbers


def _is_dropped_on(part: QWidget, event: QDropEvent) -> bool:
    return part.isVisible() and part.rect().contains(part.mapFrom(part.window(), event.position().toPoint()))


class MainWindow(WindowLayout):
    def __init__(self, opened: Opened | OpenedLesson, modified: bool = False) -> None:
        super().__init__(opened)
        self.presentation = Presentation(self)
        for menu in menus(self, self.presentation):
            self.commands.build(self.menuBar(), menu)
        fill_toolbar(self)
        self.presentation.bar.offer(self.commands[name] for name in SHOWN_BY_A_PRESENTER)
        self.lesson_panel.offer(*([self.commands[name] for name in names] for names in (BUTTONS, ON_RIGHT_CLICK)))
        Restrictions(self)
        self.setAcceptDrops(True)
        self._wire()
        self.lab.document.replace(opened, modified)
        self.centre.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exporting.may_stop() and self.filing.may_discard():
            self.lab.document.history.blockSignals(True)  # it signals as it is destroyed
            self.recovery.close()
            self.lab.watcher.stop()
            for worker in self.findChildren(Worker):
                worker.close()
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc puts the brush down, whichever control has the keyboard."""
        if event.key() == Qt.Key.Key_Escape:
            self.toolbox.put_down()
            self.centre.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        check = self.tabs.check
        if files and _is_dropped_on(check, event):
            check.mark_files(files)
        elif files and files[0].suffix.lower() == ".zip":
            # Later, or the program that it was dragged from would wait until the dialog closes.
            QTimer.singleShot(0, self, lambda: grade_a_class(self.lab, files))
        elif files and (files[0].suffix.lower() in _ARRAYS or _is_dropped_on(self.watch_bar, event)):
            self.lab.watcher.start(files[0])
        else:
            self.filing.open_data(event.mimeData())

    def _wire(self) -> None:
        lab, document = self.lab, self.lab.document
        for signal in (document.changed, document.standing_changed):
            signal.connect(self._show_title)
        for signal in (lab.stage.changed, self.toolbox.changed, self.exporting.worker.busy_changed):
            signal.connect(self.commands.refresh)
        document.history.indexChanged.connect(self.commands.refresh)
        document.history.indexChanged.connect(self._name_undo)
        document.lesson_changed.connect(self.commands.refresh)
        document.replaced.connect(self.centre.setFocus)
        lab.view.changed.connect(self._follow_view)

    @Slot(object)
    def _follow_view(self, before: View) -> None:
        now = self.lab.view.value
        if (before.selection, before.panels) != (now.selection, now.panels):
            self.commands.refresh()

    @Slot()
    def _show_title(self) -> None:
        document = self.lab.document
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] — Gridworld Lab")
        if document.modified != self.isWindowModified():  # each call is a message to the window system
            self.setWindowModified(document.modified)

    @Slot()
    def _name_undo(self) -> None:
        history = self.lab.document.history
        self.commands["Undo"].setText(f"&Undo {history.undoText()}".strip())
        self.commands["Redo"].setText(f"&Redo {history.redoText()}".strip())
