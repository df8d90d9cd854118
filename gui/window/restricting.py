"""Which commands a handout offers, and which are of no use on an unsolved world."""

from PySide6.QtCore import QObject, Slot

from .layout import WindowLayout

# Only what is named here is offered, so that no new command can give an answer away by oversight.
_IN_A_HANDOUT = (
    *("New", "Open", "Save", "Save As", "Quit", "Undo", "Redo", "Export Lesson"),
    *(
        "Zoom In",
        "Zoom Out",
        "Fit",
        "Plot Against the State",
        "Present",
        "Next",
        "Previous",
        "Next Slide",
        "Previous Slide",
    ),
    *("System", "Light", "Dark", "Manual", "Shortcuts", "About Gridworld Lab"),
)
_ON_A_WORKED_EXAMPLE = ("View", "Run")  # whole menus, for a handout's slides of worlds that are not asked about
_FOR_A_SOLUTION = ("Hide Answers", "Tables and Charts", "Large Backup Diagram", "Policy Table")


class Restrictions(QObject):
    def __init__(self, window: WindowLayout) -> None:
        super().__init__(window)
        self._window, self._document = window, window.lab.document
        self._applied = (False, False, False)
        self._document.lesson_changed.connect(self._apply)

    @Slot()
    def _apply(self) -> None:
        document, window, commands = self._document, self._window, self._window.commands
        now = (document.is_a_handout, document.withholds, window.lab.answering.can_show_key)
        if now == self._applied:
            return
        self._applied = is_a_handout, withholds, can_show_key = now
        useless = [*commands.under["Run"], *(commands[name] for name in _FOR_A_SOLUTION)]
        commands.lock(useless if withholds else [], by=self)
        offered = [commands[name] for name in (*_IN_A_HANDOUT, *["Show Key"] * can_show_key)]
        if not withholds:
            offered += [action for menu in _ON_A_WORKED_EXAMPLE for action in commands.under[menu]]
        window.tabs.chart_menu.menuAction().setVisible(not is_a_handout)
        commands.offer_only(offered if is_a_handout else None)
