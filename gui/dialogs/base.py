"""The frame that the modal dialogs share."""

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout

from ..lab import Lab
from ..widgets.basics import column
from ..widgets.typed_field import commit_typing
from ..worker import Worker


class Dialog(QDialog):
    def __init__(self, lab: Lab, title: str, verb: str) -> None:
        super().__init__(lab.window)
        self.lab = lab
        self.setWindowTitle(title)
        self._buttons = QDialogButtonBox()
        self.ok = self._buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self._buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)

    def lay_out(self, content: QLayout) -> None:
        self.setLayout(column(content, self._buttons, spacing=12, margins=(16, 16, 16, 14)))
        self.ok.setDefault(True)

    def accept(self) -> None:
        if commit_typing():
            super().accept()

    def run(self) -> bool:
        """Show it once. Its widgets can be read until the event loop next runs."""
        accepted = self.exec()
        for worker in self.findChildren(Worker):
            worker.close()
        self.deleteLater()
        return bool(accepted)
