"""File > Export, and Copy as Image. Files are made and written off the GUI thread."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QGuiApplication

from ...model.analysis.study import Study
from ...model.colours import PAPER
from ...model.files.disk import write_atomically
from ...model.files.gym_tables import gymnasium_lines
from ...model.files.json_out import world_to_json
from ...model.files.tables import SOLUTION_TABLES, mdp_npz, trajectories_csv
from ...model.progress import Progress
from ...model.sampling import Episode
from ..dialogs.files import ask_to_save
from ..dialogs.picture import PictureDialog
from ..export.pages import FORMATS
from ..export.pictures import Picture
from ..export.worksheet import worksheet_pdf
from ..jobs import Lane
from ..lab import Lab
from ..widgets.basics import ask
from ..widgets.job_bar import JobBar
from ..widgets.number_field import commit_typing

Make = Callable[[str, Progress], bytes]  # from the file's ending
CSV, GIF = {".csv": "CSV table"}, {".gif": "Animated GIF"}


class Exporting(QObject):
    def __init__(self, lab: Lab, episode: Callable[[], Episode | None]) -> None:
        super().__init__(lab)
        self._lab, self._episode = lab, episode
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
        return self.solved and self._episode() is not None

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

        self._when_solved(copy)

    def picture(self) -> None:
        def export(_: Study) -> None:
            dialog = PictureDialog(self._lab, "Export Picture")
            if dialog.run():
                picture = dialog.picture
                self.write("", FORMATS, lambda ending, _: picture.file(ending))

        self._when_solved(export)

    def animation(self, of_rollout: bool) -> None:
        from ..export.animations import rollout_gif, value_iteration_gif

        def export(study: Study) -> None:
            dialog, episode = PictureDialog(self._lab, "Export Animation", still=False), self._episode()
            if not dialog.run():
                return
            scene = dialog.scene
            if not of_rollout:
                self.write("value iteration", GIF, lambda _, progress: value_iteration_gif(scene, study, progress))
            elif episode:
                self.write("rollout", GIF, lambda _, progress: rollout_gif(scene, study, episode, progress))

        self._when_solved(export)

    def table(self, name: str) -> None:
        exact = " It holds the exact figures, not those on the canvas." if self._lab.stage.preview else ""
        self._when_solved(lambda study: self.write(name, CSV, lambda *_: SOLUTION_TABLES[name](study.solution), exact))

    def trajectory(self) -> None:
        study, episode = self._lab.live.study, self._episode()
        if study and episode:
            self.write("trajectory", CSV, lambda *_: trajectories_csv(study.problem, [episode]))

    def arrays(self) -> None:
        self._when_solved(lambda study: self.write("MDP", {".npz": "NumPy arrays"}, lambda *_: mdp_npz(study.problem)))

    def world_file(self) -> None:
        commit_typing()
        world = self._lab.document.world
        self.write("copy", {".json": "World file"}, lambda *_: world_to_json(world))

    def gymnasium(self) -> None:
        commit_typing()
        world = self._lab.document.world
        self.write("env", {".py": "Python script"}, lambda *_: gymnasium_lines(world))

    def worksheet(self, answers: bool) -> None:
        what, pdf = "answer key" if answers else "worksheet", {".pdf": FORMATS[".pdf"]}
        self._when_solved(lambda study: self.write(what, pdf, lambda *_: worksheet_pdf(study, answers)))

    def write(self, what: str, formats: dict[str, str], make: Make, remark: str = "") -> None:
        if path := ask_to_save(self._lab, "Export", formats, what):
            self.lane.submit(
                lambda progress: write_atomically(path, make(path.suffix.lower(), progress)),
                lambda _: self._lab.notify(f"Exported {path.name}.{remark}"),
            )

    def _when_solved(self, act: Callable[[Study], object]) -> None:
        if commit_typing():
            self._lab.live.when_solved(act)

    @Slot(str)
    def _refuse(self, reason: str) -> None:
        ask(self._lab.window, "The export failed.", reason)
