"""Tables of text that is worked out row by row, as it comes into sight."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from .basics import describe, plain_tip
from .typed_field import TypedField

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_TEXT = int(Qt.ItemDataRole.DisplayRole)
_EDIT = int(Qt.ItemDataRole.EditRole)
_TIP = int(Qt.ItemDataRole.ToolTipRole)
_ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
_COLOUR = int(Qt.ItemDataRole.ForegroundRole)
_FIXED = QHeaderView.ResizeMode.Fixed
_Hint = QStyledItemDelegate.EndEditHint
_LEAVING_KEYS = {
    Qt.Key.Key_Tab.value: _Hint.EditNextItem,
    Qt.Key.Key_Backtab.value: _Hint.EditPreviousItem,
    Qt.Key.Key_Return.value: _Hint.NoHint,
    Qt.Key.Key_Enter.value: _Hint.NoHint,
}


class Rows(QAbstractTableModel):
    _always_grows = False

    def __init__(self) -> None:
        super().__init__()
        self.headers: Sequence[str] = ()
        self.tips: Sequence[str] = ()
        self.faint_from = 0  # rows from here on are greyed
        self._count = 0
        self._flagged, self._flag_colour = set[int](), QColor()
        self._row: Callable[[int], Sequence[str]] = lambda index: ()
        self._known: dict[int, Sequence[str]] = {}

    def fill(
        self, headers: Sequence[str], count: int, row: Callable[[int], Sequence[str]], grows: bool = False
    ) -> None:
        """If it `grows`, rows come and go at the end, and the user's place in the table is kept."""
        with self._reshaping(len(headers), count, grows):
            self.headers, self._count, self._row, self._known, self.faint_from = headers, count, row, {}, count
        if count:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(headers) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(count - 1, len(headers) - 1))

    def flag_rows(self, rows: set[int], colour: str) -> None:
        """Write these rows in another colour, from the next `fill` on."""
        self._flagged, self._flag_colour = rows, QColor(colour)

    @contextmanager
    def _reshaping(self, columns: int, count: int, grows: bool) -> Iterator[None]:
        if (columns, count) == (len(self.headers), self._count):
            yield
        elif columns != len(self.headers) or not (grows or self._always_grows):
            self.beginResetModel()
            yield
            self.endResetModel()
        elif count > self._count:
            self.beginInsertRows(_ROOT, self._count, count - 1)
            yield
            self.endInsertRows()
        else:
            self.beginRemoveRows(_ROOT, count, self._count - 1)
            yield
            self.endRemoveRows()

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
        if role == _COLOUR and index.row() in self._flagged:
            return self._flag_colour
        if role == _COLOUR and index.row() >= self.faint_from:
            return _faint()
        return plain_tip(self.texts(index.row())[index.column()]) if role == _TIP else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        texts = {_TEXT: self.headers, _TIP: self.tips}.get(role, ())
        return texts[section] if orientation == Qt.Orientation.Horizontal and section < len(texts) else None


class EditableRows(Rows):
    """`typed` gets a row, a column and the new text, and returns whether it took that."""

    _always_grows = True  # a reset would lose the cell that is being typed in

    def __init__(self, editable: Callable[[int, int], bool], typed: Callable[[int, int, str], bool]) -> None:
        super().__init__()
        self._editable, self._typed = editable, typed
        self.prompt = ""  # stands in the first cell of the last row, where that is for adding one

    def data(self, index: Index, role: int = 0) -> Any:
        if self.prompt and (index.row(), index.column()) == (self._count - 1, 0) and role in (_TEXT, _COLOUR):
            return self.prompt if role == _TEXT else _faint()
        return super().data(index, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self._editable(index.row(), index.column())
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        return bool(value == self.data(index, _EDIT) or self._typed(index.row(), index.column(), str(value)))


def _faint() -> QBrush:
    return QApplication.palette().brush(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)


class _CellField(TypedField):
    def __init__(self, parent: QWidget, table: "Table", index: Index) -> None:
        super().__init__(parent, frame=False)
        self._table, self._index = table, QPersistentModelIndex(index)
        describe(self, f"Cell of {table.accessibleName()}")

    def commit(self) -> bool:
        if self.isModified() and self._index.isValid():
            if not self._table.rows.setData(self._index, self.text()):
                return False
            self.setModified(False)
        return True


class _Typing(QStyledItemDelegate):
    """New figures can arrive while a cell is open. They must neither undo typing nor be typed after."""

    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        return _CellField(parent, self._table, index)

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, _CellField) and not editor.isModified():
            editor.setText(index.data(_EDIT))
            editor.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, _CellField):
            editor.commit()

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        """Enter and Tab move on only if the text is taken. What is refused stays, to be corrected."""
        is_press = event.type() == QEvent.Type.KeyPress
        if (
            is_press
            and isinstance(event, QKeyEvent)
            and isinstance(editor, _CellField)
            and event.key() in _LEAVING_KEYS
        ):
            if editor.commit():
                hint = _LEAVING_KEYS[event.key()]
                self.closeEditor.emit(editor, hint)
                if hint == _Hint.NoHint:
                    self._table.go_down()
            return True
        return super().eventFilter(editor, event)


class Table(QTableView):
    def __init__(self, name: str, rows: Rows | None = None) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self._widest: dict[int, str] = {}  # by column, for those of a fixed width
        self.setTabKeyNavigation(False)
        describe(self, name)
        self.enter_starts_next_row = False
        self._has_tabbed = False  # since the last Enter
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
            for section, widest in self._widest.items():
                if section < self.rows.columnCount() and self.horizontalHeader().sectionResizeMode(section) == _FIXED:
                    self.fix_width(section, widest)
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
        self._has_tabbed = action == QAbstractItemView.CursorAction.MoveNext
        wrapped = action == QAbstractItemView.CursorAction.MoveNext and index < self.currentIndex()
        return QModelIndex() if wrapped else index

    def go_down(self) -> None:
        """As in a spreadsheet: after typing along a row, to the start of the next."""
        here = self.currentIndex()
        if self.enter_starts_next_row and here.row() + 1 < self.rows.rowCount():
            below = [self.rows.index(here.row() + 1, column) for column in range(self.rows.columnCount())]
            first = next((index for index in below if index.flags() & Qt.ItemFlag.ItemIsEditable), below[0])
            self.setCurrentIndex(first if self._has_tabbed else below[here.column()])
        self._has_tabbed = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._has_tabbed = False  # taking the focus looks like a Tab
        super().mousePressEvent(event)

    def fix_width(self, section: int, widest: str) -> None:
        """As wide as this text, in whatever type the table comes to have."""
        self._widest[section] = widest
        self.horizontalHeader().setSectionResizeMode(section, _FIXED)
        self.setColumnWidth(section, self.fontMetrics().horizontalAdvance(widest) + 12)

    def show_texts(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.rows.fill(headers, len(rows), rows.__getitem__)
