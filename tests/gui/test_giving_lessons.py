"""What a class, or a student alone, sees of a lesson."""

import json

import pytest
from gridworld_lab.model.export.formats import Pages
from gridworld_lab.model.export.slides.handout import Handout
from gridworld_lab.model.picture import pillow
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from ..support.teacher import wait_until

# With no slip and γ = 0.5, the cells are worth 2, 4 and 8.
ROW = {"version": 1, "map": ["S..G"], "gamma": 0.5, "slip": {"forward": 1}, "rewards": {"step": 0, "goal": 8}}
WORLDS = {"row": ROW, "walled": ROW | {"map": ["S.#G"]}, "square": ROW | {"map": ["S..", "...", "..G"]}}


def open_slides(teacher, tmp_path, *slides):
    path = tmp_path / "lesson.json"
    path.write_text(json.dumps({"version": 1, "worlds": WORLDS, "slides": slides}))
    teacher.load(str(path))
    return path


def is_beside_the_world(teacher, chart):
    QApplication.processEvents()
    assert chart.isVisible()
    return teacher.canvas.mapFromGlobal(chart.mapToGlobal(QPoint())).x() >= teacher.canvas.width()


def test_a_presentation_has_its_charts_beside_a_world_that_leaves_room(teacher, tmp_path):
    view, chart = {"tab": "iterate", "panels": {"drawer": True}}, teacher.tabs.iterate.chart
    open_slides(teacher, tmp_path, {"world": "square", "view": view}, {"world": "row", "view": view})
    assert not is_beside_the_world(teacher, chart)
    teacher.press("F5")
    wait_until(lambda: teacher.canvas.height() > 0.6 * teacher.window.height(), 5)
    assert is_beside_the_world(teacher, chart)
    teacher.press("Ctrl+PgDown")
    assert not is_beside_the_world(teacher, chart)
    teacher.press("Ctrl+PgUp", "J")
    assert not chart.isVisible()
    teacher.press("J", "F5")
    assert not is_beside_the_world(teacher, chart)


def told(teacher):
    teacher.settle()
    return teacher.window.status.start.text(), teacher.window.inspector.value.text()


def test_a_slide_with_its_values_off_tells_one_only_when_it_is_clicked(teacher, tmp_path):
    open_slides(teacher, tmp_path, {"world": "row", "view": {"overlays": []}}, {"world": "row"})
    teacher.hover((0, 1))
    assert told(teacher) == ("", "")
    teacher.drag((0, 1))
    assert told(teacher)[1].endswith("= 4.000")
    teacher.press("PgDown")
    assert told(teacher)[0] == "Value of the start 2"


def test_a_slide_of_sweeps_does_not_tell_where_they_will_end(teacher, tmp_path):
    open_slides(teacher, tmp_path, {"world": "row", "view": {"tab": "iterate"}})
    assert told(teacher)[0] == ""


def test_remarks_wait_for_the_values(teacher, tmp_path):
    slide = {"world": "walled", "view": {"overlays": []}}
    open_slides(teacher, tmp_path, slide)
    assert teacher.banner == ""
    teacher.press("V")
    assert "goal" in teacher.banner


def test_a_driver_is_not_told_the_optimum_while_values_are_off(teacher, tmp_path):
    open_slides(teacher, tmp_path, {"world": "row", "view": {"overlays": []}})
    teacher.press("D", "Right")
    teacher.rest()
    assert teacher.tabs.rollout.note.text() == "Discounted sum so far 0"


def test_the_last_page_of_a_slide_has_each_line_with_the_figures_of_its_own_step(teacher, tmp_path):
    steps = [{"caption": "First {v(start):0}."}, {"set": {"gamma": 1}, "caption": "Then {v(start):0}."}]
    open_slides(teacher, tmp_path, {"world": "row", "steps": steps})
    (page,) = Handout(teacher.document.lesson, Pages.LAST).pages(pillow.FONT, lambda _: None)
    assert page.heading.answer == "First 2.\nThen 8."


@pytest.mark.parametrize("view", [{"tab": "iterate"}, {"tab": "learn", "learn": {"updates": 1}}])
def test_the_exact_values_do_not_flash_before_a_sweep_or_a_learner(teacher, tmp_path, view):
    open_slides(teacher, tmp_path, {"world": "row", "view": {"overlays": []}}, {"world": "row", "view": view})
    teacher.window.clicker.step(True)  # and no event yet, so nothing has come back from its worker
    assert teacher.stage.scene.figures is None and teacher.window.status.start.text() == ""
    teacher.settle()
    assert teacher.numbers() == [[0, 0, 0, None]]
