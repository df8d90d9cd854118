"""Edits a caption where it stands. It lies over the slide, so the world does not move under the pointer."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QTextCursor
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QPlainTextEdit, QToolButton, QWidget

from ...model.lesson import edits
from ...model.lesson.captions import filled
from ...model.lesson.edits import Changed
from ...model.lesson.lesson import Lesson, Place
from ...model.lesson.offers import offers_for
from ...model.lesson.slide import MOST_LETTERS
from ..lab import Lab
from ..widgets.basics import STRETCH, Line, column, describe, leave_field, menu_text, row, set_role
from .caption_text import ANSWER_SHARE, centred
from .live_figures import LiveFigures
from .slides import Slides

_HOW_TO_LEAVE = "Enter or Esc finishes. Shift+Enter starts a new line."
_MOST_LINES = 6  # of a field, which then scrolls


class _Field(QPlainTextEdit):
    """What is typed counts at once, and a spell of typing is one undo step."""

    entered = Signal()
    refused = Signal(str)

    def __init__(self, lab: Lab, slides: Slides, name: str, change: Callable[[Lesson, Place, str], Changed]) -> None:
        super().__init__(tabChangesFocus=True, undoRedoEnabled=False)
        self._history, self._slides, self._change = lab.document.history, slides, change
        self._known, self._gesture, self.prompt = "", object(), ""
        self.setProperty("bare", True)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.document().setDefaultTextOption(centred())
        self.textChanged.connect(self._store)

    def load(self, text: str) -> None:
        if text != self._known:
            self._put(text)

    def fit(self) -> None:
        layout, block, lines = self.document().documentLayout(), self.document().firstBlock(), 0
        while block.isValid() and lines <= _MOST_LINES:
            layout.blockBoundingRect(block)  # which lays it out
            lines, block = lines + block.lineCount(), block.next()
        bar = Qt.ScrollBarPolicy.ScrollBarAsNeeded if lines > _MOST_LINES else Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self.setVerticalScrollBarPolicy(bar)
        self.setFixedHeight(min(max(lines, 1), _MOST_LINES) * (self.fontMetrics().lineSpacing() + 1) + 5)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.matches(QKeySequence.StandardKey.Undo):
            self._history.undo()
        elif event.matches(QKeySequence.StandardKey.Redo):
            self._history.redo()
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif is_enter or event.key() == Qt.Key.Key_Escape:
            leave_field(self)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt's own placeholder cannot be centred."""
        if not self._known:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QApplication.palette().placeholderText().color())
                painter.setOpacity(0.6)
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignHCenter, self.prompt)
        super().paintEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._gesture = object()
        super().focusInEvent(event)
        self.entered.emit()

    def _put(self, text: str) -> None:
        self.blockSignals(True)
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.blockSignals(False)
        self._known = text

    @Slot()
    def _store(self) -> None:
        text, cursor = self.toPlainText(), self.textCursor()
        if len(text) > MOST_LETTERS:  # all of it is refused, so that no end is cut off unseen
            before_it = max(cursor.position() - (len(text) - len(self._known)), 0)
            self._put(self._known)
            cursor.setPosition(min(before_it, self.document().characterCount() - 1))
            self.setTextCursor(cursor)
            self.refused.emit(f"Not added: that would make {len(text):,} letters, and the limit is {MOST_LETTERS}.")
        elif text != self._known:
            self._known = text
            self._slides.change("edit caption", lambda lesson, place: self._change(lesson, place, text), self._gesture)


