"""What a slide has recorded means the same after its map is turned, mirrored or resized."""

import pytest
from gridworld_lab.model import make
from gridworld_lab.model.analysis.written.text import read_episodes
from gridworld_lab.model.files.json_out import world_to_dict
from gridworld_lab.model.lesson.captions import filled
from gridworld_lab.model.lesson.json_in import lesson_from_dict
from gridworld_lab.model.lesson.sources import Sources
from gridworld_lab.model.lesson.turning import Shifting, Turning
from gridworld_lab.model.mdp import build
from gridworld_lab.model.view.still import Still
from gridworld_lab.model.world.clips import Turn

ROOM = make(["S..", "#.G"], gamma=0.5, rewards={"step": -1, "goal": 8})
GROWN = make(["#####", "##S..", "###.G"], gamma=0.5, rewards={"step": -1, "goal": 8})
WAY = ["right", "down", "right"]
MOVES = {turn.name: Turning(ROOM, turn) for turn in Turn} | {"RESIZE": Shifting(ROOM, GROWN, 1, 2)}
every_move = pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)


def slide_of(world, **keys):
    lesson = lesson_from_dict({"version": 1, "worlds": {"w": world_to_dict(world)}, "slides": [{"world": "w", **keys}]})
    return lesson.slides[0]


def as_read(slide, world):
    last = slide.stops[-1]
    return filled(last.answer or last.caption, Sources.of(Still(world, last.view)))


@every_move
@pytest.mark.parametrize("in_a_step", [False, True])
def test_a_driven_learner_learns_the_same(move, in_a_step):
    """By hand, at α = ½. In the second episode, the step down finds a Q of 4 ahead: −½ + ½ (−1 + ½ · 4 + ½)."""
    learn = {"mode": "drive", "learner": {"algorithm": "q-learning", "alpha": 0.5, "initial": 0}}
    learn |= {"driven": [*WAY, None, *WAY], "driven_steps": 7}
    shown = {"view": {"tab": "learn", "learn": learn}, "caption": "{q(0, 1, down):2} {q(1, 1, right):0}"}
    slide = slide_of(ROOM, **({"steps": [shown]} if in_a_step else shown | {"steps": []}))
    assert as_read(slide, ROOM) == as_read(move.slide(slide), move.world) == "0.25 6"


@every_move
@pytest.mark.parametrize("labels", ["row-column", "state-0"])
def test_the_returns_of_a_driven_episode_keep_their_numbers(move, labels):
    """A time step is no cell, even where a cell has that number for its label or its name."""
    named = make(list(ROOM.map), gamma=0.5, labels=labels, cells=[{"at": [0, 2], "name": "1"}])
    view = {"rollout": {"driven": ["up", *WAY], "step": 4, "returns": 4}}
    slide = slide_of(ROOM, view=view, caption="{G(0):2} {G(1):1} { G( 2 ):0} {G(3):0} in {length}", steps=[])
    assert as_read(move.slide(slide), move.world) == "−0.75 0.5 3 8 in 4"
    assert Turning(named, Turn.CLOCKWISE).slide(slide).caption == slide.caption


def given_after(move, world, *lines):
    return move.slide(slide_of(world, view={"learn": {"given": lines}})).view.learn.given


@pytest.mark.parametrize(
    ("labels", "typed", "turned"),
    [
        ("row-column", "(0, 0), right, -1, (0, 1) ×6", "(0, 1), down, -1, (1, 1) ×6"),
        ("row-column", "(0,1); south; -1; (1,1); east", "(1, 1), west, -1, (1, 0), south"),
        ("row-column", "V(0, 1) = 8", "V(1, 1) = 8"),
        ("row-column", "Q(0, 0, right) = 2", "Q(0, 1, down) = 2"),
        ("row-column", "Q((0, 0), right) = 2", "Q((0, 1), down) = 2"),
        ("row-column", "A, 0, A (0, 2), 1", "A, 0, A (2, 1), 1"),
        ("row-column", "A,0,A ,  1", "A,0,A ,  1"),
        ("row-column", "(9, 9), 0, (half typed", "(9, 9), 0, (half typed"),
        ("xy-bottom", "(1, 2), -1, (2, 2)", "(2, 3), -1, (2, 2)"),
        ("state-0", "0, right, 1, 1, down, 4, 4", "1, down, 1, 3, left, 4, 2"),
    ],
)
def test_typed_episodes_turn_with_the_map(labels, typed, turned):
    world = make(["S..", "#.G"], labels=labels, cells=[{"at": [0, 2], "name": "A"}])
    assert given_after(Turning(world, Turn.CLOCKWISE), world, typed) == (turned,)


@pytest.mark.parametrize("turn", Turn)
def test_what_a_typed_state_remembers_turns_too(turn):
    coins = [{"at": [0, 1], "coin": 2, "name": "jam"}, {"at": [1, 0], "coin": 3}]
    world = make(["S..", "..G"], cells=coins, horizon=9)
    move = Turning(world, turn)
    lines = given_after(move, world, "(1, 1) [coins jam (0, 1), (1, 0); 3 steps left], up, 0, jam")
    written = read_episodes(build(move.world), lines)
    assert (len(written.episodes), written.errors, written.remarks) == (1, {}, {})


def test_a_typed_cell_that_is_cropped_away_does_not_become_another():
    world, cropped = (make(rows, labels="state-0") for rows in (["S..", "..G"], ["S.", ".G"]))
    lines = given_after(Shifting(world, cropped, 0, 0), world, "3, 0, 0", "2, 0, 1")
    assert lines[0] == "2, 0, 0" and list(read_episodes(build(cropped), lines).errors) == [2]
