"""An edit of one slide, or of a shared world, changes no more than was asked."""

import pytest
from gridworld_lab.model.lesson.opening import open_lesson
from PySide6.QtTest import QTest

from ..support.teacher import LEFT
from .test_giving_lessons import open_slides

NEAR_THE_GOAL = {"world": "row", "caption": "{v(0, 2):0} by {q(0, 2, right):0}", "view": {"pinned": [0, 2]}}


@pytest.fixture
def path(teacher, tmp_path):
    return open_slides(teacher, tmp_path, NEAR_THE_GOAL, NEAR_THE_GOAL)


def pins_and_captions(teacher):
    found = []
    for key in ("Ctrl+PgUp", "Ctrl+PgDown"):
        teacher.press(key)
        found.append((teacher.stage.pinned, teacher.window.caption.text))
    return found


def mirror(teacher):
    teacher.press("X")


def try_a_wall(teacher):
    teacher.press("F5", "E", "5")
    teacher.drag((0, 1))
    teacher.press("Esc", "F5")
    assert teacher.document.state.is_trial


def test_slides_follow_their_cells_when_the_map_is_mirrored(teacher, path):
    mirror(teacher)
    assert pins_and_captions(teacher) == [((0, 1), "8 by 8")] * 2
    teacher.press("Ctrl+Z")
    assert pins_and_captions(teacher) == [((0, 2), "8 by 8")] * 2


DRIVEN = ["right"] * 3
DRIVING = {"mode": "drive", "learner": {"algorithm": "q-learning", "alpha": 0.5}, "driven": DRIVEN, "driven_steps": 3}
GIVEN = {"mode": "given", "given": ["(0, 1), 0, (0, 2), 8"]}


@pytest.mark.parametrize(
    ("view", "caption", "read"),
    [
        ({"tab": "learn", "learn": DRIVING}, "{q(0, 2, right):0}", "4"),
        ({"tab": "learn", "learn": GIVEN}, "{v(0, 1):0} {v(0, 2):0}", "4 8"),
        ({"rollout": {"driven": ["left", *DRIVEN], "step": 4, "returns": 4}}, "{G(0):0} {G(2):0}", "1 4"),
    ],
    ids=["a driven learner", "given episodes", "returns"],
)
def test_what_a_slide_has_recorded_turns_with_its_map(teacher, tmp_path, view, caption, read):
    open_slides(teacher, tmp_path, {"world": "row", "view": view, "caption": caption, "steps": []})
    for key, shape in (("X", (1, 4)), ("Z", (4, 1)), ("Ctrl+Z", (1, 4))):
        teacher.press(key)
        teacher.rest()
        assert (teacher.window.caption.text, teacher.world.shape) == (read, shape)
    assert teacher.world.map == ["G..S"]


def test_only_this_slide_leaves_the_others_cells_where_they_were(teacher, path):
    mirror(teacher)
    teacher.click("Only this slide")
    assert pins_and_captions(teacher) == [((0, 1), "8 by 8"), ((0, 2), "8 by 8")]


def test_slides_follow_a_mirroring_that_was_tried_and_then_kept(teacher, path):
    teacher.press("F5", "E")
    mirror(teacher)
    teacher.press("F5")
    teacher.click("Keep")
    assert pins_and_captions(teacher) == [((0, 1), "8 by 8")] * 2


@pytest.mark.parametrize(
    ("columns", "expected"), [(6, ((0, 4), "8 by 8")), (1, (None, "(no such cell) by (no such cell)"))]
)
def test_slides_follow_their_cells_when_the_map_is_resized(teacher, path, columns, expected):
    def from_the_right(dialog):
        teacher.type("Columns", columns, dialog)
        teacher.click("Keep the right", dialog)
        QTest.mouseClick(dialog.ok, LEFT)

    teacher.expect(from_the_right)
    teacher.menu("Resize")
    assert pins_and_captions(teacher) == [expected] * 2
    teacher.press("Ctrl+S")
    assert open_lesson(path).lesson == teacher.document.lesson


def test_choosing_a_panel_keeps_neither_a_trial_nor_the_view(teacher, path):
    try_a_wall(teacher)
    teacher.press("H")
    teacher.menu("With Notes")
    lesson = teacher.document.lesson
    assert lesson.worlds["row"].map[0] == "S..G" and teacher.world.map[0] == "S#.G"
    assert lesson.slides[0].view.panels.notes and not lesson.slides[0].view.hidden and teacher.lab.view.value.hidden


def test_a_step_does_not_put_a_wall_that_is_being_tried_into_every_slide(teacher, path):
    try_a_wall(teacher)
    teacher.press("Shift+K")
    assert not teacher.document.modified and "cannot change the map" in teacher.banner


def test_a_trial_goes_with_the_slide_that_is_deleted(teacher, path):
    try_a_wall(teacher)
    teacher.menu("Delete Slide")
    assert teacher.world.map[0] == "S..G"


def test_a_policy_that_was_drawn_before_a_class_stays_on_show_when_it_is_kept(teacher, path):
    teacher.press("F5", "E")
    teacher.window.policy_bar.new_policy()
    teacher.press("F5")
    teacher.click("Keep")
    assert teacher.world.policy.name == "My policy" and teacher.document.lesson.worlds["row"].own_policy("My policy")


def test_undoing_onto_a_slide_with_its_own_policy_leaves_the_rest_to_be_redone(teacher, tmp_path):
    open_slides(teacher, tmp_path, {"world": "row", "view": {"policy": "uniform"}})
    teacher.choose("Chosen policy", "Optimal")
    teacher.press("K", "Ctrl+Z")
    assert teacher.world.policy.name == "optimal" and teacher.document.history.count() == 2
    teacher.menu("Redo")
    assert len(teacher.document.lesson.slides) == 2
