"""No label of a graph covers another, or a state; and a graph shows a table's own places, names and numbers."""

import itertools
import math
import random
from dataclasses import replace

import pytest
from gridworld_lab.model import load
from gridworld_lab.model.files.gallery import gallery
from gridworld_lab.model.picture import pillow
from gridworld_lab.model.picture.colours import PAPER
from gridworld_lab.model.picture.graph import Graph, graph_of
from gridworld_lab.model.picture.graph_layout import graph_layout, table_layout
from gridworld_lab.model.picture.graph_parts import Part
from gridworld_lab.model.picture.medium import Medium
from gridworld_lab.model.picture.plane import Rect
from gridworld_lab.model.picture.scene import Overlay, Scene
from gridworld_lab.model.picture.shapes import Ellipse, Group, Rectangle, Text
from gridworld_lab.model.view.saving import view_from_dict
from gridworld_lab.model.view.still import Still
from gridworld_lab.model.world.layer import Layer
from gridworld_lab.model.world.table_edits import change_entry, starter

from ..support.graphs import racing_car, random_table, student, table_of
from ..support.seeing import scene_of, texts

WINDOW = Rect(0, 0, 700, 600)
CANVASES = [(WINDOW, 12), (Rect(0, 0, 420, 330), 12), (Rect(0, 0, 1366, 280), 14), (Rect(0, 0, 1900, 950), 24)]
VALUES, MEDIUM = Overlay.VALUES | Overlay.POLICY, Medium(pillow.FONT)
TABLES = [name for name, path in gallery().items() if '"transitions"' in path.read_text("utf-8")]
LEARNERS = ["sarsa-lambda", "double-q", "n-step-sarsa", "td-lambda", "dyna-q"]


def in_place(shapes):
    """Without what is scaled, which is the agent and the learner's key."""
    for shape in shapes:
        if not isinstance(shape, Group):
            yield shape
        elif shape.scale == 1 and shape.origin == (0, 0):
            yield from in_place(shape.shapes)


def box_of(text):
    width = round(text.size) * pillow.FONT.width(text.text, text.bold)
    return Rect(text.at.x - text.align * width, text.at.y - 0.45 * text.size, width, 0.9 * text.size)


def overlaps(one, other):
    shared = one.overlap(other)
    return shared.width > 0.01 and shared.height > 0.01


def check_nothing_is_covered(scene, area, size, pinned=None):
    """It reads only the shapes, and measures the texts itself."""
    shapes = list(in_place(graph_of(scene, area, Medium(pillow.FONT, size), pinned=pinned)))
    radius = graph_layout(scene, area, pinned).radius if not scene.crowd else None
    circles = [shape for shape in shapes if isinstance(shape, Ellipse) and shape.fill and shape.pen]
    circles = [each for each in circles if each.fill.opacity == 1 and radius in (None, each.radii[0])]
    pills = [shape.rect for shape in shapes if isinstance(shape, Rectangle)]
    written = [shape for shape in shapes if isinstance(shape, Text) and shape.text]
    assert circles
    for one, other in itertools.combinations(pills, 2):
        assert not overlaps(one, other)
    for one, other in itertools.combinations(written, 2):
        assert not overlaps(box_of(one), box_of(other)), (one, other)
    for pill in pills:
        assert area.covers(pill)
        assert all(math.dist(pill.nearest(each.centre), each.centre) >= each.radii[0] for each in circles)
    for one, other in itertools.combinations(circles, 2):
        assert one.centre == other.centre or math.dist(one.centre, other.centre) >= 2 * min(
            one.radii[0], other.radii[0]
        )


def scenes_of(world, learner):
    yield scene_of(world, VALUES)
    yield scene_of(world, Overlay.Q | Overlay.POLICY, "uniform")
    world = world.replace(max_steps=6)
    crowd = Still(
        world, view_from_dict({"tab": "crowd", "crowd": {"step": 6, "furthest": 6, "shows": "both"}})
    ).display.scene
    assert crowd.crowd and crowd.shows_chances
    yield crowd
    watching = {"learner": {"algorithm": learner}, "updates": 9}
    learning = Still(world, view_from_dict({"tab": "learn", "learn": watching})).display.scene
    assert learning.marks.learner
    yield learning


@pytest.mark.parametrize("seed", range(18))
def test_nothing_is_covered_in_a_random_table(seed):
    rng, world = random.Random(seed), random_table(seed, 2 + seed % 9, long_names=seed % 4 == 3)
    if seed % 2:
        world = world.replace(positions={state: (rng.random(), rng.random()) for state in world.states})
    for scene, (area, size) in itertools.product(scenes_of(world, LEARNERS[seed % 5]), CANVASES):
        check_nothing_is_covered(scene, area, size, rng.choice([None, 0]))


@pytest.mark.parametrize("count", [13, 16])
def test_a_long_cycle_is_drawn_whole_as_a_ring(count):
    steps = {"on": 1, "back": -1, "stay": 0}
    rows = [(f"s{n}", name, f"s{(n + step) % count}", 1, -1) for n in range(count) for name, step in steps.items()]
    positions = table_layout(table_of(rows), WINDOW).positions
    assert [math.dist(position, (0.5, 0.5)) for position in positions] == pytest.approx([0.47] * count, abs=0.03)
    check_nothing_is_covered(scene_of(table_of(rows), VALUES), WINDOW, 12)


