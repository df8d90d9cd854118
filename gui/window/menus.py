"""The menus and the toolbar, as data."""

from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from ...model.export.formats import EXPORTS
from ...model.picture.scene import Overlay
from ...model.picture.state_plot.numbering import is_plotted, numbered_states
from ...model.view.hiding import unless_hidden
from ...model.view.settings import InspectorSettings
from ...model.world import Labels
from ...model.world.clips import Turn
from ..actions.registry import Item, Menu
from ..canvas.tools.base import Tool
from ..dialogs.manual import About, Manual
from ..styling import APPEARANCES
from ..view_state import ViewPart
from .helping import show_shortcuts, show_tour
from .layout import WindowLayout
from .lesson_menu import lesson_menu
from .notation_menu import notation_menu
from .presentation import Presentation

Key = QKeySequence.StandardKey
OVERLAYS = {
    Overlay.VALUES: ("Values", "V", "Each state's expected discounted return"),
    Overlay.POLICY: ("Policy", "P", "The action that is followed is solid, and its ties are faint"),
    Overlay.Q: ("Q", "Q", "The value of each action; the best is underlined"),
    Overlay.REWARDS: ("Rewards", "W", "What every cell pays"),
    Overlay.VISITS: ("Visits", "T", "How often an episode is in each state, from the Episodes tab's sample"),
    Overlay.LOSS: ("Loss", "L", "How much less than the optimum the chosen policy earns"),
}
SHOWN_BY_A_PRESENTER = (*(text for text, _, _ in OVERLAYS.values()), "Hide Answers", "Large Backup Diagram", "Fit")


def menus(window: WindowLayout, presentation: Presentation) -> list[Menu]:
    view, others = _view(window, presentation), (_run(window), lesson_menu(window), _help(window))
    return [_file(window), _edit(window), _world(window), _policy(window), view, *others]


def _export(window: WindowLayout) -> Menu:
    exporting = window.exporting
    lesson = Item("&Lesson…", exporting.export_lesson, tip="As a PDF or pictures", enabled=exporting.can_export_lesson)
    entries: list[Item | QMenu | None] = [lesson, None]
    for group in EXPORTS:
        for export in group:
            run, can_run = partial(exporting.export, export), partial(exporting.can_export, export)
            entries.append(Item(export.menu_text, run, export.shortcut or (), tip=export.tip, enabled=can_run))
        entries.append(None)
    return Menu("E&xport", [*entries, window.tabs.chart_menu])


def _file(window: WindowLayout) -> Menu:
    filing, watcher = window.filing, window.lab.watcher
    return Menu(
        "&File",
        [
            Item("&New…", filing.new, Key.New),
            Item("New &Table MDP", filing.new_table, tip="Named states and their transitions, with no grid"),
            Item("&Open…", filing.choose_file, Key.Open, "open"),
            filing.recent_menu,
            Item(
                "&Examples…", filing.choose_example, "Ctrl+E", "examples", "Textbook worlds, and lessons to teach with"
            ),
            None,
            Item(
                "&Watch a File…",
                window.watch_bar.choose_file,
                tip="Show your program's values, Q or policy on this world, and follow them as they change",
                enabled=lambda: watcher.is_allowed,
            ),
            Item("Stop Watc&hing", watcher.stop, enabled=lambda: watcher.watch),
            None,
            Item("&Save", filing.save, Key.Save, "save"),
            Item("Save &As…", filing.save_as, "Ctrl+Shift+S"),
            _export(window),
            None,
            Item("&Quit", window.close, "Ctrl+Q", after_typing=False),
        ],
    )


