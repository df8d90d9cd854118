"""New, Open, Save and recent files. A failure explains itself, and leaves the world and its file as they were."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Slot
from PySide6.QtWidgets import QMenu

from ...model.basics.disk import read_bytes, write_atomically
from ...model.basics.errors import InputError, LabError, located
from ...model.basics.progress import Progress, unwatched
from ...model.files.map_symbols import Legend, NeedsLegend
from ...model.files.opening import Opened, fingerprint
from ...model.lesson.opening import OpenedLesson, open_any, open_any_content
from ...model.world import AnyWorld
from ...model.world.table_edits import starter
from ..dialogs.examples import Examples
from ..dialogs.files import ask_to_open, ask_to_save
from ..dialogs.importing import LegendDialog, LevelDialog
from ..dialogs.sizing import NewWorld
from ..lab import Lab
from ..widgets.basics import ask, menu_text
from ..widgets.typed_field import commit_typing
from ..worker import Worker

_MOST_RECENT = 10
Reader = Callable[[Legend | None, int | None], Opened | OpenedLesson]  # takes a legend and a level


class Filing(QObject):
    def __init__(self, lab: Lab, add_to_lesson: Callable[[AnyWorld], None]) -> None:
        super().__init__(lab)
        self._add_to_lesson = add_to_lesson
        self._lab, self._document, self._window = lab, lab.document, lab.window
        self.worker = Worker(self)
        self.worker.failed.connect(self._refuse)
        self._saver, self._has_failed = Worker(self), False
        self._saver.failed.connect(self._tell_unsaved)
        self.recent_menu = QMenu("Open &Recent", lab.window)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self._remember()

    def new(self) -> None:
        dialog = NewWorld(self._lab)
        if dialog.run():
            make = dialog.recipe()
            self._open(lambda *_: Opened(make()))

    def new_table(self) -> None:
        self._open(lambda *_: Opened(starter()))

    def choose_example(self) -> None:
        dialog = Examples(self._lab)
        if dialog.run():
            chosen = dialog.chosen
            self._open(lambda *_: chosen)

    def choose_file(self) -> None:
        for path in ask_to_open(
            self._lab, "Open", ["Worlds, lessons, maps and tables (*.json *.txt *.csv *.tsv *.xlsx *.py *.xsb *.sok)"]
        ):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        self._open(partial(open_any, path))

    def open_data(self, data: QMimeData) -> None:
        """Open what was dropped or pasted: a file, or the text of a map."""
        if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
            self.open_path(Path(files[0]))
            return
        text = data.text()

        def read(legend: Legend | None, level: int | None) -> Opened | OpenedLesson:
            with located("The text"):
                return open_any_content(text, legend, level)

        self._open(read, modified=True)

    def save(self) -> bool:
        self._saver.wait()
        path = self._document.path
        if not commit_typing():
            return False
        if path is None:
            return self.save_as()
        with contextlib.suppress(InputError):  # if it cannot be read, writing will say what is wrong
            if fingerprint(read_bytes(path)) != self._document.source.fingerprint:
                question = f"{path.name} has been changed by another program since it was opened."
                answer = ask(
                    self._window, question, "Overwriting it loses those changes.", "Save As…", "Overwrite", "Cancel"
                )
                if answer != "Overwrite":
                    return answer != "Cancel" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        path = (
            ask_to_save(self._lab, "Save As", {".json": f"{self._document.noun.capitalize()} file"})
            if commit_typing()
            else None
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the world may go, after asking about any unsaved changes."""
        if not commit_typing():
            return False  # the field says what is wrong with it, and Esc drops it
        self._saver.wait()
        if not self._document.modified:
            return True
        question = f"Save the changes to {self._document.title}?"
        answer = ask(self._window, question, "They are lost otherwise.", "Save", "Don't Save", "Cancel")
        if answer == "Save" and self.save():
            self._saver.wait()
            return not self._has_failed
        return answer not in ("Save", "Cancel")

    def _open(
        self, read: Reader, modified: bool = False, legend: Legend | None = None, level: int | None = None
    ) -> None:
        def work(progress: Progress) -> Opened | OpenedLesson | NeedsLegend:
            try:
                return read(legend, level)
            except NeedsLegend as error:
                return error

        def done(found: Opened | OpenedLesson | NeedsLegend) -> None:
            if isinstance(found, NeedsLegend):
                dialog = LegendDialog(self._lab, found.symbols)
                if dialog.run():
                    self._open(read, modified, {**(legend or {}), **dialog.legend})
                return
            if isinstance(found, Opened) and len(found.levels) > 1 and level is None:
                levels = LevelDialog(self._lab, found.levels)
                if levels.run():
                    self._open(read, modified, level=levels.level)
                return
            source = self._document.source
            if (isinstance(found, Opened) and self._is_for_the_lesson(found)) or not self.may_discard():
                return
            if self._document.source is not source and found.path and found.path == self._document.path:
                return  # the question has just saved the world over what was read
            self._document.replace(found, modified)
            self._remember()

        self.worker.submit(work, done)

    def _is_for_the_lesson(self, opened: Opened) -> bool:
        """While one's own lesson is open, a world is more often meant to join it than to replace it."""
        document = self._document
        if document.lesson is None or document.is_a_handout or not (document.path or document.modified):
            return False
        answer = ask(self._window, "Add this world to the lesson?", "", "Add as a Slide", "Close the Lesson", "Cancel")
        if answer == "Add as a Slide":
            self._add_to_lesson(opened.world)
            self._lab.notify(opened.notice)
        return answer != "Close the Lesson"

    def _write(self, path: Path) -> bool:
        """False if it has failed. A large file is written off this thread, and editing goes on meanwhile."""
        self._saver.wait()
        state = self._document.state

        def work(_: Progress) -> str | LabError:
            try:
                data = state.saved()
                write_atomically(path, data)
            except LabError as error:
                return error
            return fingerprint(data)

        def done(outcome: str | LabError) -> None:
            if isinstance(outcome, LabError):
                self._tell_unsaved(str(outcome))
            else:
                self._document.mark_saved(path, outcome, state)
                self._remember()

        self._has_failed = False
        if state.is_quick_to_save:
            done(work(unwatched))
        else:
            self._saver.submit(work, done)
        return not self._has_failed

    @Slot(str)
    def _tell_unsaved(self, reason: str) -> None:
        self._has_failed = True
        noun = self._document.noun
        ask(self._window, f"The {noun} was not saved. It is still here, and any old file is as it was.", reason)

    @Slot(str)
    def _refuse(self, reason: str) -> None:
        ask(self._window, "That cannot be opened.", reason)

    @property
    def _recent(self) -> list[str]:
        return self._lab.remembered("recent").splitlines()

    def _remember(self) -> None:
        if path := self._document.path or self._document.source.imported:
            names = dict.fromkeys([str(path), *self._recent])
            self._lab.settings.setValue("recent", "\n".join(list(names)[:_MOST_RECENT]))

    @Slot()
    def _list_recent(self) -> None:
        self.recent_menu.clear()
        for name in self._recent[:_MOST_RECENT]:
            text = menu_text(f"{Path(name).name} — {str(Path(name).parent)[-50:]}")
            self.recent_menu.addAction(text, partial(self.open_path, Path(name)))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("No recent files").setEnabled(False)
