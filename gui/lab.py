"""What every part of the window is handed."""

import json
from contextlib import suppress
from dataclasses import asdict

from PySide6.QtCore import QObject, QSettings
from PySide6.QtWidgets import QWidget

from ..model.basics.errors import InputError
from ..model.basics.notation import PLAIN, Notation
from ..model.files.opening import Opened
from ..model.lesson.opening import OpenedLesson
from ..model.view.saving import view_from_dict
from .assignment.answering import Answering
from .document import Document
from .layers.choosing import LayerChoice
from .live_solver import LiveSolver
from .pointer import Pointer
from .stage import Stage
from .styling import Styling
from .view_state import ViewState
from .watching.followed import Followed
from .watching.watcher import Watcher


class Lab(QObject):
    def __init__(self, window: QWidget, opened: Opened | OpenedLesson) -> None:
        super().__init__(window)
        self.window = window
        self.settings = QSettings(
            QSettings.Format.IniFormat, QSettings.Scope.UserScope, "gridworld-lab", "settings", self
        )
        self.styling = Styling(window, self.remembered("appearance"))
        self.document = Document(self, opened)
        self.solver = LiveSolver(self, self.document)
        self.view = ViewState(self, self.document, self.solver)
        self.view.change(notation=self.own_notation)
        self.watcher = Watcher(self, self.document, self.solver)
        self.followed = Followed(self, self.document, self.solver, self.watcher)
        self.answering = Answering(self, self.document, self.view, self.styling)
        self.stage = Stage(self, self.document, self.solver, self.styling, self.view, self.answering)
        self.stage.lay_over(self.watcher)
        self.layers = LayerChoice(self, self.document, self.view, self.stage)
        self.pointer = Pointer(self, self.document, self.view, self.stage)

    def remembered(self, key: str) -> str:
        """A setting as text; empty if it is missing or damaged."""
        value = self.settings.value(key)
        return value if isinstance(value, str) else ""

    def notify(self, sentence: str) -> None:
        self.document.noticed.emit(sentence)

    def set_appearance(self, appearance: str) -> None:
        self.settings.setValue("appearance", appearance)
        self.styling.set_appearance(appearance)

    def set_notation(self, notation: Notation) -> None:
        """The user's own choice, which the next run starts with. That of a saved view is only shown."""
        self.settings.setValue("notation", json.dumps(asdict(notation)))
        self.view.change(notation=notation)

    @property
    def own_notation(self) -> Notation:
        with suppress(json.JSONDecodeError, InputError):
            return view_from_dict({"notation": json.loads(self.remembered("notation"))}).notation
        return PLAIN