def _edit(window: WindowLayout) -> Menu:
    lab, editing, toolbox = window.lab, window.editing, window.toolbox
    history, table = lab.document.history, window.transitions

    def on_grid() -> bool:
        return lab.document.grid is not None

    def copy() -> None:
        (editing if on_grid() else table).copy()

    def cut() -> None:
        (editing if on_grid() else table).cut()

    def paste() -> None:
        (table if table.table.hasFocus() else editing).paste()

    def tool_item(tool: Tool) -> Item:
        return Item(
            tool.title,
            lambda: toolbox.use(tool),
            tool.key or (),
            tool.icon,
            tool.tip,
            lambda: toolbox.tool is tool,
            on_grid,
        )

    return Menu(
        "&Edit",
        [
            Item("&Undo", history.undo, Key.Undo, "undo", enabled=history.canUndo, after_typing=False),
            Item(
                "&Redo",
                history.redo,
                (Key.Redo, "Ctrl+Shift+Z", "Ctrl+Y"),
                "redo",
                enabled=history.canRedo,
                after_typing=False,
            ),
            None,
            Item("Cu&t", cut, Key.Cut, enabled=lambda: lab.stage.selection or not on_grid()),
            Item("&Copy", copy, Key.Copy),
            Item("Copy as &Image", window.exporting.copy_image, "Ctrl+Shift+C", enabled=lambda: lab.solver.study),
            Item("&Paste", paste, Key.Paste),
            Item("&Delete", editing.delete, (Key.Delete, "Backspace"), enabled=lambda: lab.stage.selection),
            Item("Select &All", editing.select_all, Key.SelectAll, enabled=on_grid),
            Item("Rena&me…", table.rename, "Ctrl+F2", tip="A table's state or action", enabled=lambda: not on_grid()),
            None,
            Item("Flip &Horizontally", lambda: editing.turn(Turn.MIRROR), "X", enabled=on_grid),
            Item("Flip &Vertically", lambda: editing.turn(Turn.FLIP), "Y", enabled=on_grid),
            Item("Rotate Right", lambda: editing.turn(Turn.CLOCKWISE), "Z", enabled=on_grid),
            Item("Rotate Left", lambda: editing.turn(Turn.ANTICLOCKWISE), "Shift+Z", enabled=on_grid),
            None,
            Menu("T&ool", [tool_item(tool) for tool in toolbox.tools]),
            Menu("Pai&nt", list(window.paints.paints.values())),
        ],
    )


def _world(window: WindowLayout) -> Menu:
    document, graph = window.lab.document, window.centre.graph.editor

    def labels_item(labels: Labels) -> Item:
        return Item(
            labels.description,
            lambda: document.set("change labels", labels=labels),
            checked=lambda: bool(document.grid and document.grid.labels is labels),
            enabled=lambda: document.grid,
        )

    return Menu(
        "&World",
        [
            Item("&Resize…", window.editing.resize, "Ctrl+Shift+R", enabled=lambda: document.grid),
            Item("&Cell Settings", window.show_cell_settings, "C", enabled=lambda: document.grid),
            Item("&Discount", lambda: window.go_to(window.parameters.gamma), "G"),
            Item("Name and &Notes", lambda: window.go_to(window.notes.name), "F2"),
            Menu("Cell &Labels", [labels_item(labels) for labels in Labels]),
            None,
            Item(
                "Add &Transition…",
                graph.draw_from_subject,
                "Ctrl+Shift+T",
                tip="On a table's graph, from the state that is pinned. Or drag from a state's +.",
                enabled=lambda: not document.grid,
            ),
            Item(
                "&Arrange States Automatically",
                graph.arrange,
                tip="Forget where a table's states were dragged to",
                enabled=lambda: graph.can_arrange,
            ),
        ],
    )


def _policy(window: WindowLayout) -> Menu:
    bar, lab = window.policy_bar, window.lab

    def is_own() -> bool:
        return lab.document.world.policy.kind is None

    def can_copy() -> bool:
        """The copy would be one's own policy, which is never hidden."""
        return unless_hidden(lab.view.value, lab.solver.study) is not None

    return Menu(
        "&Policy",
        [
            Item("&New Policy", bar.new_policy, tip="Start with no arrows, and paint your own"),
            Item("&Copy the Policy on Show", bar.copy_policy, enabled=can_copy),
            Item("&Rename Policy…", bar.rename_policy, enabled=is_own),
            Item("&Delete Policy", bar.delete_policy, enabled=is_own),
            None,
            Item("Policy &Table…", bar.show_table, "Ctrl+T", "table", "Read or type every chance π(a | s)"),
        ],
    )


