"""What every part of the window is handed."""

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from ..model.files.opening import Opened
from .document import Document
from .live_solver import LiveSolver
from .stage import Stage
from .styling import Styling
from .view_state import ViewState


class Lab(QObject):
    def __init__(self, window: QWidget, opened: Opened) -> None:
        super().__init__(window)
        self.window = window
        self.settings = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gridworld-lab", "settings", self
        )
        self.styling = Styling(window, self.remembered("appearance"))
        self.document = Document(self, opened)
        self.solver = LiveSolver(self, self.document)
        self.view = ViewState(self, self.document, self.solver)
        self.stage = Stage(self, self.document, self.solver, self.styling, self.view)

    def remembered(self, key: str) -> str:
        """A setting as text; empty if it is missing or damaged."""
        value = self.settings.value(key)
        return value if isinstance(value, str) else ""

    def notify(self, sentence: str) -> None:
        self.document.noticed.emit(sentence)

    def set_appearance(self, appearance: str) -> None:
        self.settings.setValue("appearance", appearance)
        self.styling.set_appearance(appearance)
