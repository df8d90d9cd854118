"""The plot against numbered states, in the window."""

import json

from gridworld_lab.model.files.json_out import world_to_dict
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from ..model.test_state_plot import walk

LEFT = Qt.MouseButton.LeftButton


def over(plot, name):
    layout = plot.plot
    return QPointF(layout.x(layout.plotted.places.names.index(name)), layout.upper.centre.y).toPoint()


def test_pointing_clicking_and_keys_inspect_states_in_their_numeric_order(teacher):
    teacher.load("gamblers-problem")
    plot, stage = teacher.window.centre.plot, teacher.lab.stage
    assert plot.isVisible() and not teacher.window.centre.graph.isVisible()
    teacher.move(plot, over(plot, "75"))
    assert (stage.hovered, stage.pinned) == ("75", None)
    QTest.mouseClick(plot, LEFT, pos=over(plot, "1"))
    assert stage.pinned == "1"
    QTest.keyClick(plot, Qt.Key.Key_Left)  # the table lists 0 after 99
    assert stage.pinned == "0"
    QTest.keyClick(plot, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert stage.pinned == "10"
    teacher.press("H")
    QTest.mouseClick(plot, LEFT, pos=over(plot, "50"))
    assert plot.plot.plotted.shown.sum() == 1 and stage.revealed == {"50"}


def test_a_small_table_keeps_its_graph_until_it_is_switched(teacher):
    centre = teacher.window.centre
    teacher.load(walk(4))
    assert centre.graph.isVisible()
    teacher.click("Show plot")
    assert centre.plot.isVisible() and not centre.graph.isVisible() and teacher.lab.view.value.drawn_as == "plot"
    assert teacher.window.commands["Plot Against the State"].isChecked()
    teacher.press("Ctrl+L")
    assert centre.graph.isVisible() and not centre.plot.isVisible()
    teacher.load("recycling-robot")
    assert not teacher.window.commands["Plot Against the State"].isEnabled()


def test_a_student_answers_by_clicking_the_dots_of_actions(teacher, tmp_path):
    slide = {"world": "walk", "question": {"ask": "policy"}}
    lesson = {"version": 1, "student": "ada", "worlds": {"walk": world_to_dict(walk(14))}, "slides": [slide]}
    (tmp_path / "ada.json").write_text(json.dumps(lesson))
    teacher.load(str(tmp_path / "ada.json"))
    plot = teacher.window.centre.plot
    assert plot.plot.upper is None and plot.plot.scene.figures is None

    def click(place, action):
        QTest.mouseClick(plot, LEFT, pos=QPointF(*plot.plot.on_action(place, action)).toPoint())
        teacher.settle()

    click(2, 1)
    click(4, 0)
    assert teacher.lab.answering.entries == {"3": "right", "5": "left"}
    click(2, 1)
    assert teacher.lab.answering.entries == {"5": "left"}
    assert teacher.window.commands["Plot Against the State"].isEnabled()
