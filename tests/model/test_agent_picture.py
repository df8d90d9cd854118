"""The agent in a picture: its size, the figures that make way for it, and the box that it pushes."""

import pytest
from gridworld_lab.model import make, rollout
from gridworld_lab.model.picture import art, grid
from gridworld_lab.model.picture.agent import agent_at, making_room
from gridworld_lab.model.picture.colours import PAPER
from gridworld_lab.model.picture.scene import Overlay, Playhead
from gridworld_lab.model.picture.shapes import Group
from gridworld_lab.model.picture.stride import TRAVEL

from ..support.seeing import CELL, scene_of, sheet_of, stamped, texts
from ..support.worlds import world as world_of

ROOM = make(["S..", "..G"], gamma=0.9, slip={"forward": 1})


def moment(world, overlays, *where):
    scene = scene_of(world, overlays)
    sheet, head = sheet_of(scene), Playhead(scene.problem, rollout(world), *where)
    return head, grid.cells(making_room(sheet, head)), agent_at(sheet, head)


def holding(shapes, drawings):
    (found,) = [s for s in shapes if isinstance(s, Group) and getattr(s.shapes[0], "shapes", None) in drawings]
    return found


@pytest.mark.parametrize(("overlay", "count"), [(Overlay.VALUES, 1), (Overlay.Q, 4)])
def test_the_agent_takes_the_middle_and_covers_no_number(overlay, count):
    head, cells, over = moment(ROOM, overlay | Overlay.POLICY, 1)
    robot = holding(over, [art.agent(PAPER, gaze, art.Mood.CALM) for gaze in [(0, 1), (1, 0)]])
    row, column = head.problem.states.cell(head.state)
    assert 0.42 <= robot.scale <= 0.55 and robot.origin == pytest.approx(
        ((column + 0.5) * CELL, (row + 0.5) * CELL), abs=7
    )
    numbers = [text for text in texts(cells) if (text.at.y // CELL, text.at.x // CELL) == (row, column)]
    assert len(numbers) == count
    for number in numbers:
        apart = number.at - robot.origin
        assert abs(apart.y) >= robot.scale * CELL * 0.46 + number.size * 0.3 and number.size >= 12


def test_before_the_first_step_the_start_keeps_its_value_in_the_middle():
    _, cells, over = moment(ROOM, Overlay.VALUES)
    robot = holding(over, [art.agent(PAPER)])
    assert (50, 50) in [text.at for text in texts(cells)] and robot.origin.y - robot.scale * CELL / 2 > 60


def test_a_pushed_box_is_half_way_when_the_agent_is():
    puzzle = world_of(["S..."], boxes=[[0, 1]], targets=[[0, 3]])
    _, cells, over = moment(puzzle, Overlay(0), 1, TRAVEL / 2)
    crate = art.crate(PAPER, False)
    assert holding(over, [crate]).origin == (2 * CELL, CELL / 2)
    assert not any(crate[0] in stamped(cells, (0, column)) for column in range(4))


@pytest.mark.parametrize(("entry", "labels"), [({"reward": 2}, []), ({"reward": 2, "coin": 1}, ["+3"])])
def test_a_reward_does_not_stay_over_a_painted_badge_that_says_the_same(entry, labels):
    _, _, over = moment(make(["S.G"], gamma=0.1, cells=[{"at": [0, 1], **entry}]), Overlay(0), 1)
    assert [text.text for text in texts(over) if text.text in ("+2", "+3")] == labels