class CaptionEditor(QFrame):
    def __init__(self, lab: Lab, slides: Slides, figures: LiveFigures) -> None:
        super().__init__(lab.window)
        self._lab, self._figures = lab, figures
        self._place: Place | None = None  # what is being edited
        self._warned_of: str | None = None  # a warning stays while the text is still this
        self.caption = _Field(lab, slides, "Caption text", edits.with_caption)
        self.answer = _Field(lab, slides, "Line of this step", edits.with_step_caption)
        self.caption.prompt = "Ask the class something"
        self.answer.prompt = "A line for this step, such as the answer"
        self._typing_in, self.note, self.menu = self.caption, Line("muted"), QMenu(self)
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText("Figure…")
        button.setProperty("role", "plain")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setMenu(self.menu)
        describe(button, "Figure", "Quote a live figure, which follows the world")
        self.setObjectName("card")
        self.setLayout(
            column(self.caption, self.answer, STRETCH, row(button, self.note), spacing=2, margins=(8, 2, 8, 6))
        )
        for field in (self.caption, self.answer):
            field.entered.connect(partial(self._enter, field))
            field.refused.connect(self._warn)
        self.menu.aboutToShow.connect(self._offer_figures)
        figures.changed.connect(self._show_figures)
        lab.document.lesson_changed.connect(self._load)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        self.hide()

    def open_over(self, caption: QWidget, type_size: int, the_answer: bool) -> None:
        self._place = self._lab.document.place
        self._load()
        self.show()
        self.raise_()
        self.follow(caption, type_size)
        (self.answer if the_answer and self.answer.isVisible() else self.caption).setFocus()

    def follow(self, caption: QWidget, type_size: int) -> None:
        """Cover the caption, and as much more as the fields need."""
        if self._place is None:
            return
        accent = self._lab.styling.theme.accent
        self.caption.setStyleSheet(f"QPlainTextEdit {{ font-size: {type_size}px; font-weight: 600 }}")
        self.answer.setStyleSheet(
            f"QPlainTextEdit {{ font-size: {round(type_size * ANSWER_SHARE)}px; color: {accent} }}"
        )
        area = caption.rect().translated(caption.mapTo(self.window(), caption.rect().topLeft())).adjusted(10, 2, -10, 0)
        self.setGeometry(area.x(), area.y(), area.width(), self.height())
        for field in (self.caption, self.answer):
            field.fit()
        self.resize(area.width(), max(area.height(), self.sizeHint().height()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            leave_field(self)
        else:
            super().keyPressEvent(event)

    @Slot()
    def _load(self) -> None:
        if self._place is None:
            return
        document = self._lab.document
        lesson, place = document.lesson, document.place
        if lesson is None or place != self._place or document.is_presented:
            self._close()
            return
        stop = lesson.stop_at(place)
        is_at_a_step = stop.steps_done > 0 and not stop.is_on_the_way
        self.caption.load(stop.caption)
        self.answer.load(lesson.slides[place.slide].own_steps[stop.steps_done - 1].caption if is_at_a_step else "")
        self.answer.setVisible(is_at_a_step)

    @Slot(QWidget, QWidget)
    def _follow_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        if self._place is not None and now and now.window() is self.window() and not self.isAncestorOf(now):
            self._close()

    def _close(self) -> None:
        self._place, focused = None, QApplication.focusWidget()
        if focused and self.isAncestorOf(focused):
            leave_field(self)
        self.hide()

    def _enter(self, field: _Field) -> None:
        self._typing_in, self._warned_of = field, None
        self._show_figures()

    @Slot(str)
    def _warn(self, sentence: str) -> None:
        self._warned_of = self._typing_in.toPlainText()
        set_role(self.note, "warning")
        self.note.say(sentence)

    @Slot()
    def _show_figures(self) -> None:
        """The text as the class will read it; and in the open menu, any figure that has just been worked out."""
        if self._place is None:
            return
        text, sources = self._typing_in.toPlainText(), self._figures.sources
        if text != self._warned_of:
            as_read, self._warned_of = filled(text, sources), None
            set_role(self.note, "muted")
            self.note.say(_HOW_TO_LEAVE if as_read == text else as_read)
        if self.menu.isVisible():
            self._write_values()

    @Slot()
    def _offer_figures(self) -> None:
        offers, noun = offers_for(self._figures.sources), self._lab.document.world.place_noun
        for submenu in self.menu.findChildren(QMenu):
            submenu.setParent(None)
        self.menu.clear()
        if not offers.pinned:
            self.menu.addAction(f"Pin a {noun} for its own figures").setEnabled(False)
        for group in (offers.pinned, offers.world, offers.tab):
            self._offer(self.menu, group)
            self.menu.addSeparator()
        self._offer(self.menu.addMenu("Parameter"), offers.parameters)
        self._write_values()

    def _offer(self, menu: QMenu, figures: dict[str, str]) -> None:
        for title, figure in figures.items():
            action = menu.addAction(menu_text(title[:60]), partial(self._insert, f"{{{figure}}}"))
            action.setData(f"{{{figure}}}")

    def _write_values(self) -> None:
        sources = self._figures.sources
        for menu in (self.menu, *self.menu.findChildren(QMenu)):
            for action in menu.actions():
                if figure := action.data():
                    title = action.text().partition("\t")[0]
                    action.setText(f"{title}\t{menu_text(filled(figure, sources)[:40])}")

    def _insert(self, figure: str) -> None:
        self._typing_in.setFocus(Qt.FocusReason.PopupFocusReason)
        self._typing_in.insertPlainText(figure)
