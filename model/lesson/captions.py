"""Captions with live figures in braces, such as "The start is worth {v(start):2}".

Anything else in braces is plain text. A caption is only ever matched against the table of figures, and never run.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ..basics.notation import MOST_DECIMALS
from ..picture.colours import PAPER
from ..view.display import Display
from ..view.showing import Showing
from ..view.view import View
from ..world import AnyWorld
from ..world.sweepable import COINS, HORIZON
from .arguments import Arguments
from .quotable import FIGURES, PARAMETER_GROUPS, Figure, Quote, parameter
from .sources import HIDDEN, Sources, Unquotable

_IN_BRACES = re.compile(
    r"\{ *(?P<name>[\w.]+\*?) *(?:\((?P<arguments>[^{}]*)\) *)?(?:: *(?P<decimals>[0-9]{1,2}) *)?\}"
)


class Piece(NamedTuple):
    text: str
    is_figure: bool = False


def filled(caption: str, sources: Sources) -> str:
    """The caption as the class reads it. With no window, the sources are `Sources.of(Still(world, view))`."""
    return "".join(piece.text for piece in pieces_of(caption, sources))


def pieces_of(caption: str, sources: Sources) -> list[Piece]:
    return _split(caption, partial(_written, sources))


def with_blanks(caption: str, blank: str = "…") -> str:
    """For where there are no figures to be had, as in a list of slides."""
    return "".join(piece.text for piece in pieces_with_blanks(caption, blank))


def pieces_with_blanks(caption: str, blank: str) -> list[Piece]:
    return _split(caption, lambda figure, match: blank)


def with_parameters_only(caption: str, world: AnyWorld) -> str:
    """For a world that is left unsolved: every other figure is hidden."""
    view, showing = View(), Showing()
    sources = Sources(Display(world, None, view, showing, PAPER), view, None, showing)

    def written(figure: Figure, match: re.Match[str]) -> str:
        return HIDDEN if match["name"] in FIGURES else _written(sources, figure, match)

    return "".join(piece.text for piece in _split(caption, written))


def with_arguments(caption: str, change: Callable[[str], str]) -> str:
    """With what stands between each live figure's brackets rewritten."""

    def written(figure: Figure, match: re.Match[str]) -> str:
        if match["arguments"] is None or not figure.names_places:
            return match[0]
        begin, end = match.span("arguments")
        return caption[match.start() : begin] + change(match["arguments"]) + caption[end : match.end()]

    return "".join(piece.text for piece in _split(caption, written))


def with_figure_renamed(caption: str, old: str, new: str | None, plain: str) -> str:
    """With no new name, the `plain` text stands in its place."""

    def written(figure: Figure, match: re.Match[str]) -> str:
        if match["name"] != old:
            return match[0]
        return match[0].replace(old, new, 1) if new else plain

    return "".join(piece.text for piece in _split(caption, written))


def _split(caption: str, write: Callable[[Figure, re.Match[str]], str]) -> list[Piece]:
    pieces, done = [], 0
    for match in _IN_BRACES.finditer(caption):
        figure = _figure_named(match["name"])
        if figure and figure.has_arguments == (match["arguments"] is not None):
            pieces += [Piece(caption[done : match.start()]), Piece(write(figure, match), is_figure=True)]
            done = match.end()
    return [piece for piece in (*pieces, Piece(caption[done:])) if piece.text]


def _figure_named(name: str) -> Figure | None:
    if name in ("gamma", HORIZON, COINS) or name.startswith(PARAMETER_GROUPS):
        return Figure(partial(parameter, name), has_arguments=False)
    return FIGURES.get(name)


def _written(sources: Sources, figure: Figure, match: re.Match[str]) -> str:
    decimals = min(int(match["decimals"]), MOST_DECIMALS) if match["decimals"] else None
    try:
        arguments = Arguments(match["arguments"] or "", sources)
        text = figure.write(Quote(sources, arguments, decimals))
        arguments.finish()
    except Unquotable as instead:
        return str(instead)
    return text
