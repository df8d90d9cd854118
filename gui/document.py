"""The world being edited, its file and its undo history: the only thing that changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from ..model.basics.errors import InputError
from ..model.files.json_out import check_can_be_saved
from ..model.files.opening import Opened
from ..model.world import AnyWorld, World
from ..model.world.edits import Edited
from ..model.world.patch import Patch


class _Change:
    """Two worlds while a gesture may still add to it, and after that only their differences."""

    def __init__(self, before: AnyWorld, after: AnyWorld, gesture: object) -> None:
        self.gesture = gesture
        self.worlds: tuple[AnyWorld, AnyWorld] | None = (before, after)
        self._patches: tuple[Patch, ...] = ()

    def seal(self) -> None:
        if self.worlds:
            before, after = self.worlds
            self.worlds, self._patches = None, (Patch.between(after, before), Patch.between(before, after))

    def applied_to(self, world: AnyWorld, forward: bool) -> AnyWorld:
        if self.worlds:
            before, after = self.worlds
            return after if forward else before
        undo, redo = self._patches
        return (redo if forward else undo).applied_to(world)


class _Step(QUndoCommand):
    def __init__(self, label: str, document: "Document", change: _Change) -> None:
        super().__init__(label)
        self._document, self._change = document, change

    def undo(self) -> None:
        self._change.seal()
        self._document.interrupted.emit()
        self._document._show(self._change.applied_to(self._document.world, forward=False))

    def redo(self) -> None:
        self._document._show(self._change.applied_to(self._document.world, forward=True))


class Document(QObject):
    changed = Signal()
    replaced = Signal()  # by another document altogether; `changed` follows
    interrupted = Signal()  # by Undo, perhaps in the middle of a gesture
    noticed = Signal(str)  # something that the user should be told
    standing_changed = Signal()  # its path, or whether it is saved

    def __init__(self, parent: QObject, opened: Opened) -> None:
        super().__init__(parent)
        self.world: AnyWorld = opened.world
        self.source = opened  # where the world came from, or was last saved
        self.history = QUndoStack(self)
        self.history.cleanChanged.connect(self.standing_changed)
        self._last: _Change | None = None

    @property
    def grid(self) -> World | None:
        """The world, if it has a grid."""
        return self.world if isinstance(self.world, World) else None

    @property
    def path(self) -> Path | None:
        return self.source.path

    @property
    def modified(self) -> bool:
        return not self.history.isClean()

    @property
    def title(self) -> str:
        if self.source.imported:
            return f"{self.source.imported.name} (imported)"
        return self.path.name if self.path else " ".join(self.world.name.split())[:80] or "Untitled"

    def edit(self, label: str, result: AnyWorld | Edited, gesture: object = None) -> None:
        """Make `result` the world. Edits with the same `gesture`, one after another, are one undo step."""
        world, notice = result if isinstance(result, Edited) else (result, "")
        if notice:
            self.noticed.emit(notice)
        if world == self.world or not self._can_be_saved(world):
            return
        last = self._last
        if gesture is not None and last and last.gesture is gesture and last.worlds:
            last.worlds = (last.worlds[0], world)
            self._show(world)
        else:
            self._seal()
            self._last = _Change(self.world, world, gesture)
            self.history.push(_Step(label, self, self._last))

    def set(self, label: str, gesture: object = None, **settings: Any) -> None:
        self.edit(label, self.world.replace(**settings), gesture)

    def attempt(self, label: str, **settings: Any) -> None:
        """`set`, for settings that the world may refuse."""
        with self.refusing():
            self.set(label, **settings)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Tell the user of an edit that would pass a limit or break a rule, and show the world as it still is."""
        try:
            yield
        except InputError as error:
            self.changed.emit()
            self.noticed.emit(f"That cannot be done: {error}.")

    def end_gesture(self) -> None:
        """A gesture that came back to where it began leaves no undo step."""
        if self._last and self._last.worlds and self._last.worlds[0] == self.world:
            self.history.command(self.history.index() - 1).setObsolete(True)
            self.history.undo()
        self._seal()

    def replace(self, opened: Opened, modified: bool = False) -> None:
        self._last, self.world, self.source = None, opened.world, opened
        self.history.clear()
        if modified:
            self.history.resetClean()
        else:
            self.history.setClean()
        self.replaced.emit()
        self.changed.emit()
        self.standing_changed.emit()
        if opened.notice:
            self.noticed.emit(opened.notice)

    def mark_saved(self, path: Path, fingerprint: str) -> None:
        self._seal()  # what was saved must stay a point in the history
        self.source = Opened(self.world, path, fingerprint=fingerprint)
        self.history.setClean()
        self.standing_changed.emit()

    def _can_be_saved(self, world: AnyWorld) -> bool:
        """Tells the user if it cannot. Painting changes none of the parts that can be large."""
        growing = ("name", "notes", "cells", "policies", "transitions")
        if world.same_states(self.world) and all(
            getattr(world, part, None) is getattr(self.world, part, None) for part in growing
        ):
            return True
        with self.refusing():
            check_can_be_saved(world)
            return True
        return False

    def _seal(self) -> None:
        if self._last:
            self._last.seal()
        self._last = None

    def _show(self, world: AnyWorld) -> None:
        self.world = world
        self.changed.emit()
