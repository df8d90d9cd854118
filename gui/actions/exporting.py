"""File > Export, and Copy as Image. Files are made and written off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QGuiApplication

from ...model.analysis.study import Study
from ...model.basics.disk import write_atomically
from ...model.basics.progress import Progress
from ...model.files.gym_tables import gymnasium_lines
from ...model.files.json_out import world_to_json
from ...model.files.tables import SOLUTION_TABLES, mdp_npz, trajectories_csv
from ...model.picture.colours import PAPER
from ...model.policies.solution import Solution
from ..dialogs.files import ask_to_save
from ..dialogs.picture import PictureDialog
from ..export.pages import FORMATS
from ..export.pictures import Picture
from ..export.worksheet import worksheet_pdf
from ..jobs import Lane
from ..lab import Lab
from ..tabs.player import Player
from ..widgets.basics import ask
from ..widgets.job_bar import JobBar

Make = Callable[[str, Progress], bytes]  # from the file's ending
CSV, GIF = {".csv": "CSV table"}, {".gif": "Animated GIF"}


class Exporting(QObject):
    def __init__(self, lab: Lab, player: Player) -> None:
        super().__init__(lab)
        self._lab, self._player = lab, player
        self.lane = Lane(self)
        self.lane.failed.connect(self._refuse)
        self.job = JobBar(self.lane)

    @property
    def idle(self) -> bool:
        return not self.lane.busy

    @property
    def solved(self) -> bool:
        return self.idle and self._lab.live.study is not None

    @property
    def has_episode(self) -> bool:
        return self.solved and self._player.head is not None

    def may_stop(self) -> bool:
        return (
            self.idle or ask(self._lab.window, "An export is still being written.", "", "Quit Anyway", "Wait") != "Wait"
        )

    def copy_image(self) -> None:
        def copy(_: Study) -> None:
            stage = self._lab.stage
            head = stage.playhead if stage.playhead and stage.playhead.step else None
            QGuiApplication.clipboard().setImage(Picture(replace(stage.scene, theme=PAPER), head).image())
            self._lab.notify("Copied the picture.")

        self._lab.live.when_solved(copy)

    def picture(self) -> None:
        def export(_: Study) -> None:
            dialog = PictureDialog(self._lab, "Export Picture")
            if dialog.run():
                picture = dialog.picture
                self.write("", FORMATS, lambda ending, _: picture.file(ending))

        self._lab.live.when_solved(export)

    def animation(self, of_rollout: bool) -> None:
        from ..export.animations import MOST_STEPS, rollout_gif, value_iteration_gif

        def export(study: Study) -> None:
            dialog = PictureDialog(self._lab, "Export Animation", still=False)
            if not dialog.run():
                return
            scene, sample = dialog.scene, self._player.sampler(study)
            if not of_rollout:
                self.write("value iteration", GIF, lambda _, progress: value_iteration_gif(scene, study, progress))
            else:
                episode = partial(sample, most_steps=MOST_STEPS + 1)
                self.write("rollout", GIF, lambda _, progress: rollout_gif(scene, study, episode(), progress))

        self._lab.live.when_solved(export)

    def table(self, name: str) -> None:
        """The figures on show, which may be a tab's own."""

        def export(_: Study) -> None:
            path = self._table_on_show(name) and ask_to_save(self._lab, "Export", CSV, name)
            # Looked up again, since a tab may have caught up meanwhile with what was just typed.
            if path and (solution := self._table_on_show(name)):
                self._submit(path, lambda *_: SOLUTION_TABLES[name](solution))

        self._lab.live.when_solved(export)

    def trajectory(self) -> None:
        def export(study: Study) -> None:
            sample = self._player.sampler(study)
            self.write("trajectory", CSV, lambda _, progress: trajectories_csv(study.problem, [sample()], progress))

        self._lab.live.when_solved(export)

    def arrays(self) -> None:
        self._lab.live.when_solved(
            lambda study: self.write("MDP", {".npz": "NumPy arrays"}, lambda *_: mdp_npz(study.problem))
        )

    def world_file(self) -> None:
        world = self._lab.document.world
        self.write("copy", {".json": "World file"}, lambda *_: world_to_json(world))

    def gymnasium(self) -> None:
        world = self._lab.document.world
        self.write("env", {".py": "Python script"}, lambda *_: gymnasium_lines(world))

    def worksheet(self, answers: bool) -> None:
        what, pdf = "answer key" if answers else "worksheet", {".pdf": FORMATS[".pdf"]}
        self._lab.live.when_solved(lambda study: self.write(what, pdf, lambda *_: worksheet_pdf(study, answers)))

    def write(self, what: str, formats: dict[str, str], make: Make) -> None:
        if path := ask_to_save(self._lab, "Export", formats, what):
            self._submit(path, make)

    def _submit(self, path: Path, make: Make) -> None:
        self.lane.submit(
            lambda progress: write_atomically(path, make(path.suffix.lower(), progress), progress),
            lambda _: self._lab.notify(f"Exported {path.name}."),
        )

    def _table_on_show(self, name: str) -> Solution | None:
        scene = self._lab.stage.scene
        if scene.figures is None:
            return None
        solution = scene.figures.as_solution(scene.marks.greedy)
        result, acting = solution.result, solution.problem.mdp.acting
        is_given = {"values": ~np.isnan(result.values), "q": ~np.isnan(result.q), "policy": result.table > 0}
        if acting.any() and not is_given[name][acting].any():
            ask(self._lab.window, "The figures on show have no such table.", "Leave this tab to export the exact one.")
            return None
        return solution

    @Slot(str)
    def _refuse(self, reason: str) -> None:
        ask(self._lab.window, "The export failed.", reason)
