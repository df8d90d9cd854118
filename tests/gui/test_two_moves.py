"""Left and right only, in the window."""

import numpy as np
from gridworld_lab.model.world import World
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from ..model.test_two_moves import Q, corridor


def test_choosing_two_moves_keeps_painted_arrows_and_says_so(teacher):
    teacher.load(World.from_map(["S..", "..G"]))
    notices = []
    teacher.document.noticed.connect(notices.append)
    teacher.press("A")
    teacher.drag((0, 0), (0, 1), (1, 1), (1, 2))
    teacher.click("More settings")
    teacher.choose("Moves", "Left and right")
    assert teacher.world.moves == 2 and teacher.world.policies[0].arrows == ("→↓.", ".→.")
    assert any(notice.startswith("In 1 cell your policy has an arrow") for notice in notices)
    teacher.drag((0.4, 0.9))  # low in the cell, and a little to the left
    teacher.drag((1, 0.3), (0, 0))  # the press aims right, and the way up is no move
    assert teacher.world.policies[0].arrows == ("→←.", "→→.")
    before = teacher.world
    teacher.press("Z")
    assert teacher.world == before and "quarter turn" in notices[-1]


def test_q_is_written_left_and_right_and_the_keys_steer_so(teacher):
    teacher.load(corridor())
    teacher.press("Q")
    assert teacher.drawn()[0, 2] == ["0.75", "0.50"]
    teacher.press("D")
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Right, Qt.Key.Key_Down, Qt.Key.Key_Left):
        QTest.keyClick(teacher.canvas, key)
        teacher.settle()
    assert teacher.lab.view.value.rollout.driven == ("right", "left")


def test_the_check_tab_offers_the_orders_of_two_moves(teacher, tmp_path):
    tab = teacher.window.tabs.check
    teacher.tab("Check")
    teacher.choose("Order of actions", "up, down, left, right")
    teacher.document.set(
        "change",
        grid=corridor().grid,
        cells=corridor().cells,
        moves=2,
        gamma=0.5,
        slip=corridor().slip,
        rewards=corridor().rewards,
    )
    teacher.settle()
    assert [tab.order.itemText(index) for index in range(tab.order.count())] == ["right, left", "left, right"]
    np.save(tmp_path / "q.npy", np.array(Q)[:, ::-1])
    tab.mark_files([tmp_path / "q.npy"])
    teacher.settle()
    assert tab.order.currentText() == "right, left" and not tab.marks[0].passed
    teacher.choose("Order of actions", "left, right")
    assert tab.marks[0].passed
