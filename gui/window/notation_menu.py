"""View > Notation: the decimals, names and symbols of the teacher's slides."""

from dataclasses import replace
from typing import Any

from ...model.basics.notation import LETTERS, Book, Notation
from ...model.basics.numbers import counted, fixed
from ..actions.registry import Item, Menu
from ..lab import Lab

_DECIMALS_OFFERED = range(7)
_EXAMPLE = 3.3089963  # the first value in the best-known figure of Sutton and Barto


def notation_menu(lab: Lab) -> Menu:
    def choice(text: str, tip: str, **chosen: Any) -> Item:
        def choose() -> None:
            lab.set_notation(replace(lab.view.value.notation, **chosen))

        return Item(text, choose, tip=tip, checked=lambda: chosen.items() <= vars(lab.view.value.notation).items())

    def book_choice(book: Book) -> Item:
        notation, letters = Notation(book=book), LETTERS[book]
        symbols = [notation.v("*").html, notation.q("*").html, notation.v("π").html, letters.transition]
        return choice(letters.title, ", ".join(symbols), book=book)

    return Menu(
        "&Notation",
        [
            *map(book_choice, Book),
            None,
            choice("Up, Right, Down, Left", "The names of a grid's actions", compass=False),
            choice("North, East, South, West", "The names of a grid's actions", compass=True),
            None,
            choice("Automatic Decimals", "As many as suit the values", decimals=None),
            *(
                choice(counted(count, "Decimal"), f"Values read like {fixed(_EXAMPLE, count)}", decimals=count)
                for count in _DECIMALS_OFFERED
            ),
        ],
    )
