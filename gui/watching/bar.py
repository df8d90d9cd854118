"""The strip above the canvas while a file is watched: how it stands, how it is read, and Stop."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QSizePolicy, QWidget

from ...model.marking import AnswerKind
from ...model.marking.as_given import order_in_words
from ...model.picture.scene import Overlay
from ...model.view.watched import TABS_THAT_FOLLOW, orders_to_offer, standing_in_words
from ...model.world import EXIT
from ..dialogs.files import ask_to_open
from ..lab import Lab
from ..widgets.basics import Button, Choice, Line, row, set_role
from .relay import Relay

_KINDS = {"Any kind": None, "Values": AnswerKind.VALUES, "Q table": AnswerKind.Q, "Policy": AnswerKind.POLICY}


class WatchBar(QWidget):
    def __init__(self, lab: Lab, relay: Relay) -> None:
        super().__init__()
        self._lab, self._watcher = lab, lab.watcher
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.line = Line()
        self.line.setAccessibleName("Watched file")
        self.line.setAlignment(Qt.AlignmentFlag.AlignVCenter)
        self.kind = Choice("What the file holds", _KINDS.items(), "Small whole numbers could be values or actions")
        self.kind.on_choice(lambda kind: self._watcher.read_as(kind=kind))
        self.order = Choice("Order of the file's actions", tip="What its action numbers or Q columns stand for")
        self.order.on_choice(lambda order: self._watcher.read_as(actions=order))
        stop = Button("Stop", "Stop watching the file, and show the world's own values", self._watcher.stop)
        stop.setAccessibleName("Stop watching")
        self.setLayout(row(self.line, self.kind, self.order, stop, margins=(10, 4, 6, 4)))
        for signal in (self._watcher.changed, relay.changed, lab.solver.changed):
            signal.connect(self._show)
        self._watcher.first_read.connect(self._bring_into_sight)
        self.hide()

    def choose_file(self) -> None:
        filters = ["Values, Q or a policy (*.npy *.npz *.csv *.tsv *.txt *.json *.xlsx)"]
        for path in ask_to_open(self._lab, "Watch a File", filters):
            self._watcher.start(path)

    @Slot()
    def _bring_into_sight(self) -> None:
        view, version = self._lab.view.value, self._watcher.version
        assert version
        has_values_alone = AnswerKind.Q not in version.own.kinds and Overlay.Q in view.overlays
        if has_values_alone or not view.overlays & (Overlay.VALUES | Overlay.Q):
            view = view.with_overlay(Overlay.VALUES, True)
        self._lab.view.set(view.with_overlay(Overlay.POLICY, True))
        if view.tab not in TABS_THAT_FOLLOW:
            self._lab.view.change(tab=TABS_THAT_FOLLOW[0])

    @Slot()
    def _show(self) -> None:
        watcher, study = self._watcher, self._lab.solver.study
        self.setVisible(watcher.watch is not None)
        if watcher.watch is None:
            return
        watch, version = watcher.watch, watcher.version
        words = standing_in_words(watch.path.name, version, watcher.trouble)
        if version and not watcher.trouble:
            if self._lab.view.value.tab not in TABS_THAT_FOLLOW:
                words += " It is shown in Rollout, Crowd and Episodes."
            elif self._lab.followed.is_behind:
                words += " The agent gets it next episode."
        self.line.say(words, f"{words}\n{watch.path}")
        set_role(self.line, "warning" if watcher.trouble else "notice")
        self.kind.choose(watch.kind)
        if study:
            usual, *others = orders_to_offer(study.problem)
            self.order.offer([(order_in_words(usual), None), *((order_in_words(order), order) for order in others)])
            if watch.actions and watch.actions not in others:  # an edit has changed the world's actions
                watcher.read_as(actions=_carried_over(watch.actions, others))
        self.order.choose(watcher.watch.actions)
        self.order.setVisible(version is None or version.own.numbers_its_actions)


def _carried_over(order: tuple[str, ...], offered: list[tuple[str, ...]]) -> tuple[str, ...] | None:
    """The one that begins with the same moves, up to four."""
    moves = tuple(name for name in order[:4] if name != EXIT)
    return next((other for other in offered if other[: len(moves)] == moves), None)
