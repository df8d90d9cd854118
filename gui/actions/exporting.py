"""File > Export, and Copy as Image. Files are made and written off the GUI thread."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QGuiApplication

from ...model.analysis.study import Study
from ...model.basics.disk import write_atomically
from ...model.basics.notation import Notation
from ...model.basics.progress import Progress, unwatched
from ...model.export.backups import Explained
from ...model.export.formats import PICTURE, Export, Needs
from ...model.export.subject import Artist, Subject
from ...model.mdp import Problem
from ...model.picture.colours import PAPER
from ...model.picture.scene import Playhead, Scene
from ...model.picture.side_by_side import pointing_at
from ...model.policies.solution import Solution
from ...model.sampling import Episode
from ...model.view.episode import episode_for
from ...model.view.view import View
from ...model.world import AnyWorld
from ..dialogs.files import ask_to_save
from ..dialogs.handout import HandoutDialog
from ..dialogs.picture import PictureDialog
from ..export.artist import QtArtist
from ..export.pictures import Picture
from ..inspector.export_button import explained
from ..lab import Lab
from ..widgets.basics import ask
from ..widgets.job_bar import JobBar
from ..worker import Worker


@dataclass
class _Snapshot(Subject):
    """What the window showed when an export was asked for. Editing may go on while it is written."""

    world: AnyWorld
    solved: Study | None
    drawn: Scene
    shown: View
    playhead: Playhead | None = None
    progress: Progress = unwatched
    backup: Explained | None = None

    def notation(self) -> Notation:
        return self.drawn.notation

    def problem(self) -> Problem:
        return self.study().problem

    def study(self) -> Study:
        assert self.solved
        return self.solved

    def solution(self) -> Solution:
        assert self.drawn.figures
        return replace(self.drawn.figures.as_solution(self.drawn.marks.greedy), layer=self.drawn.layer)

    def scene(self) -> Scene:
        return self.drawn

    def episodes(self, most_steps: int | None = None) -> Sequence[Episode]:
        return [episode_for(self.study(), self.shown.rollout, most_steps)]

    def view(self) -> View:
        return self.shown

    def explained(self) -> Explained:
        assert self.backup
        return self.backup

    def artist(self) -> Artist:
        return QtArtist()


class Exporting(QObject):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab)
        self._lab = lab
        self.worker = Worker(self)
        self.worker.failed.connect(self._refuse)
        self.job = JobBar(self.worker)

    def can_export(self, export: Export) -> bool:
        study = self._lab.solver.study
        if self.worker.busy:
            return False
        if export.needs is Needs.TABLE:
            return self._lab.document.grid is None
        if export.needs is Needs.EPISODE:
            return study is not None and len(study.problem.mdp.starts) > 0
        return study is not None or export.needs is Needs.WORLD

    def export(self, export: Export) -> None:
        if export.needs in (Needs.WORLD, Needs.TABLE):
            self._ask_and_write(export)
        else:
            self._lab.solver.when_solved(lambda _: self._ask_and_write(export))

    def can_export_lesson(self) -> bool:
        return self._lab.document.lesson is not None and not self.worker.busy

    def export_lesson(self) -> None:
        lab, lesson = self._lab, self._lab.document.lesson
        if lesson is None or not (dialog := HandoutDialog(lab, lesson)).run():
            return
        handout, ending, source = dialog.handout, dialog.format.value, lab.document.path
        path = ask_to_save(lab, "Export Lesson", {ending: PICTURE[ending]})
        if path is None or not self._may_replace(paths := handout.paths(path), path):
            return

        def write(progress: Progress) -> None:
            if source:
                handout.refuse_to_replace(source, path)
            handout.write(path, QtArtist(), progress)

        names = paths[0].name if len(paths) == 1 else f"{paths[0].name} to {paths[-1].name}"
        self.worker.submit(write, lambda _: lab.notify(f"Exported {names}."))

    def may_stop(self) -> bool:
        if not self.worker.busy:
            return True
        return ask(self._lab.window, "An export is still being written.", "", "Quit Anyway", "Wait") != "Wait"

    def copy_image(self) -> None:
        def copy(_: Study) -> None:
            stage = self._lab.stage
            head = stage.playhead if stage.playhead and stage.playhead.step else None
            scene = pointing_at(replace(stage.still.scene, theme=PAPER), stage.pinned)
            QGuiApplication.clipboard().setImage(Picture(scene, head).image())
            self._lab.notify("Copied the picture.")

        self._lab.solver.when_solved(copy)

    def _may_replace(self, paths: list[Path], chosen: Path) -> bool:
        """The file dialog has asked only about the name that was chosen, and not about the numbered ones."""
        taken = [path.name for path in paths if path != chosen and os.path.lexists(path)]
        if not taken:
            return True
        which = f"{taken[0]} and {len(taken) - 1:,} more already exist" if taken[1:] else f"{taken[0]} already exists"
        return ask(self._lab.window, f"{which}.", "", "Replace", "Cancel") == "Replace"

    def _ask_and_write(self, export: Export) -> None:
        subject = self._subject_for(export)
        suggestion = export.name if export.in_file_name is None else export.in_file_name
        path = subject and ask_to_save(self._lab, "Export", export.endings, suggestion)
        if path and export.needs is Needs.FIGURES_ON_SHOW:
            subject = self._subject_for(export)  # a tab may have caught up meanwhile with what was just typed
        if not (subject and path):
            return

        def write(progress: Progress) -> None:
            write_atomically(path, export.make(replace(subject, progress=progress), path.suffix.lower()), progress)

        self.worker.submit(write, lambda _: self._lab.notify(f"Exported {path.name}."))

    def _subject_for(self, export: Export) -> _Snapshot | None:
        """`None` if the user thinks better of it, or has been told why it cannot be done."""
        lab = self._lab
        scene = lab.stage.display.with_answers().scene
        subject = _Snapshot(lab.document.world, lab.solver.study, scene, lab.view.value)
        if export.needs in (Needs.STILL_SCENE, Needs.MOVING_SCENE):
            dialog = PictureDialog(lab, still=export.needs is Needs.STILL_SCENE)
            return replace(subject, drawn=dialog.scene, playhead=dialog.playhead) if dialog.run() else None
        if export.needs is Needs.BACKUP:
            return replace(subject, backup=shown) if (shown := explained(lab)) else None
        if export.needs is Needs.FIGURES_ON_SHOW and not scene.can_occur:
            ask(lab.window, "The layer on show cannot occur, so it has no figures.", "Choose another above the world.")
            return None
        if export.needs is Needs.FIGURES_ON_SHOW and not _has_table(scene, export.name):
            ask(lab.window, "The figures on show have no such table.", "Leave this tab to export the exact one.")
            return None
        return subject

    @Slot(str)
    def _refuse(self, reason: str) -> None:
        ask(self._lab.window, "The export failed.", reason)


def _has_table(scene: Scene, name: str) -> bool:
    """A learner may keep no Q, and a student's answer may be only a policy."""
    if (figures := scene.figures) is None:
        return False
    policy = figures.table if scene.marks.greedy is None else scene.marks.greedy
    given = {"values": ~np.isnan(figures.values), "q": ~np.isnan(figures.q), "policy": policy > 0}
    acting = figures.problem.mdp.acting
    return name not in given or not acting.any() or bool(given[name][acting].any())
