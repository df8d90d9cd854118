"""Edits of maps with coins, keys and doors, and what is said of such worlds."""

import random

import pytest
from gridworld_lab.model import change, load, make, paint, solve
from gridworld_lab.model.analysis.describe import policy_in_words, rules_in_words
from gridworld_lab.model.analysis.hints import state_hint, world_hints
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.basics.notation import PLAIN
from gridworld_lab.model.world import Kind, Teleport, edits
from gridworld_lab.model.world.cells import Item
from gridworld_lab.model.world.clips import Clip, Turn, move, paste, resize, turned
from gridworld_lab.model.world.geometry import Box
from gridworld_lab.model.world.item_edits import put_item

from ..support.seeing import study

COIN, KEY, DOOR = Item("coin", 5), Item("key", colour="red"), Item("door", colour="red")


def corridor(letters="S....G", horizon=None, **by_column):
    """`c1=KEY` puts the key in column 1."""
    world = make([letters]).replace(horizon=horizon)
    for name, item in by_column.items():
        world = put_item(world, [(0, int(name[1:]))], item).world
    return world


def items_in(world):
    return {at: cell.holds for at, cell in world.cells.items() if cell.holds}


def test_an_item_goes_only_where_it_can_stand():
    world, row = make(["S.W#HG"]), Box(0, 0, 0, 5)
    assert items_in(put_item(world, row, COIN).world) == {(0, 1): COIN, (0, 2): COIN}
    assert put_item(world, row, DOOR).world.map == ["S...HG"]
    assert put_item(world, [(0, 0)], KEY) == (world, "A key stands on floor or water, and not on a start.")


def test_the_latest_thing_on_a_cell_replaces_the_one_before():
    world, notice = put_item(corridor(c1=COIN), [(0, 1)], KEY)
    assert items_in(world) == {(0, 1): KEY} and notice == "Removed the coin of 5 at (0, 1)."
    world, notice = edits.set_pieces(world, [(0, 1)], "boxes")
    assert world.boxes == ((0, 1),) and not world.has_items and notice == "Removed the red key at (0, 1)."
    world, notice = put_item(world, [(0, 1)], DOOR)
    assert not world.boxes and items_in(world) == {(0, 1): DOOR} and "box" in notice


@pytest.mark.parametrize("kind", Kind)
def test_only_water_goes_under_an_item(kind):
    world, notice = edits.paint(corridor(c1=COIN, c2=DOOR), Box(0, 1, 0, 2), kind)
    assert items_in(world) == ({(0, 1): COIN} if kind is Kind.WATER else {})
    assert notice == ("Removed the red door at (0, 2)." if kind is Kind.WATER else "Removed 1 coin, 1 door.")


def test_a_teleport_never_lands_on_an_item():
    world = corridor(c1=COIN)
    assert edits.set_cells(world, [(0, 3)], teleport=Teleport((0, 1))) == (world, "A teleport cannot land on a coin.")
    world = edits.set_cells(world, [(0, 3)], teleport=Teleport((0, 2))).world
    assert put_item(world, [(0, 2)], KEY) == (world, "A key cannot stand where a teleport lands.")
    moved, notice = move(world, Box(0, 1, 0, 1), (0, 2))
    assert items_in(moved) == {(0, 2): COIN} and not moved.cells.uses("teleport")
    assert notice.startswith("Removed the teleport from (0, 3)") and "coin" not in notice


def test_items_go_along_or_their_loss_is_told():
    world = corridor(c1=KEY, c4=DOOR)
    assert items_in(turned(world, Turn.MIRROR)) == {(0, 4): KEY, (0, 1): DOOR}
    assert items_in(paste(world, Clip.of(world, Box(0, 1, 0, 1)), (0, 2)).world)[0, 2] == KEY
    assert resize(world, (1, 3)).notice == "Removed the red door at (0, 4)."


