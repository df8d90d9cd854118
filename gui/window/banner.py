"""The line above the canvas: what is on show, and what is odd about it."""

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtWidgets import QSizePolicy, QWidget

from ..lab import Lab
from ..widgets.basics import Button, Line, row, set_role

_READING_MS_A_LETTER = 70


class Banner(QWidget):
    """Its height never changes, so the cells stay under a pointer that is painting."""

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self.setObjectName("banner")
        self._lab, self._notice = lab, ""
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.line = Line()
        self.line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.line.setAccessibleName("Remark")
        self._turn, self._has_remarks = 0, True
        self.next = Button("", "Show the next remark", self._show_next, role="fold")
        self.next.setAccessibleName("Next remark")
        self.setLayout(row(self.line, self.next, margins=(10, 3, 6, 0)))
        self.line.setMinimumHeight(self.next.sizeHint().height())
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._forget)
        lab.document.noticed.connect(self._notify)
        lab.document.replaced.connect(self._forget)
        lab.document.arrived.connect(self._forget)
        lab.solver.worker.failed.connect(self._forget)  # why there are no values must not wait behind a notice
        lab.stage.changed.connect(self._show)

    def show_remarks(self, are_wanted: bool) -> None:
        """Without them, it still says what went wrong, and what figures are on show if not the exact ones."""
        self._has_remarks = are_wanted
        self._forget()

    @Slot(str)
    def _notify(self, sentence: str) -> None:
        self._notice = sentence
        self._timer.start(3000 + _READING_MS_A_LETTER * len(sentence))
        self._show()

    @Slot()
    def _forget(self) -> None:
        self._notice, self._turn = "", 0
        self._show()

    def _show_next(self) -> None:
        if not self._notice:
            self._turn += 1
        self._notice = ""
        self._show()

    @Slot()
    def _show(self) -> None:
        solver, display = self._lab.solver, self._lab.stage.display
        remarks = display.remarks if self._has_remarks or display.is_preview else []
        if solver.trouble:
            remarks = [solver.trouble]
        self._turn = self._turn if self._turn < len(remarks) else 0
        self.line.say(
            self._notice or "".join(remarks[self._turn : self._turn + 1]), "\n".join([self._notice, *remarks]).strip()
        )
        if self._notice:
            set_role(self.line, "notice")
        elif solver.trouble:
            set_role(self.line, "warning")
        else:
            set_role(self.line, "" if display.is_preview else "muted")
        self.next.setText(f"{self._turn + 1} of {len(remarks)}")
        self.next.setVisible(len(remarks) > 1 and not self._notice)