@pytest.mark.parametrize("name", TABLES)
def test_nothing_is_covered_in_the_gallerys_tables(name):
    for scene, (area, size) in itertools.product(scenes_of(load(name), "double-q"), CANVASES):
        check_nothing_is_covered(scene, area, size)


def graph(world, area=WINDOW, **attention):
    return Graph(scene_of(world, VALUES), table_layout(world, area), MEDIUM, **attention)


def words(shapes):
    return [text.text for text in texts(shapes)]


@pytest.mark.parametrize("seed", range(6))
def test_every_reward_of_five_states_is_shown(seed):
    world = random_table(seed, 5, actions=(2, 2), outcomes=(2, 2))
    shown = [float(word.replace("−", "-")) for word in words(graph(world).shapes()) if word[0] in "+−"]
    assert not any(
        shown.count(reward) < [row.reward for row in world.transitions].count(reward)
        for reward in (1, -2, 0.25, 10, -100)
    )


def test_a_reward_is_by_its_own_arrow():
    drawn = graph(student())
    (ten,) = [text.at for text in texts(drawn.shapes()) if text.text == "+10"]
    assert drawn.layout.line_at(ten, 20) == drawn.part_at(ten) == Part("Class 3", "Study", 6)


def test_where_not_all_fit_those_of_the_state_pointed_at_do():
    world = random_table(1, 10, actions=(3, 3), outcomes=(3, 3))
    for state in ("s0", "s7"):
        drawn = graph(world, pointed_at=state)
        assert {part for part in drawn.layout.arcs if part.state == state} <= drawn.labels.spots.keys()
        assert drawn.labels.bare and "Point at a state for its labels." in words(drawn.shapes())


def test_labels_stay_put_while_the_pointer_moves():
    assert graph(student(), pointed_at="Class 3").labels.spots == graph(student()).labels.spots


def test_parameters_keep_their_names_and_their_values_are_given():
    written = words(graph(load("recycling-robot")).shapes())
    assert {"α", "1 − α", "β", "1 − β"} <= set(written) and written[-1].startswith("α = 0.3, β = 0.6")


def test_only_a_certain_outcome_goes_without_its_chance():
    world = table_of([("a", "go", "b", 0.9999, 0), ("a", "go", "a", 0.0001, 0), ("b", "go", "a", 1, 0)])
    written = words(graph_of(Scene(world, PAPER), WINDOW, MEDIUM))
    assert sorted(written) == sorted(["a", "b", "go", "go", ">0.999", "0.0001"])


def test_a_long_name_is_written_whole():
    world = table_of([("waiting for a spare part", "replace the whole machine", "Class 1", 1, 0)])
    assert "waiting for a spare part" in (written := " ".join(words(graph(world).shapes())))
    assert "replace the whole machine" in written


def test_a_draft_has_a_graph_that_marks_what_is_unfinished():
    draft = change_entry(starter(), 0, p=0.25)
    shapes = list(in_place(graph_of(Scene(draft, PAPER), WINDOW, MEDIUM)))
    dots = [shape for shape in shapes if isinstance(shape, Ellipse) and not shape.pen]
    assert {"a", "b", "end", "0.25"} <= set(words(shapes))
    assert sorted(dot.fill.colour == PAPER.warning for dot in dots) == [False, False, True]


@pytest.mark.parametrize(("steps_left", "values"), [(None, ["3.5", "2.5"]), (1, ["2", "1"])])
def test_with_a_horizon_each_state_is_one_circle_with_the_figures_of_the_layer(steps_left, values):
    """V₁ and V₂ of the racing car, as CS 188's slides have them."""
    scene = scene_of(racing_car(gamma=1, horizon=2), VALUES).on_layer(Layer(steps_left=steps_left))
    written = words(graph_of(replace(scene, notation=replace(scene.notation, decimals=1)), WINDOW, MEDIUM))
    assert [written.count(name) for name in ("cool", "warm", "overheated")] == [1, 1, 1]
    assert [float(written[written.index(name) + 1]) for name in ("cool", "warm")] == list(map(float, values))


def test_placed_states_stay_where_they_are_as_others_come():
    placed = starter().replace(positions={"a": (1, 0), "b": (0, 1)})
    before, after = (table_layout(world, WINDOW).states for world in (placed, with_more(placed)))
    assert (before["a"], before["b"]) == (after["a"], after["b"])
    assert before["a"].x > 600 > 100 > before["a"].y and before["b"].y > 500 > 100 > before["b"].x
    assert min(math.dist(*pair) for pair in itertools.combinations(after.values(), 2)) > 120


def with_more(world):
    for name in "cde":
        world = change_entry(world, len(world.transitions), source="a", action=name, to=name)
    return world


@pytest.mark.parametrize("side", [0, 1, 30])
def test_a_graph_with_no_room_is_still_drawn(side):
    assert list(graph_of(scene_of(student(), VALUES), Rect(0, 0, side, side), MEDIUM))
