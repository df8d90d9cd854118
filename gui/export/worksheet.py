"""A worksheet for students and its answer key, each one A4 page."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from ...model.analysis.describe import rules_in_words
from ...model.analysis.study import Study
from ...model.basics.arrays import Bools
from ...model.basics.errors import InputError
from ...model.basics.numbers import counted, short
from ...model.picture.colours import BLACK_AND_WHITE as INK
from ...model.picture.scene import Marks, Overlay, Scene
from ...model.world import World
from ..canvas import pens
from ..canvas.graph_layout import MOST_STATES
from .pages import to_bytes
from .pictures import Picture

_PAGE = QSizeF(794, 1123)  # A4, at 96 to the inch
_MARGIN, _TYPE = 64.0, 14
_MOST_CELLS, _MOST_TEXT = 20, 0.5  # a side of the grid; and the share of the page that the rules may take


def worksheet_pdf(study: Study, answers: bool) -> bytes:
    world = study.world
    if isinstance(world, World) and max(world.shape) > _MOST_CELLS:
        raise InputError(f"a worksheet has room for up to {_MOST_CELLS} × {_MOST_CELLS} cells")
    if not isinstance(world, World) and len(world.states) > MOST_STATES:
        raise InputError(f"a worksheet has room for up to {MOST_STATES} states")
    optimal, place = study.loss is None, "cell" if isinstance(world, World) else "state"
    policy = "the optimal policy" if optimal else f"the {study.solution.policy_name} policy"
    value = study.solution.start_value
    scene = Scene.of(study, INK, Overlay.VALUES | Overlay.POLICY)
    improvable = improvable_states(study)
    scene = replace(scene, marks=Marks(mistakes=improvable[:, None] & study.problem.mdp.offered))
    decimals = max(scene.shading.decimals if scene.shading else 0, 2)
    drawn = ", with the boxes as drawn" if study.problem.states.boxes(None) else ""
    tasks = [
        f"1. Write in each {place} its value under {policy}, to {decimals} decimals{drawn}.",
        f"2. Mark an optimal action in each {place}."
        if optimal
        else f"2. From which {place}s could another policy do better?",
        "3. What is the expected discounted return from the start?  "
        + (short(value, 5) if answers and value is not None else "_" * 12),
    ]
    key = [
        "Of actions that tie (faint), any is right if the policy as a whole still finishes."
        if optimal
        else _improvable_in_words(study, improvable, place)
    ]
    rules = "\n".join(rules_in_words(world))
    if not isinstance(world, World) and optimal:
        key = [
            "; ".join(
                f"{state}: {' or '.join(best)}"
                for state, best in zip(world.states, study.solution.best_actions, strict=True)
                if best
            )
        ]
    questions = "\n".join(tasks[:2] + [f"     {line}" for line in key * answers] + tasks[2:])
    if not answers:  # a policy that is to be evaluated is part of the question
        scene = replace(scene, overlays=Overlay(0) if optimal else Overlay.POLICY, shading=None, marks=Marks())
    elif scene.shading:
        scene = replace(scene, shading=replace(scene.shading, decimals=decimals))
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
        picture = Picture(scene)
        size = picture.size
        scale = min(width / size.width(), (_PAGE.height() - _MARGIN - top) / size.height(), 1.4)
        painter.translate((_PAGE.width() - scale * size.width()) / 2, top)
        painter.scale(scale, scale)
        picture.paint(painter, vector)

    return to_bytes(".pdf", _PAGE, paint, title)


def improvable_states(study: Study) -> Bools:
    """Those on show whose value is below the optimum, even if their own action is as good as any."""
    layout, shown = study.problem.states.layout(), np.zeros(study.problem.mdp.size, np.bool_)
    shown[layout[layout >= 0]] = True
    return shown & (study.loss.by_state > 0) if study.loss else np.zeros_like(shown)


def _improvable_in_words(study: Study, improvable: Bools, place: str) -> str:
    states = np.flatnonzero(improvable).tolist()
    if not states:
        return "From none: this policy is optimal."
    if not isinstance(study.world, World):
        return f"From {', '.join(map(study.problem.states.name, states))}."
    return f"From the {counted(len(states), place)} with a marked corner."


def _height(text: str, width: float) -> float:
    return (
        QFontMetricsF(pens.font(_TYPE))
        .boundingRect(QRectF(0, 0, width, 1e6), Qt.TextFlag.TextWordWrap.value, text)
        .height()
    )
