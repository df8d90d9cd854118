"""The menu that the right button opens on a graph."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from ....model.picture.graph_parts import Part
from .editor import GraphEditor


def menu_for(view: QWidget, editor: GraphEditor, part: Part | None) -> QMenu:
    menu = QMenu(view)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    editor.changed.connect(menu.close)  # its rows may no longer be the same ones
    if part:
        noun = "State" if part.action is None else "Action" if part.row is None else "Transition"
        addition = "Add &Transition…" if part.action is None else "Add &Outcome…"
        menu.addAction(addition, lambda: editor.draw(part.whole_action))
        menu.addAction(f"{'&Rename' if part.row is None else '&Edit'} {noun}…", lambda: editor.retype(part))
        menu.addAction(f"&Delete {noun}", lambda: editor.delete(part))
        menu.addSeparator()
    menu.addAction("&Arrange States Automatically", editor.arrange).setEnabled(editor.can_arrange)
    return menu
