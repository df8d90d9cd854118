"""A worksheet for students and its answer key, each one A4 page."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from ...model.analysis.describe import policy_in_words, rules_in_words
from ...model.analysis.study import Study
from ...model.basics.arrays import Bools
from ...model.basics.errors import InputError
from ...model.basics.notation import PLAIN, Notation
from ...model.basics.numbers import counted
from ...model.picture.colours import BLACK_AND_WHITE as INK
from ...model.picture.graph_parts import MOST_STATES
from ...model.picture.scene import Marks, Overlay, Scene
from ...model.policies.solution import policy_phrase
from ...model.world.layer import BEGINNING, Layer
from ..canvas import pens
from .pages import to_bytes
from .pictures import Picture

_PAGE = QSizeF(794, 1123)  # A4, at 96 to the inch
_MARGIN, _TYPE = 64.0, 14
_MOST_CELLS, _MOST_TEXT = 20, 0.5  # a side of the grid; and the share of the page that the rules may take


def worksheet_pdf(study: Study, answers: bool, notation: Notation = PLAIN, layer: Layer = BEGINNING) -> bytes:
    if layer != BEGINNING:
        study.problem.check_occurs(layer)
    world, key = study.world, replace(_answer_key(study, layer), notation=notation)
    _check_room(key)
    policy_rules = policy_in_words(study.solution, notation) if study.loss else []
    picture = Picture(key if answers else _unanswered(study, key))
    rules = "\n".join([*rules_in_words(world, notation, in_full=picture.leaves_numbers_out), *policy_rules])
    questions = "\n".join(_questions(study, key, answers))
    title = " ".join(world.name.split()) or "Gridworld"
    width = _PAGE.width() - 2 * _MARGIN
    if _height(rules, width) > _MOST_TEXT * _PAGE.height():
        raise InputError("this world has too many special rules to fit on a worksheet")

    def paint(painter: QPainter, vector: bool) -> None:
        heading = pens.shortened(title, 24, width - 170, True) + (": answer key" if answers else "")
        pens.write(painter, QPointF(_MARGIN, _MARGIN), heading, 24, INK.text, bold=True, align=0)
        if not answers:
            pens.write(painter, QPointF(_MARGIN, _MARGIN + 40), "Name: " + "_" * 40, _TYPE, INK.text, align=0)
        top = _MARGIN + 68
        for text in (rules, questions):
            painter.setFont(pens.font(_TYPE))
            painter.drawText(QRectF(_MARGIN, top, width, _PAGE.height()), Qt.TextFlag.TextWordWrap.value, text)
            top += _height(text, width) + 20
        size = picture.size
        scale = min(width / size.width(), (_PAGE.height() - _MARGIN - top) / size.height(), 1.4)
        painter.translate((_PAGE.width() - scale * size.width()) / 2, top)
        painter.scale(scale, scale)
        picture.paint(painter, vector)

    return to_bytes(".pdf", _PAGE, paint, title)


def _check_room(key: Scene) -> None:
    if key.grid and max(key.grid.shape) > _MOST_CELLS:
        raise InputError(f"a worksheet has room for up to {_MOST_CELLS} × {_MOST_CELLS} cells")
    if key.table and len(key.table.states) > MOST_STATES:
        raise InputError(f"a worksheet has room for up to {MOST_STATES} states")


def _answer_key(study: Study, layer: Layer) -> Scene:
    """The values and the policy, with a mark wherever another policy does better."""
    scene = Scene.of(study, INK, Overlay.VALUES | Overlay.POLICY).on_layer(layer)
    assert scene.shading
    return replace(
        scene,
        drawn_as="graph",  # students need the chances and the rewards
        shading=replace(scene.shading, decimals=max(scene.shading.decimals, 2)),
        marks=Marks(mistakes=improvable_states(study, scene.near)[:, None] & study.problem.mdp.offered),
    )


def _unanswered(study: Study, key: Scene) -> Scene:
    """What the student gets. A policy that is to be evaluated is part of the question."""
    return replace(
        key, overlays=Overlay.POLICY if study.loss else Overlay(0), shading=None, marks=Marks(), to_fill_in=True
    )


def _questions(study: Study, key: Scene, answers: bool) -> Iterator[str]:
    place, value = study.world.place_noun, study.solution.start_value
    policy = f"the {policy_phrase(study.solution.policy_name)}"
    drawn = ", with the boxes as drawn" if study.problem.states.boxes(None) else ""
    if layer := key.layer.in_words(study.world):
        drawn += f"{',' if drawn else ', with'} {layer}"
    symbol = key.notation.v("π" if study.loss else "*")
    rounding = counted(key.decimals, "decimal") if key.decimals else "the nearest whole number"
    yield f"1. Write in each {place} its value {symbol} under {policy}, to {rounding}{drawn}."
    if key.grid and key.grid.has_items:
        when = "while it has taken nothing" if key.layer == BEGINNING else "then"
        yield f"     Leave out any cell that the agent cannot be in {when}."
    if study.loss:
        yield f"2. From which {place}s could another policy do better?"
    else:
        yield f"2. Mark an optimal action in each {place}."
    if answers:
        yield "     " + (_improvable_in_words(study, key) if study.loss else _optimal_in_words(study, key))
    elif study.loss:
        yield from ["", "     " + "_" * 80, ""]
    answer = key.notation.value(value, 5) if answers and value is not None else "_" * 12
    start = "the start" if key.layer == BEGINNING else f"the start, with {BEGINNING.in_words(study.world)}"
    yield f"3. What is the expected discounted return from {start}?  {answer}"


def improvable_states(study: Study, near: int | None = None) -> Bools:
    """Those on show whose value is below the optimum, even if their own action is as good as any."""
    layout, shown = study.problem.states.layout(near), np.zeros(study.problem.mdp.size, np.bool_)
    shown[layout[layout >= 0]] = True
    return shown & (study.loss.by_state > 0) if study.loss else np.zeros_like(shown)


def _improvable_in_words(study: Study, key: Scene) -> str:
    states = np.flatnonzero(improvable_states(study, key.near)).tolist()
    if not states:
        return "From none: this policy is optimal."
    if key.grid:
        return f"From the {counted(len(states), 'cell')} with a marked corner."
    return f"From {', '.join(map(study.problem.mention, states))}."


def _optimal_in_words(study: Study, key: Scene) -> str:
    if key.grid:
        return "Of actions that tie (faint), any is right if the policy as a whole still finishes."
    name = study.problem.states.place_name
    states = zip(key.layout.tolist(), replace(study.solution, layer=key.layer).best_actions, strict=True)
    return "; ".join(f"{name(state)}: {' or '.join(best)}" for state, best in states if best)


def _height(text: str, width: float) -> float:
    return (
        QFontMetricsF(pens.font(_TYPE))
        .boundingRect(QRectF(0, 0, width, 1e6), Qt.TextFlag.TextWordWrap.value, text)
        .height()
    )
