"""The pixels of both back ends and of the window, and the text of a worksheet."""

import re
from dataclasses import replace

import numpy as np
import pytest
from gridworld_lab.gui.canvas import backend
from gridworld_lab.gui.export.worksheet import worksheet_pdf
from gridworld_lab.model import load, make
from gridworld_lab.model.picture import grid, pillow
from gridworld_lab.model.picture.colours import PAPER, rgb
from gridworld_lab.model.picture.graph import graph_of
from gridworld_lab.model.picture.medium import Medium
from gridworld_lab.model.picture.placement import Placement
from gridworld_lab.model.picture.plane import Rect
from gridworld_lab.model.picture.scene import Marks, Overlay, Scene
from gridworld_lab.model.picture.shapes import ColourBar, Pen
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QPainter

from ..model.test_picture import AROUND, CORRIDOR, POLICY, RING, VALUES, Q
from ..support.screen import painted_texts
from ..support.seeing import CELL, middle_of, near, pdf_texts, scene_of, sheet_of, study, way_of

pytestmark = pytest.mark.usefixtures("application")


def array_of(image):
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def by_qt(shapes, width, height):
    image = backend.blank_image(width, height, 1)
    image.fill(PAPER.canvas)
    with QPainter(image) as painter:
        backend.draw(painter, shapes)
    return array_of(image)


def by_pillow(shapes, width, height):
    image = Image.new("RGB", (width, height), PAPER.canvas)
    pillow.draw(image, shapes)
    return np.array(image)


both = pytest.mark.parametrize("back_end", [by_qt, by_pillow])


def cells(back_end, scene):
    """The pixels of each cell, by row and column."""
    rows, columns = scene.world.shape
    pixels = back_end(grid.cells(sheet_of(scene)), columns * CELL, rows * CELL)
    return pixels.reshape(rows, CELL, columns, CELL, 3).swapaxes(1, 2)


@both
def test_arrows_round_a_number_lie_on_the_side_of_the_goal(back_end):
    with_arrows, without = (cells(back_end, scene_of(RING, overlays)) for overlays in (VALUES | POLICY, VALUES))
    for down, across in AROUND:
        at = 1 - down, 1 - across
        arrow = near(with_arrows[at], PAPER.text) & ~near(without[at], PAPER.text)
        assert way_of(*middle_of(arrow) - CELL / 2) == (down, across)


@both
def test_a_lone_arrow_has_its_head_towards_the_goal(back_end):
    drawn = cells(back_end, scene_of(make(["...", ".G.", "..S"], moves=8), POLICY))
    for down, across in AROUND:
        ys, xs = np.nonzero(near(drawn[1 - down, 1 - across], PAPER.text, 35))
        ahead, aside = (xs - 49.5) * across + (ys - 49.5) * down, (xs - 49.5) * down - (ys - 49.5) * across
        assert np.ptp(aside[ahead > 0]) > 2 * np.ptp(aside[ahead < 0])


@both
@pytest.mark.parametrize(("goal", "full"), [(8, PAPER.positive), (-8, PAPER.negative)])
def test_the_value_farthest_from_zero_has_the_full_colour_of_its_sign(back_end, goal, full):
    world = make(["S..G"], gamma=0.5, rewards={"goal": goal})
    fills = cells(back_end, scene_of(world, VALUES, policy=[["right"] * 4]))[0, :3, 80, 50].astype(int)
    assert near(fills[2], full, 2)
    assert fills[0].sum() > fills[1].sum() > fills[2].sum()


@both
def test_a_loss_has_the_colour_of_negative_values(back_end):
    """Staying put at the start loses 2; from the other cells nothing is lost."""
    fills = cells(back_end, scene_of(CORRIDOR, Overlay.LOSS, policy=[["left", "right", "right", "right"]]))[
        0, :3, 80, 50
    ]
    assert near(fills[0], PAPER.negative, 2) and near(fills[1:], PAPER.floor, 2).all()


@both
def test_a_colour_bar_runs_from_the_bottom_up(back_end):
    pixels = back_end([ColourBar(Rect(5, 5, 20, 100), ("#000000", "#ff0000"), Pen("#888888", 1))], 30, 110)
    assert near(pixels[100, 15], "#000000") and near(pixels[10, 15], "#ff0000")


@both
@pytest.mark.parametrize("push", AROUND)
def test_wind_points_its_own_way(back_end, push):
    world = make(["S.G"], cells=[{"at": [0, 1], "wind": list(push)}])
    ys, xs = np.nonzero(near(cells(back_end, Scene(world, PAPER))[0, 1], PAPER.wave))
    # A chevron's two ends are farthest from its middle, and they trail behind it.
    offsets = np.column_stack([xs - xs.mean(), ys - ys.mean()])
    across = np.linalg.svd(offsets)[2][0]
    aside = offsets @ across
    ends = (offsets[aside > aside.max() - 2].mean(axis=0) + offsets[aside < aside.min() + 2].mean(axis=0)) / 2
    assert way_of(*-ends) == push


@both
def test_a_teleports_target_is_marked(back_end):
    world = make(["S..", "...", "..G"], cells=[{"at": [0, 1], "teleport": {"to": [2, 0]}}])
    marked = near(cells(back_end, Scene(world, PAPER)), PAPER.portal, 20).sum(axis=(2, 3))
    assert marked[2, 0] > 80 and marked[1, 2] == 0


