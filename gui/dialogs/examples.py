"""The gallery of built-in worlds."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem

from ...model.analysis.study import Study, study
from ...model.files.gallery import gallery, topic
from ...model.files.opening import built_in
from ...model.picture.scene import Overlay, Scene
from ..canvas.render import thumbnail
from ..lab import Lab
from ..widgets.basics import STRETCH, column, describe, holding, label, row
from ..worker import Worker
from .base import Dialog

_THUMBNAIL = QSize(148, 100)


class Examples(Dialog):
    def __init__(self, lab: Lab) -> None:
        super().__init__(lab, "Examples", "Open")
        self._worlds = {name: built_in(name) for name in gallery()}
        self._names = list(self._worlds)
        self.list = QListWidget()
        self.list.setViewMode(QListView.ViewMode.IconMode)
        self.list.setMovement(QListView.Movement.Static)
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setIconSize(_THUMBNAIL)
        self.list.setSpacing(3)
        self.list.setWordWrap(True)
        describe(self.list, "Built-in worlds")
        self.list.setToolTip("")
        for index, world in enumerate(self._worlds.values()):
            item = QListWidgetItem(world.name, self.list)
            item.setSizeHint(_THUMBNAIL + QSize(14, 2 * self.fontMetrics().height() + 10))
            item.setTextAlignment(Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
            self._draw(index, Scene(world, lab.styling.theme))
        self._topic, self._title, self._notes = (
            label(role="muted", wrap=True),
            label(role="strong", wrap=True),
            label(wrap=True),
        )
        about = holding(column(self._title, self._topic, self._notes, STRETCH, spacing=8))
        about.setFixedWidth(240)
        self.lay_out(row(self.list, about, spacing=16))
        self.resize(990, 600)
        self.list.currentRowChanged.connect(self._describe)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.setCurrentRow(0)
        self.list.setFocus()
        self.worker = Worker(self)
        self._solve(0)

    @property
    def chosen(self) -> str:
        return self._names[self.list.currentRow()]

    def _solve(self, index: int) -> None:
        """Colour the thumbnails by value, one after another."""

        def done(solved: Study) -> None:
            self._draw(index, Scene.of(solved, self.lab.styling.theme, Overlay.VALUES))
            self._solve(index + 1)

        if index < len(self._names):
            world = self._worlds[self._names[index]]
            self.worker.submit(lambda progress: study(world, progress), done)

    def _draw(self, index: int, scene: Scene) -> None:
        picture = QPixmap.fromImage(thumbnail(scene, _THUMBNAIL.width(), _THUMBNAIL.height(), self.devicePixelRatioF()))
        icon = QIcon(picture)
        icon.addPixmap(picture, QIcon.Mode.Selected)  # untinted
        self.list.item(index).setIcon(icon)

    def _describe(self) -> None:
        world = self._worlds[self.chosen]
        self._title.setText(world.name)
        self._topic.setText(f"{topic(self.chosen)} · {self.chosen}")
        self._notes.setText(world.notes)