def test_no_edit_of_a_world_with_items_is_refused():
    rng = random.Random(1)
    for has_boxes in (True, False):
        world = make(["S...", "..W.", ".#.G"])
        for _ in range(300):
            one, other = ((rng.randrange(3), rng.randrange(4)) for _ in range(2))
            box = Box.between(one, other)
            world = rng.choice(
                [
                    put_item(world, box, rng.choice([COIN, KEY, DOOR])),
                    edits.paint(world, [one], rng.choice([Kind.START, Kind.WALL, Kind.WATER, Kind.FLOOR])),
                    edits.erase(world, box),
                    edits.set_pieces(world, [one], "boxes")
                    if has_boxes
                    else edits.set_cells(
                        world, [one], teleport=Teleport(other if world.map[other[0]][other[1]] != "#" else one)
                    ),
                    move(world, box, other),
                    paste(world, Clip.of(world, box), other),
                ]
            ).world


def test_python_paints_items_and_warns_of_what_goes():
    world = paint(corridor(), [(0, 1)], coin=5)
    assert items_in(world) == {(0, 1): COIN}
    with pytest.warns(UserWarning, match="Removed the coin of 5"):
        paint(world, [(0, 1)], "wall")
    for wrong in ({"key": "pink"}, {"coin": "5"}, {"coin": 1, "key": "red"}, {"gem": 1}, {"kind": "coin"}, {}):
        with pytest.raises(InputError, match=r"red|number"):
            paint(world, [(0, 2)], **wrong)
    with pytest.raises(InputError, match="1,598 coins are past the limit of 1,000"):
        paint(edits.blank(40, 40), Box(0, 0, 39, 39), coin=1)
    assert change(change(world, horizon=3), horizon=None) == world


@pytest.mark.parametrize("horizon", [None, 2])
@pytest.mark.parametrize(
    ("items", "hint"),
    [
        ({"c2": DOOR}, "The red door at (0, 2) has no key"),
        ({"c2": DOOR, "c3": KEY}, "The red key at (0, 3) lies behind its own door"),
        ({"c1": Item("door", colour="blue"), "c3": KEY, "c4": DOOR}, "The red key at (0, 3) cannot be reached"),
    ],
)
def test_a_door_that_never_opens_is_explained(items, hint, horizon):
    hints = world_hints(study(corridor(horizon=horizon, **items)))
    assert any(each.startswith(hint) for each in hints)
    assert "No goal can be reached from the start at (0, 0)." in hints  # the horizon is not to blame


def test_a_goal_too_far_for_the_horizon():
    world = corridor(horizon=4, c1=COIN, c3=KEY, c4=DOOR)
    assert world_hints(study(world)) == [
        "No goal can be reached from the start at (0, 0) within the horizon of 4 steps: it takes at least 5."
    ]
    assert world_hints(study(world.replace(horizon=5, reward_on="leave")))[0].endswith("at least 6.")


@pytest.mark.parametrize("horizon", [None, 5, 9])
def test_a_sound_world_gets_no_hint(horizon):
    solved = study(corridor(horizon=horizon, c2=KEY, c3=DOOR, c4=COIN))
    assert world_hints(solved) == [] and state_hint(solved, solved.problem.states.find((0, 1)), PLAIN) == ""


def test_a_step_limit_below_the_horizon_is_pointed_out():
    for world in (corridor(), load("maximisation-bias")):
        assert "cuts episodes off at 6" in world_hints(study(world.replace(horizon=7, max_steps=6)))[0]


def test_a_farmed_reward_is_offered_a_coin_only_if_it_was_painted():
    painted = make(["S..G"], cells=[{"at": [0, 1], "reward": 5}])
    assert world_hints(study(painted))[0].endswith("A coin would pay only once.")
    assert world_hints(study(make(["S..G"], rewards={"step": 5})))[0].endswith("never finishes.")


def test_the_rules_in_words_have_every_item_and_the_horizon():
    rules = "\n".join(rules_in_words(corridor(horizon=7, c1=Item("coin", -0.125), c2=KEY, c3=DOOR)))
    for part in (
        "after 7 steps",
        "(0, 1): a toll of −0.125.",
        "(0, 2): a red key (triangle).",
        "A door is a wall until",
    ):
        assert part in rules
    assert "after 3 steps" in rules_in_words(load("maximisation-bias").replace(horizon=3))[1]


def test_arrows_that_a_worksheet_cannot_draw_are_written_out():
    world = change(corridor("S...G", horizon=6, c2=COIN), policies=[{"name": "M", "arrows": ["→→→←."]}])
    assert policy_in_words(solve(world, "M")) == [
        "The policy's chances in (0, 2): right 1.",
        "The policy's chances in (0, 3): left 1.",
    ]