def _view(window: WindowLayout, presentation: Presentation) -> Menu:
    lab, view, canvas = window.lab, window.lab.view, window.canvas

    panels, drawer = window.panels, window.tabs.panels
    inspector: ViewPart[InspectorSettings] = ViewPart(view, "inspector")
    inspector.watch(window.commands.refresh, "large")

    def overlay_item(overlay: Overlay) -> Item:
        def is_on() -> bool:
            return lab.stage.display.shows(overlay)

        def can_switch() -> bool:
            is_optimal = lab.document.world.policy.name == "optimal" and not lab.stage.shows_watched_file
            loses_nothing = overlay is Overlay.LOSS and is_optimal
            return lab.stage.display.can_switch(overlay) and (is_on() or not loses_nothing)

        text, key, tip = OVERLAYS[overlay]
        return Item(
            text, lambda: view.set(view.value.with_overlay(overlay, not is_on())), key, "", tip, is_on, can_switch
        )

    def switch_plot() -> None:
        view.change(drawn_as="graph" if is_plotted(lab.document.world, view.value.drawn_as) else "plot")

    def appearance_item(name: str) -> Item:
        return Item(name, lambda: lab.set_appearance(name), checked=lambda: lab.styling.appearance == name)

    hide_tip = "Let the class predict. A click reveals one cell; this again reveals all."
    return Menu(
        "&View",
        [
            *map(overlay_item, OVERLAYS),
            Item(
                "Hide Answers",
                lambda: view.set(view.value.with_answers_hidden(not view.value.hidden)),
                "H",
                "hide",
                hide_tip,
                lambda: view.value.hidden,
            ),
            Item(
                "Show &Key",
                lambda: lab.answering.show_key(not lab.answering.shows_key),
                "Ctrl+K",
                tip="Put a right answer in the blanks of this question",
                checked=lambda: lab.answering.shows_key,
                enabled=lambda: lab.answering.can_show_key,
            ),
            None,
            Item(
                "Plot A&gainst the State",
                switch_plot,
                "Ctrl+L",
                tip="For a table whose states are numbers: its values and its policy, in place of its graph",
                checked=lambda: is_plotted(lab.document.world, view.value.drawn_as),
                enabled=lambda: numbered_states(lab.document.world),
            ),
            Item("Zoom &In", lambda: canvas.zoom(1.3), (Key.ZoomIn, "Ctrl+=")),
            Item("Zoom &Out", lambda: canvas.zoom(1 / 1.3), Key.ZoomOut),
            Item("&Fit", canvas.fit, "Ctrl+0", "fit", "Ctrl+wheel zooms, and the middle button pans"),
            None,
            Item(
                "&Tables and Charts",
                lambda: drawer.change(drawer=not drawer.value.drawer),
                ("J", "F3"),
                checked=lambda: drawer.value.drawer,
            ),
            Item(
                "&Large Backup Diagram",
                lambda: inspector.change(large=not inspector.value.large),
                tip="The inspector's diagram, beside the world",
                checked=lambda: inspector.value.large,
            ),
            Item(
                "Fold Panels Awa&y",
                lambda: panels.fold(not panels.is_folded),
                ("M", "F4"),
                "fold",
                "Give the world the whole window",
                lambda: panels.is_folded,
            ),
            Item(
                "&Present",
                presentation.toggle,
                ("F5", "Shift+F5"),
                "present",
                "Full screen and large type, for a projector and a clicker",
            ),
            _layers(window),
            notation_menu(lab),
            Menu("&Appearance", [appearance_item(name) for name in APPEARANCES]),
        ],
    )


def _layers(window: WindowLayout) -> Menu:
    choice, document = window.lab.layers, window.lab.document

    def counts_steps() -> bool:
        return choice.can_choose and document.world.horizon is not None

    return Menu(
        "Lay&ers",
        [
            Item("&Fewer Steps Left", lambda: choice.add_steps(-1), "[", enabled=counts_steps),
            Item("&More Steps Left", lambda: choice.add_steps(1), "]", enabled=counts_steps),
            None,
            Item(
                "Layers &Side by Side",
                lambda: choice.set_side_by_side(not choice.is_side_by_side),
                "\\",
                tip="For a world with coins, keys or a horizon",
                checked=lambda: choice.is_side_by_side,
                enabled=lambda: choice.can_stand_side_by_side,
            ),
            Item("&Next Layer", choice.next_pane, "F6", enabled=lambda: choice.is_side_by_side),
        ],
    )


def _run(window: WindowLayout) -> Menu:
    tabs, solver = window.tabs, window.lab.solver
    return Menu(
        "&Run",
        [
            Item("&Play or Pause", lambda: tabs.current.toggle(), "Space"),
            Item("Step &Forward", lambda: tabs.current.step(True), "."),
            Item("Step &Back", lambda: tabs.current.step(False), ","),
            Item("&Restart", lambda: tabs.current.restart(), "Ctrl+R"),
            Item("&New Episode", lambda: tabs.open(tabs.rollout).new_episode(), "N"),
            Item("&Drive It Yourself", lambda: tabs.open(tabs.rollout).drive.click(), "D"),
            None,
            *(
                Item(f"{panel.title} Tab", partial(tabs.open, panel), f"Ctrl+{n}")
                for n, panel in enumerate(tabs.pages, 1)
            ),
            None,
            Item("&Solve Again", solver.solve, enabled=lambda: solver.trouble),
        ],
    )


def _help(window: WindowLayout) -> Menu:
    return Menu(
        "&Help",
        [
            Item("&Tour", lambda: show_tour(window), "F1"),
            Item("&Manual", lambda: Manual(window.lab).show(), "Shift+F1"),
            Item("&Shortcuts", lambda: show_shortcuts(window), "Ctrl+/"),
            None,
            Item("&About Gridworld Lab", lambda: About(window.lab).show()),
        ],
    )
