"""The world or lesson being edited, its file and its undo history: the only thing that changes."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from ..model.basics.errors import InputError
from ..model.files.json_out import check_can_be_saved
from ..model.files.opening import Opened
from ..model.lesson.edits import Changed, with_answer, with_world_edited
from ..model.lesson.json_out import check_lesson_can_be_saved
from ..model.lesson.lesson import Lesson, Place
from ..model.lesson.opening import OpenedLesson
from ..model.lesson.parameters import carried_over
from ..model.lesson.renaming import implied_by
from ..model.lesson.turning import Rearranging, following
from ..model.questions.forms import Answer
from ..model.world import AnyWorld, Position, World, as_grid
from ..model.world.edits import Edited
from .history import Change, State, UndoStep


class Document(QObject):
    changed = Signal()  # the world on show
    replaced = Signal()  # by another world altogether; `changed` follows
    coins_moved = Signal(object)  # with the whole map; from where to where. It follows `changed`.
    interrupted = Signal()  # by Undo, perhaps in the middle of a gesture
    noticed = Signal(str)  # something that the user should be told
    standing_changed = Signal()  # its path, or whether it is saved
    lesson_changed = Signal()  # or the place in it
    arrived = Signal(object)  # at a stop whose view should be shown; with the stop before, if that was of this slide

    def __init__(self, parent: QObject, opened: Opened | OpenedLesson) -> None:
        super().__init__(parent)
        self.state, self.source = _state_of(opened), _source_of(opened)  # where it came from, or was last saved
        self.is_presented = False
        self.history = QUndoStack(self)
        self.history.cleanChanged.connect(self.standing_changed)
        self._saved_lesson, self._is_of_a_lesson = self.lesson, self.lesson is not None
        self._last: Change | None = None

    @property
    def world(self) -> AnyWorld:
        return self.state.world

    @property
    def lesson(self) -> Lesson | None:
        return self.state.lesson

    @property
    def place(self) -> Place:
        return self.state.place

    @property
    def grid(self) -> World | None:
        """The world, if it has a grid."""
        return as_grid(self.world)

    @property
    def withholds(self) -> bool:
        """Whether the world on show is left unsolved, because it is asked about."""
        return self.state.withholds

    @property
    def is_a_handout(self) -> bool:
        """A student's own copy, in which only the answers can be changed."""
        return self.lesson is not None and self.lesson.student is not None

    @property
    def path(self) -> Path | None:
        """A world that has become a lesson must not be saved over its own file, nor the other way round."""
        return self.source.path if self._is_of_a_lesson == (self.lesson is not None) else None

    @property
    def modified(self) -> bool:
        if self.lesson or self._saved_lesson:  # the history also has edits that were only tried
            return self.lesson is not self._saved_lesson
        return not self.history.isClean()

    @property
    def noun(self) -> str:
        return "lesson" if self.lesson else "world"

    @property
    def name(self) -> str:
        return self.lesson.name if self.lesson else self.world.name

    @property
    def title(self) -> str:
        if self.source.imported and not self.lesson:
            return f"{self.source.imported.name} (imported)"
        untitled = "Untitled lesson" if self.lesson else "Untitled"
        return self.path.name if self.path else " ".join(self.name.split())[:80] or untitled

    @property
    def only_tries(self) -> bool:
        """Before a class, and in a built-in lesson, an edit of the world is a trial until it is kept."""
        is_built_in = self.path is None and not self.modified
        return self.state.is_trial or self.is_presented or is_built_in

    def edit(self, label: str, result: AnyWorld | Edited, gesture: object = None) -> None:
        """Make `result` the world. Edits with the same `gesture`, one after another, are one undo step."""
        world, notice = result if isinstance(result, Edited) else (result, "")
        if notice:
            self.noticed.emit(notice)
        if world == self.world or not self._can_be_saved(world):
            return
        if self.is_a_handout and (self.withholds or not _but_for_policy(world, self.world)):
            return
        with self.refusing():
            self._record(label, self._with_world(world), gesture)

    def rearrange(self, label: str, move: Rearranging) -> None:
        """An edit that moves every cell, or changes a name. The places that slides name go along."""
        if not self.is_a_handout and move.world != self.world and self._can_be_saved(move.world):
            with self.refusing():
                self._record(label, self._with_world(move.world, move), None, move.coins)

    def keep_world(self, label: str, lesson: Lesson) -> None:
        """This lesson has taken the world's edits. The policy on show stays, though its slide may have another."""
        check_lesson_can_be_saved(lesson, self.lesson)
        self._record(label, State(self.world, lesson, self.place, lesson), None)

    def edit_lesson(self, label: str, changed: Changed, gesture: object = None) -> None:
        """Edits that are being tried stay on show, if the place does."""
        lesson, place = changed
        if lesson == self.lesson or self.is_a_handout:
            return
        check_lesson_can_be_saved(lesson, self.lesson)
        world, now = lesson.world_at(place), self.state
        stays = now.lesson and place == now.place and len(lesson.slides) == len(now.lesson.slides)
        if now.lesson and stays and world == now.lesson.world_at(place):
            self._record(label, now._replace(lesson=lesson).settling(), gesture)
        else:
            self._record(label, State(self.world if world == self.world else world, lesson, place, lesson), gesture)

    def answer(self, label: str, answer: Answer, gesture: object = None) -> None:
        """To the question on show. It is never only a trial."""
        now, slide = self.state, self.place.slide
        if now.lesson and now.settled and answer != now.lesson.slides[slide].answer:
            lesson = with_answer(now.lesson, slide, answer)
            settled = lesson if now.settled is now.lesson else with_answer(now.settled, slide, answer)
            self._record(label, now._replace(lesson=lesson, settled=settled), gesture)

    def present(self, is_presented: bool) -> None:
        self.is_presented = is_presented
        self.lesson_changed.emit()

    def go_to(self, place: Place) -> None:
        """What is being tried lasts until the slide is left. Going to the same place again drops it."""
        lesson, now = self.lesson, self.state
        assert lesson
        self._seal()
        self.interrupted.emit()
        world, stays = lesson.world_at(place), place.slide == now.place.slide and place != now.place
        if stays:
            with suppress(InputError):
                world = carried_over(now.world, lesson.world_at(now.place), world)
        self.state = State(now.world if world == now.world else world, lesson, place, lesson)
        if stays and now.is_trial:
            self.state = self.state._replace(is_trial=True, moves=now.moves)
        self._tell_of(now)
        self.arrived.emit(lesson.stop_at(now.place) if stays else None)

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
        began = self._last.states[0] if self._last and self._last.states else None
        if began and began.world == self.world and began.lesson == self.lesson:
            self.history.command(self.history.index() - 1).setObsolete(True)
            self.history.undo()
        self._seal()

    def replace(self, opened: Opened | OpenedLesson, modified: bool = False) -> None:
        self._last, self.state, self.source = None, _state_of(opened), _source_of(opened)
        self._saved_lesson, self._is_of_a_lesson = None if modified else self.lesson, self.lesson is not None
        self.history.clear()
        if modified:
            self.history.resetClean()
        else:
            self.history.setClean()
        self.replaced.emit()
        self.changed.emit()
        self.lesson_changed.emit()
        self.standing_changed.emit()
        if self.lesson:
            self.arrived.emit(None)
        if self.source.notice:
            self.noticed.emit(self.source.notice)

    def mark_saved(self, path: Path, fingerprint: str, saved: State | None = None) -> None:
        """`saved` is what the file holds, if there has been time to edit since."""
        saved = saved or self.state
        self.source = Opened(saved.world, path, fingerprint=fingerprint)
        self._saved_lesson, self._is_of_a_lesson = saved.lesson, saved.lesson is not None
        if (saved.lesson or saved.world) is (self.lesson or self.world):
            self._seal()  # what was saved must stay a point in the history
            self.state = self.state.settling()
            self.history.setClean()
        else:
            self.history.resetClean()
        self.lesson_changed.emit()
        self.standing_changed.emit()

    def _with_world(self, world: AnyWorld, *moves: Rearranging) -> State:
        lesson, place, now = self.lesson, self.place, self.state
        if lesson is None:
            return State(world)
        # Which policy is followed is a choice of what to show, and a slide takes it only when it is updated.
        if _but_for_policy(world, lesson.world_at(place)):
            return (now._replace(is_trial=False).settling() if now.is_trial else now)._replace(world=world)
        moves = moves or implied_by(now.world, world)
        if self.only_tries:
            return now._replace(world=world, is_trial=True, moves=now.moves + moves if now.is_trial else moves)
        sharing = lesson.slides_of(lesson.slides[place.slide].world)
        edited = with_world_edited(following(lesson, sharing, moves), place, world)
        check_lesson_can_be_saved(edited, lesson)
        return now._replace(world=world, lesson=edited, moves=now.moves + moves)

    def _record(
        self, label: str, state: State, gesture: object, coins: Mapping[Position, Position] | None = None
    ) -> None:
        last = self._last
        if gesture is not None and last and last.gesture is gesture and last.states:
            last.states = (last.states[0], state)
            self._show(state)
        else:
            self._seal()
            self._last = Change(self.state, state, gesture, coins or {})
            self.history.push(UndoStep(label, self._last, self._replay))

    def _can_be_saved(self, world: AnyWorld) -> bool:
        """Tells the user if it cannot. Painting changes none of the parts that can be large."""
        growing = ("name", "notes", "cells", "policies", "transitions", "parameters")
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

    def _replay(self, change: Change, forward: bool) -> None:
        if not forward:
            self.interrupted.emit()
        self._show(change.applied_to(self.state, forward))
        if moves := change.moves_of_coins(forward):
            self.coins_moved.emit(moves)

    def _show(self, state: State) -> None:
        before, self.state = self.state, state
        self._tell_of(before)
        if state.lesson and before.lesson:
            now, then = state.lesson.stop_at(state.place), before.lesson.stop_at(before.place)
            if now.view != then.view or state.place != before.place or state.withholds != before.withholds:
                self.arrived.emit(None)

    def _tell_of(self, before: State) -> None:
        now = self.state
        if now.withholds != before.withholds:  # nothing that was worked out may stay, even for the same world
            self.replaced.emit()
            self.changed.emit()
        elif now.world is not before.world:
            if _world_name(now) != _world_name(before):
                self.replaced.emit()
            self.changed.emit()
        if now.lesson or before.lesson:
            self.lesson_changed.emit()
            self.standing_changed.emit()


def _state_of(opened: Opened | OpenedLesson) -> State:
    if isinstance(opened, Opened):
        return State(opened.world)
    return State(opened.lesson.world_at(Place()), opened.lesson, settled=opened.lesson)


def _source_of(opened: Opened | OpenedLesson) -> Opened:
    if isinstance(opened, Opened):
        return opened
    return Opened(opened.lesson.world_at(Place()), opened.path, opened.notice, fingerprint=opened.fingerprint)


def _world_name(state: State) -> str | None:
    return state.lesson.slides[state.place.slide].world if state.lesson else None


def _but_for_policy(world: AnyWorld, other: AnyWorld) -> bool:
    return (
        world.policies == other.policies and world.same_dynamics(other) and world.replace(policy=other.policy) == other
    )
