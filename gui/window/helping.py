"""The Help menu."""

from ..dialogs.help import CANVAS_KEYS, GRAPH_KEYS, Shortcuts, Tour, shortcuts_of
from . import presentation
from .layout import WindowLayout


def show_tour(window: WindowLayout) -> None:
    if window.findChild(Tour):
        return
    window.panels.fold(False)
    stops = [
        (
            window.centre,
            "The world",
            "Each number is exact: the discounted return to expect from that cell. Arrows show the policy. "
            "Both follow every change at once.",
        ),
        (
            window.paints,
            "Paint",
            "Choose a kind of cell, or press 1 to 6, and drag on the grid. "
            "The right button erases, Ctrl+Z takes back anything, and Esc puts the brush down.",
        ),
        (
            window.panels.parameters_area,
            "Tune",
            "Set how moves slip, what each cell pays, and how much the future counts. "
            "Fields take fractions such as 1/3.",
        ),
        (
            window.inspector,
            "Ask why",
            "Point at a cell to see each action's Q, and the Bellman equation with that cell's own numbers.",
        ),
        (
            window.tabs,
            "Watch it happen",
            "Play an episode. With the tabs below, release a crowd, step an algorithm, vary a parameter, "
            "train a learner, or mark homework. Their tables and charts are in a drawer.",
        ),
        (
            window.tools,
            "And more",
            "The first button opens the examples. "
            "Here too are the overlays, and the policy that everything follows. F5 is for the projector.",
        ),
    ]
    Tour(window.lab, stops)


def show_shortcuts(window: WindowLayout) -> None:
    menus = {title: keys for title, actions in window.commands.under.items() if (keys := shortcuts_of(actions))}
    pictures = {"On the canvas": CANVAS_KEYS, "On a table's graph": GRAPH_KEYS}
    Shortcuts(window.lab, {**pictures, **menus, "While presenting": presentation.KEYS}).show()