@pytest.mark.parametrize("overlays", [Overlay(0), VALUES | POLICY, Q | POLICY])
@pytest.mark.parametrize("name", ["pond", "teleport-grid", "windy-kings-moves", "two-boxes", "recycling-robot"])
def test_the_back_ends_agree(name, overlays):
    """In each patch of 10 × 10 pixels. Their fonts differ, so text is left out."""
    scene, area, medium = scene_of(load(name), overlays), Rect(0, 0, 700, 500), Medium(pillow.FONT)
    if scene.grid:  # it is cut off at the right or the bottom
        shapes = list(grid.framed(scene, Placement(scene.grid.shape, CELL, 30, 30), area, medium))
    else:
        shapes = list(graph_of(scene, area, medium))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pillow, "_text", lambda *_: None)
        patch.setattr(backend.pens, "write", lambda *_: None)
        patch.setattr(pillow, "_sprite", pillow._sprite.__wrapped__)
        patch.setattr(backend, "sprite", backend.sprite.__wrapped__)
        difference = by_qt(shapes, 700, 500).astype(int) - by_pillow(shapes, 700, 500)
    assert np.abs(difference.reshape(50, 10, 70, 10, 3).mean(axis=(1, 3))).max() < 20


def test_the_window_shows_the_same_picture(teacher):
    teacher.load(CORRIDOR)
    pixels, board, theme = array_of(teacher.canvas.grab().toImage()), teacher.canvas.board, teacher.stage.scene.theme

    def pixel(across, down):
        point = board.point((0, 2), across, down).toPoint()
        return pixels[point.y(), point.x()]

    assert near(pixel(0.5, 0.8), theme.positive, 2)
    assert near(pixel(0.87, 0.5), theme.text) and not near(pixel(0.13, 0.5), theme.text)


def numbers_on(pdf):
    return set(re.findall(r"\d+\.\d+", " ".join(pdf_texts(pdf))))


def test_a_worksheet_has_none_of_the_answers_of_its_key():
    """The goal's 9 is worth 9, 4.5 and 2.25 from one, two and three steps away."""
    solved = study(make(["S..G"], gamma=0.5, rewards={"goal": 9}))
    sheet, key = worksheet_pdf(solved, answers=False), worksheet_pdf(solved, answers=True)
    assert numbers_on(key) == {"0.5", "9.00", "4.50", "2.25"}
    assert numbers_on(sheet) == {"0.5"}
    assert "tie" in " ".join(pdf_texts(key)) and not re.search(r"\btie\b|answer", " ".join(pdf_texts(sheet)))


def test_a_worksheet_of_a_table_does_not_name_the_best_actions():
    solved = study(load("recycling-robot"))
    sheet, key = (" ".join(pdf_texts(worksheet_pdf(solved, answers))) for answers in (False, True))
    assert "high: search; low: recharge" in key and "high: search" not in sheet


@pytest.mark.parametrize(("policy", "arrows_drawn"), [("optimal", False), ([["right"] * 4], True)])
def test_a_worksheet_has_arrows_only_if_they_are_the_question(monkeypatch, policy, arrows_drawn):
    drawn, trace = [], backend.pens.trace
    monkeypatch.setattr(backend.pens, "trace", lambda painter, shape: (drawn.append(shape), trace(painter, shape)))
    worksheet_pdf(study(CORRIDOR, policy), answers=False)
    triangles = [shape for shape in drawn if len(shape.points) == 3]
    assert len(triangles) == (3 if arrows_drawn else 0)


@both
def test_a_loop_leaves_the_badges_of_its_cells_whole(back_end):
    scene = scene_of(load("shaping-trap"), VALUES | Overlay.REWARDS)
    looping, plain = cells(back_end, scene), cells(back_end, replace(scene, marks=Marks()))
    badges = np.all(plain == rgb(PAPER.reward_colour(0)), axis=-1)
    assert near(looping, PAPER.slip).any() and badges[0, 5].any()
    assert (looping[badges] == plain[badges]).all()


@pytest.mark.parametrize("keys", [(), ("V",), ("Q",)])
def test_a_name_of_a_word_is_written_whole_and_a_longer_one_is_whole_in_the_inspector(teacher, keys):
    long_name = "The treasure room of the king"
    names = [{"at": [0, n], "name": name} for n, name in enumerate(("Kitchen", long_name, "Finish"), 1)]
    teacher.load(make(["S..G"], cells=names))
    teacher.press(*keys)
    teacher.hover((0, 2))
    backend.sprite.cache_clear()
    with painted_texts() as texts:
        teacher.drawn()
    assert {"Kitchen", "Finish"} <= set(texts)
    assert any(text.startswith("The treas") and text.endswith("…") for text in texts)
    assert long_name in teacher.window.inspector.title.text()


@pytest.mark.parametrize("ratio", [1.25, 1.5])
def test_a_kept_picture_has_every_pixel_of_its_widget_on_a_scaled_screen(ratio):
    for side in range(356, 364):
        assert backend.blank_image(side, side, ratio).size() == QSize(side, side) * ratio
