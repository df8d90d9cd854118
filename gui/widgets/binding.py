"""Ties a control to a field of the view, both ways: the control keeps no setting of its own."""

from collections.abc import Callable, Sequence
from typing import Any

from ..view_state import ViewPart
from .basics import Button, Choice, Slider
from .number_field import NumberField


def bind_number(part: ViewPart[Any], name: str, field: NumberField, may_be_empty: bool = False) -> NumberField:
    def take(number: float | None = None) -> None:
        part.change(**{name: number})

    field.on_edit(take, take if may_be_empty else None)
    _follow(part, name, field.show_number)
    return field


def bind_choice(part: ViewPart[Any], name: str, choice: Choice, **alongside: object) -> Choice:
    """A choice by the user also sets the fields `alongside`."""
    choice.on_choice(lambda chosen: part.change(**{name: chosen}, **alongside))
    _follow(part, name, choice.choose)
    return choice


def bind_switch(part: ViewPart[Any], name: str, button: Button) -> Button:
    button.checkable().clicked.connect(lambda: part.change(**{name: button.isChecked()}))
    _follow(part, name, button.setChecked)
    return button


def bind_slider(part: ViewPart[Any], name: str, slider: Slider, stops: Sequence[float]) -> Slider:
    """The slider stands at the nearest of its stops."""

    def show(number: float) -> None:
        slider.show_value(min(range(len(stops)), key=lambda index: abs(stops[index] - number)))

    slider.setMaximum(len(stops) - 1)
    slider.valueChanged.connect(lambda index: part.change(**{name: stops[index]}))
    _follow(part, name, show)
    return slider


def _follow(part: ViewPart[Any], name: str, show: Callable[[Any], object]) -> None:
    show(getattr(part.value, name))
    part.watch(lambda: show(getattr(part.value, name)), name)
