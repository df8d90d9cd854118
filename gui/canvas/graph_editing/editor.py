"""The edits that can be made on a graph. One that is under way is shown there, and reaches the document at its end."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QObject, QRect, QRectF, Signal, Slot
from PySide6.QtWidgets import QWidget

from ....model.basics.numbers import counted, quoted
from ....model.files.table_cells import number_from, text_of
from ....model.picture.graph_layout import GraphLayout
from ....model.picture.graph_parts import Part, is_drawn_whole
from ....model.picture.graph_positions import Position
from ....model.picture.plane import Point, bezier_point
from ....model.world import TableWorld, Transition, as_table_world, graph_edits
from ....model.world.table_renaming import Named, check_new_name
from ...dialogs.renaming import rename
from ...lab import Lab
from ..toolbox import Toolbox
from .form import Form

_LISTED = 5  # chances or states, in a remark


class GraphEditor(QObject):
    changed = Signal()

    def __init__(self, view: QWidget, lab: Lab, toolbox: Toolbox, layout: Callable[[], GraphLayout | None]) -> None:
        super().__init__(view)
        self._view, self._lab, self._toolbox, self._layout = view, lab, toolbox, layout
        self.pending: TableWorld | None = None  # the table as it would be if the edit ended now
        self.in_hand: Part | None = None  # the action or outcome that was clicked
        self.form: Form | None = None
        self._nudging: tuple[str, object] | None = None  # a state, and the gesture of the keys that are moving it
        for signal in (lab.document.changed, lab.document.interrupted, toolbox.changed):
            signal.connect(self.cancel)

    @property
    def table(self) -> TableWorld | None:
        """The document's, if it can be edited here and now.

        While a question is on show, clicks answer it. A tab may show an earlier table, whose rows are other ones.
        """
        lab = self._lab
        if self._toolbox.is_locked or lab.answering.posed or lab.stage.picker:
            return None
        table, shown = as_table_world(lab.document.world), lab.stage.scene.table
        is_on_show = table and shown and (shown.rows is table.rows or shown.rows == table.rows)
        return table if is_on_show else None

    @property
    def can_move(self) -> bool:
        """A table that is drawn a part at a time has no lasting places."""
        return self.table is not None and is_drawn_whole(self.table)

    @property
    def can_arrange(self) -> bool:
        table = as_table_world(self._lab.document.world)
        return bool(table and table.positions)

    @property
    def subject(self) -> Part | None:
        """What a command is for: the part in hand, or else the pinned state."""
        table, pinned = self.table, self._lab.stage.pinned
        if table is None:
            return None
        return self.in_hand or (Part(pinned) if isinstance(pinned, str) and table.contains(pinned) else None)

    def take(self, part: Part | None) -> None:
        self.in_hand, self._nudging = part, None
        self.changed.emit()

    @Slot()
    def cancel(self) -> None:
        if self.form:
            self.form.finish(False)
        self.pending = self.in_hand = None
        self.changed.emit()

    def carry(self, state: str, to: Point) -> None:
        if self.can_move and (layout := self._layout()):
            self.pending = self._settled({state: layout.position_at(to)})
            self.changed.emit()

    def put_down(self) -> None:
        moved, self.pending = self.pending, None
        if moved:
            self._edit("move state", lambda: moved)

    def nudge(self, state: str, by: Point) -> None:
        """A run of nudges is one undo step."""
        if self.can_move and (layout := self._layout()):
            if not self._nudging or self._nudging[0] != state:
                self._nudging = (state, object())
            moved = self._settled({state: layout.position_at(layout.states[state] + by)})
            self._lab.document.edit("move state", moved, self._nudging[1])

    def arrange(self) -> None:
        if table := self.table:
            self._edit("arrange states", lambda: table.replace(positions={}))

    def delete(self, part: Part) -> None:
        table = self._settled()
        if (row := part.row) is not None:
            self._edit("delete transition", lambda: graph_edits.remove_transition(table, row))
        elif (action := part.action) is not None:
            self._edit("delete action", lambda: graph_edits.remove_action(table, part.state, action))
        else:
            self._edit("delete state", lambda: graph_edits.remove_state(table, part.state))
        if gone := [state for state in table.states if not self._lab.document.world.contains(state)]:
            self._lab.notify(f"Deleted {counted(len(gone), 'state')}: {', '.join(map(quoted, gone[:_LISTED]))}.")

    def draw_from_subject(self) -> None:
        if (part := self.subject) and self._view.isVisible():
            self.draw(part.whole_action)
        else:
            self._lab.notify("First choose a state on the graph, with a click or the arrow keys.")

    def draw(self, origin: Part, to: str | Point | None = None) -> None:
        """A new action from a state, or a further outcome from an action. At a point, it leads to a new state."""
        table, layout, source = self._settled(), self._layout(), origin.state
        spot = layout.position_at(to) if layout and isinstance(to, Point) and self.can_move else None
        target = to if isinstance(to, str) else graph_edits.new_state_name(table)
        action = origin.action or graph_edits.new_action_name(table, source, target)
        offered = text_of(graph_edits.usual_chance(table, source, action))

        def added(form: Form) -> tuple[TableWorld, str]:
            nonlocal offered
            if form.text("Chance") == offered and not form.fields["Chance"].isModified():  # it follows the action
                offered = text_of(graph_edits.usual_chance(table, source, form.text("Action")))
                form.fields["Chance"].setText(offered)
            entry = _entry_in(form, source)
            world = graph_edits.add_transition(table, entry)
            if spot and not table.contains(entry.to):
                world = graph_edits.placed(world, {entry.to: spot})
            rows = graph_edits.rows_of(world, source, entry.action)
            self.in_hand = Part(source, entry.action, rows[-1])
            return world, _remark(world, rows)

        texts = {"Action": action, "To": target, "Chance": offered, "Reward": "0"}
        first = "Action" if origin.action is None else "Chance" if isinstance(to, str) else "To"
        self._ask("add transition", f"From {quoted(source)}", texts, first, added)

    def retype(self, part: Part) -> None:
        """A state's name, an action's, or all of an outcome."""
        table = self._settled()
        if part.row is not None:
            self._retype_outcome(table, part.row)
        elif (action := part.action) is not None:

            def with_name(form: Form) -> tuple[TableWorld, str]:
                world = graph_edits.rename_action_here(table, part.state, action, form.text("Name"))
                self.in_hand = Part(part.state, form.text("Name"))
                return world, ""

            self._ask("rename action", f"Action of {quoted(part.state)}", {"Name": action}, "Name", with_name)
        else:
            self._rename_state(table, part.state)

    def _retype_outcome(self, table: TableWorld, row: int) -> None:
        was = table.transitions[row]
        texts = {"Action": was.action, "To": was.to, "Chance": text_of(was.p), "Reward": text_of(was.reward)}

        def changed(form: Form) -> tuple[TableWorld, str]:
            entry = _entry_in(form, was.source)
            if form.text("Chance") == texts["Chance"]:  # the field may have fewer digits
                entry = replace(entry, p=was.p)
            if form.text("Reward") == texts["Reward"]:
                entry = replace(entry, reward=was.reward)
            world = graph_edits.change_transition(table, row, entry)
            self.in_hand = Part(was.source, entry.action, row)
            return world, _remark(world, graph_edits.rows_of(world, was.source, entry.action))

        is_certain = len(graph_edits.rows_of(table, was.source, was.action)) == 1
        self._ask("edit transition", f"From {quoted(was.source)}", texts, "Reward" if is_certain else "Chance", changed)

    def _rename_state(self, table: TableWorld, state: str) -> None:
        """It goes by way of the document, where a lesson's slides follow the new name."""

        def attempt(form: Form) -> str:
            check_new_name(table, Named.STATE, state, form.text("Name"))
            return ""

        def finish(is_kept: bool) -> None:
            self.form = None
            if is_kept and form.text("Name") != state:
                rename(self._lab, Named.STATE, state, form.text("Name"))
            self.take(None)

        self.cancel()
        form = Form(self._view, "Rename the state", {"Name": state}, attempt)
        form.finished.connect(finish)
        self._open(form, "Name", Part(state))

    def _ask(
        self,
        name: str,
        title: str,
        texts: Mapping[str, str],
        first: str,
        edit: Callable[[Form], tuple[TableWorld, str]],
    ) -> None:
        """`edit` makes the table of what has been typed, and a remark on it."""
        self.cancel()
        unchanged = self._settled()

        def attempt(form: Form) -> str:
            self.pending, remark = edit(form)
            self.changed.emit()
            return remark

        def finish(is_kept: bool) -> None:
            world, self.pending, self.form = self.pending, None, None
            if is_kept and world and world != unchanged:
                self._edit(name, lambda: world)
            self.take(None)

        form = Form(self._view, title, texts, attempt)
        form.finished.connect(finish)
        self._open(form, first)

    def _open(self, form: Form, first: str, state: Part | None = None) -> None:
        """By the state, or else by what the form has taken in hand."""
        self.form = form
        form.abandoned.connect(lambda fault: self._lab.notify(f"That cannot be done: {fault}."))
        form.open(first)
        part = state or self.in_hand
        if part is None or (layout := self._layout()) is None:
            return
        dot = layout.dot_of(part.state, part.action) if part.action is not None else None
        ends = {part.state, *(outcome.to for outcome in dot.outcomes)} if dot else {part.state}
        circles = {state: _round(at, layout.radius + 6) for state, at in layout.states.items()}
        lines = {line: _round(bezier_point(arc, 0.5), 24) for line, arc in (layout.spokes | layout.arcs).items()}
        subject = [circles[state] for state in ends & circles.keys()]
        if dot:
            subject += [rect for line, rect in lines.items() if line.whole_action == dot.part]
            subject.append(_round(layout.dots[dot.part], 30))
        form.stand_by(subject, [*circles.values(), *(_round(at, 20) for at in layout.dots.values())])

    def _settled(self, moved: Mapping[str, Position] | None = None) -> TableWorld:
        """The table with each state placed where it now stands, so that an edit shuffles none of them."""
        table, layout = as_table_world(self._lab.document.world), self._layout()
        assert table
        if layout is None or not is_drawn_whole(table):
            return table
        return graph_edits.placed(table, {**layout.placed, **(moved or {})})

    def _edit(self, name: str, change: Callable[[], TableWorld]) -> None:
        self._nudging = None
        with self._lab.document.refusing():
            self._lab.document.edit(name, change())
        self.changed.emit()


def _entry_in(form: Form, source: str) -> Transition:
    chance, reward = number_from("p", form.text("Chance")), number_from("reward", form.text("Reward"))
    return Transition(source, form.text("Action"), form.text("To"), chance, reward)


def _remark(world: TableWorld, rows: list[int]) -> str:
    """On an action's chances, which may have changed to make room."""
    if lack := next((lack for lack in world.lacks if rows[0] in lack.rows), None):
        return f"{lack.sentence[0].upper()}{lack.sentence[1:]}."
    entries = [world.transitions[row] for row in rows]
    listed = ", ".join(f"{text_of(entry.p)} to {quoted(entry.to)}" for entry in entries[:_LISTED])
    return f"Chances: {listed}{'…' if len(rows) > _LISTED else '.'}" if len(rows) > 1 else ""


def _round(at: Point, reach: float) -> QRect:
    return QRectF(at.x - reach, at.y - reach, 2 * reach, 2 * reach).toRect()
