"""The clipboard, and changes to the selection or to the whole map."""

import json
from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from ...model.basics.errors import InputError
from ...model.files.json_in import parse_json, world_from_dict
from ...model.files.json_out import world_to_dict
from ...model.files.maps import import_map
from ...model.lesson.turning import Shifting, Turning
from ...model.world import Teleport, World
from ...model.world.clips import Clip, Turn, move
from ...model.world.edits import Edited, erase
from ...model.world.geometry import Box
from ...model.world.policy_edits import without_policies_in
from ..canvas.toolbox import Toolbox
from ..canvas.tools.selecting import Stamp, kept_on_grid
from ..dialogs.sizing import Resize
from ..lab import Lab
from .filing import Filing

_CLIP_TYPE = "application/x-gridworld-lab-cells"


class Editing:
    def __init__(self, lab: Lab, toolbox: Toolbox, filing: Filing) -> None:
        self._lab, self._toolbox, self._filing = lab, toolbox, filing
        self._document, self._stage = lab.document, lab.stage

    def select_all(self) -> None:
        if world := self._document.grid:
            self._stage.select((0, 0), _whole(world))

    def copy(self) -> None:
        """The selection, or else the whole map; for other programs, as rows of letters."""
        if world := self._document.grid:
            clip = Clip.of(world, self._stage.selection or _whole(world))
            outward = [[at, teleport.to, teleport.reward] for at, teleport in clip.outward.items()]
            data = QMimeData()
            data.setText("\n".join(clip.piece.map))
            data.setData(_CLIP_TYPE, json.dumps([world_to_dict(clip.piece), outward]).encode())
            QGuiApplication.clipboard().setMimeData(data)
            if clip.piece.has_items and not self._stage.selection:
                self._lab.notify("Copied. Other programs get the map's letters, without its coins, keys and doors.")

    def cut(self) -> None:
        self.copy()
        self.delete("cut")

    def delete(self, label: str = "delete") -> None:
        if box := self._stage.selection:
            self._apply(label, lambda world: erase(without_policies_in(world, box), box))

    def paste(self) -> None:
        """Cells to put down. A map from elsewhere opens as a world, unless some cells are selected."""
        data = QGuiApplication.clipboard().mimeData()
        if data is None or not (data.hasText() or data.hasUrls()):
            self._lab.notify("The clipboard holds no map.")
        elif self._document.grid and (clip := self._clip_in(data)):
            self._toolbox.hold(clip)
            self._stage.wanted.emit()
            self._lab.notify(
                "Click, or press Enter, to put the cells down. You can flip or rotate them first. Esc cancels."
            )
        else:
            self._filing.open_data(data)

    def turn(self, turn: Turn) -> None:
        """Turn what is being pasted, or the selection, or else the whole world."""
        tool, box, world = self._toolbox.tool, self._stage.selection, self._document.grid
        label = "flip" if turn in (Turn.MIRROR, Turn.FLIP) else "rotate"
        if isinstance(tool, Stamp):
            self._toolbox.hold(tool.clip.turned(turn))
        elif world and box and box.shape != (1, 1) and box != _whole(world):
            rows, columns = (abs(side) for side in turn.vector(box.shape))
            if rows > world.shape[0] or columns > world.shape[1]:
                self._lab.notify("Rotated, the selection would not fit on the grid.")
                return
            corner = kept_on_grid(box.corner, (rows, columns), world.shape)
            self._apply(f"{label} cells", lambda world: move(world, box, corner, turn))
            self._stage.select(corner, Box(*corner, corner[0] + rows - 1, corner[1] + columns - 1))
        elif world:
            with self._document.refusing():
                turning = Turning(world, turn)
                self._stage.select(None)
                self._document.rearrange(f"{label} world", turning)

    def resize(self) -> None:
        if world := self._document.grid:
            dialog = Resize(self._lab, world)
            if dialog.run():
                with self._document.refusing():
                    resized, notice = dialog.resized()
                    self._document.rearrange("resize", Shifting(world, resized, *dialog.offset))
                    if notice:
                        self._lab.notify(notice)

    def _apply(self, label: str, change: Callable[[World], Edited]) -> None:
        if world := self._document.grid:
            with self._document.refusing():
                self._document.edit(label, change(world))

    def _clip_in(self, data: QMimeData) -> Clip | None:
        try:
            if data.hasFormat(_CLIP_TYPE):
                content, outward = parse_json(bytes(data.data(_CLIP_TYPE).data()))
                piece = world_from_dict(content)
                leaving = {(at[0], at[1]): Teleport((to[0], to[1]), reward) for at, to, reward in outward}
                return Clip(piece, leaving) if isinstance(piece, World) else None
            several = self._stage.selection and self._stage.selection.shape != (1, 1)
            return Clip(import_map(data.text()).world, {}) if several else None
        except InputError:
            return None  # opening it will explain


def _whole(world: World) -> Box:
    return Box(0, 0, world.shape[0] - 1, world.shape[1] - 1)
