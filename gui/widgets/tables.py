"""Tables of text that is worked out row by row, as it comes into sight."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QTableView,
    QWidget,
)

from .basics import describe, plain_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headers: Sequence[str] = ()
        self.tips: Sequence[str] = ()
        self.faint_from = 0  # rows from here on are greyed
        self._count = 0
        self._row: Callable[[int], Sequence[str]] = lambda index: ()
        self._known: dict[int, Sequence[str]] = {}

    def fill(self, headers: Sequence[str], count: int, row: Callable[[int], Sequence[str]]) -> None:
        reshaped = (len(headers), count) != (len(self.headers), self._count)
        if reshaped:
            self.beginResetModel()
        self.headers, self._count, self._row, self._known, self.faint_from = headers, count, row, {}, count
        if reshaped:
            self.endResetModel()
        elif count:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headers) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(headers) - 1))

    def texts(self, index: int) -> Sequence[str]:
        if index not in self._known:
            self._known[index] = self._row(index)
        return self._known[index]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headers)

    def data(self, index: Index, role: int = 0) -> Any:
        if role in (_TEXT, _EDIT):
            return self.texts(index.row())[index.column()]
        if role == _ALIGNMENT:
            return Qt.AlignmentFlag.AlignCenter
        if role == _COLOUR and index.row() >= self.faint_from:
            return QApplication.palette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        return plain_tip(self.texts(index.row())[index.column()]) if role == _TIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        texts = self.headers if role == _TEXT else self.tips if role == _TIP else ()
        return texts[section] if orientation == Qt.Orientation.Horizontal and section < len(texts) else None


class EditableRows(Rows):
    """`typed` gets a row, a column and the new text, and fills the table again if it takes that."""

    def __init__(self, editable: Callable[[int, int], bool], typed: Callable[[int, int, str], None]) -> None:
        super().__init__()
        self._editable, self._typed = editable, typed

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self._editable(index.row(), index.column())
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        if value != self.data(index):
            self._typed(index.row(), index.column(), str(value))
        return True


_TEXT, _EDIT, _TIP, _ALIGNMENT, _COLOUR = (
    int(Qt.ItemDataRole[f"{name}Role"]) for name in ("Display", "Edit", "ToolTip", "TextAlignment", "Foreground")
)


class _Typing(QStyledItemDelegate):
    """New figures can arrive while a cell is open. They must neither undo typing nor be typed after."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, QLineEdit) and not editor.isModified():
            editor.setText(index.data())
            editor.selectAll()


class Table(QTableView):
    def __init__(self, name: str, rows: Rows | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        describe(self, name)
        self.rows = rows or Rows()
        self.rows.setParent(self)
        self.setModel(self.rows)
        if rows:
            self.setItemDelegate(_Typing(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self._fit_rows()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(24)
        self.setMinimumHeight(60)

    def _fit_rows(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange:
            self._fit_rows()
        # Typing in a table must not set off the window's one-key shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            plain = not event.modifiers() & ~(Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier)
            if plain and isinstance(self.rows, EditableRows):
                event.accept()
                return True
        return super().event(event)

    def moveCursor(self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Tab stops at the last cell: wrapping round would type over the first row."""
        index = super().moveCursor(action, modifiers)
        wrapped = action == QAbstractItemView.CursorAction.MoveNext and index < self.currentIndex()
        return QModelIndex() if wrapped else index

    def fix_width(self, section: int, widest: str) -> None:
        self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Fixed)
        self.setColumnWidth(section, self.fontMetrics().horizontalAdvance(widest) + 12)

    def show_texts(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.rows.fill(headers, len(rows), rows.__getitem__)
