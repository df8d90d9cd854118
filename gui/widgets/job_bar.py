"""The progress of a worker's work, with Cancel."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QProgressBar, QWidget

from ..worker import Worker
from .basics import Button, describe, row


class JobBar(QWidget):
    """It stays hidden for work that is over in a moment."""

    def __init__(self, worker: Worker, cancel: Callable[[], object] | None = None) -> None:
        super().__init__()
        self._worker = worker
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setFixedWidth(90)
        describe(self._bar, "Progress")
        self.cancel = Button("Cancel", "Stop this work", cancel or worker.cancel)
        self.setLayout(row(self._bar, self.cancel))
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._advance)
        worker.busy_changed.connect(self._follow)
        self.hide()

    @Slot(bool)
    def _follow(self, busy: bool) -> None:
        if busy:
            self._timer.start()
        else:
            self._timer.stop()
            self.hide()

    @Slot()
    def _advance(self) -> None:
        self._bar.setValue(round(1000 * self._worker.share))
        self.show()
