"""What a picture shows, read from its shapes. And the pictures of notebooks and Gymnasium."""

import io
import math
from dataclasses import replace

import numpy as np
import pytest
from gridworld_lab.model import Kind, load, make
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.picture import grid, kinds, pillow
from gridworld_lab.model.picture.colours import BLACK_AND_WHITE, DARK, PAPER
from gridworld_lab.model.picture.graph import graph_of
from gridworld_lab.model.picture.layers import arrows, features, q_values
from gridworld_lab.model.picture.medium import Font, Medium
from gridworld_lab.model.picture.placement import Placement
from gridworld_lab.model.picture.plane import Point, Rect
from gridworld_lab.model.picture.scene import Overlay, Scene, shading_for
from gridworld_lab.model.picture.shapes import MIDDLE, ColourBar, Curve, Ellipse, Line, Polygon, Stamps, Text
from gridworld_lab.model.picture.sheet import Sheet
from PIL import Image

from ..support.seeing import (
    CELL,
    middle_of,
    near,
    scene_of,
    sheet_of,
    stamped,
    study,
    texts,
    ungrouped,
    way_of,
    written,
)

RING = make(["S..", ".G.", "..."], moves=8, gamma=0.5)  # from every side, the best move is straight at the goal
CORRIDOR = make(["S..G"], gamma=0.5, rewards={"goal": 8})  # worth 2, 4 and 8
AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]
VALUES, POLICY, Q = Overlay.VALUES, Overlay.POLICY, Overlay.Q


def pointing(triangle):
    """The way from its base to its tip, which is the corner that is equally far from the other two."""
    corners = triangle.points
    tip = min(corners, key=lambda one: np.ptp([math.dist(one, other) for other in corners if other != one]))
    base = np.mean([corner for corner in corners if corner != tip], axis=0)
    return way_of(*np.subtract(tip, base))


@pytest.mark.parametrize("overlays", [POLICY, POLICY | VALUES, POLICY | Q])
def test_every_arrow_points_at_the_goal(overlays):
    shapes = list(arrows.shapes(sheet_of(scene_of(RING, overlays))))
    for down, across in AROUND:
        heads = [shape for shape in stamped(shapes, (1 - down, 1 - across)) if isinstance(shape, Polygon)]
        assert [pointing(head) for head in heads] == [(down, across)]
    assert stamped(shapes, (1, 1)) == []


def test_a_tie_is_faint_and_a_mistake_is_red():
    tied = stamped(arrows.shapes(sheet_of(scene_of(make(["S.", ".G"]), POLICY | VALUES))), (0, 0))
    assert {pointing(head) for head in tied} == {(0, 1), (1, 0)}
    assert sorted(head.fill.opacity > 0.5 for head in tied) == [False, True]
    shapes = list(
        arrows.shapes(sheet_of(scene_of(CORRIDOR, POLICY | VALUES, policy=[["right", "left", "right", "right"]])))
    )
    assert [stamped(shapes, (0, column))[0].fill.colour for column in (1, 2)] == [PAPER.warning, PAPER.text]


def test_each_cell_has_its_own_value():
    assert written(scene_of(CORRIDOR, VALUES)) == {(0, 0): ["2"], (0, 1): ["4"], (0, 2): ["8"]}


def test_each_q_stands_on_its_own_side_in_its_own_colour():
    """From the middle, right is worth 1, left −1, and up and down, which stay, 0.5."""
    shapes = list(q_values.shapes(sheet_of(scene_of(make(["HSG"], gamma=0.5), Q))))
    middle = Point(150, 50)
    numbers = {way_of(*(text.at - middle)): float(text.text.replace("−", "-")) for text in texts(shapes)}
    assert numbers == {(0, 1): 1, (0, -1): -1, (-1, 0): 0.5, (1, 0): 0.5}
    fills = {way_of(*np.mean(part.points, axis=0) - MIDDLE): part.fill.colour for part in stamped(shapes, (0, 1))}
    assert (fills[0, 1], fills[0, -1]) == (PAPER.positive, PAPER.negative)
    (underline,) = (shape for shape in shapes if isinstance(shape, Line))
    assert all(point.x > middle.x for point in underline.points)


def test_the_legend_has_its_highest_number_at_the_top():
    scene = scene_of(CORRIDOR, VALUES)
    shapes = list(grid.framed(scene, Placement((1, 4), CELL, 40, 100), Rect(0, 0, 600, 300), Medium(pillow.FONT)))
    (bar,) = (shape for shape in shapes if isinstance(shape, ColourBar))
    ticks = {text.text: text.at.y for text in texts(shapes) if text.at.x > bar.rect.right}
    assert ticks == pytest.approx({"8": bar.rect.top, "2": bar.rect.bottom})
    assert bar.colours[-1] == PAPER.positive


@pytest.mark.parametrize("push", [*AROUND, (-2, 2), (0, 3)])
def test_wind_has_a_chevron_for_each_cell_of_its_push_pointing_its_way(push):
    world = make(["S.G"], cells=[{"at": [0, 1], "wind": list(push)}])
    chevrons = stamped(features.shapes(sheet_of(Scene(world, PAPER))), (0, 1))
    ways = [way_of(*(tip - one.towards(other, 0.5))) for one, tip, other in (line.points for line in chevrons)]
    assert ways == [tuple(np.sign(push))] * max(map(abs, push))


def test_teleports_point_at_their_targets():
    """Sutton and Barto's Figure 3.2: from A to A′, and from B to B′."""
    sheet = sheet_of(Scene(load("teleport-grid"), PAPER))
    shapes = [*features.shapes(sheet), *features.reward_badges(sheet)]

    def cell(point):
        return tuple(map(int, sheet.placement.locate(point)))

    arcs = [(cell(shape.begin), cell(shape.end)) for shape in shapes if isinstance(shape, Curve)]
    assert arcs == [((0, 1), (4, 1)), ((0, 3), (2, 3))]
    assert [cell(shape.points[0]) for shape in shapes if isinstance(shape, Polygon)] == [(4, 1), (2, 3)]
    assert [text.text for text in texts(stamped(shapes, (0, 1)))] == ["A", "+10"]


@pytest.mark.parametrize("overlays", [VALUES | POLICY, Q | POLICY])
def test_hidden_states_show_a_question_mark_and_nothing_else(overlays):
    whole, shown = study(CORRIDOR).figures, np.arange(4) == 1
    figures = replace(
        whole,
        values=np.where(shown, whole.values, np.nan),
        q=np.where(shown[:, None], whole.q, np.nan),
        best=whole.best & shown[:, None],
        table=whole.table * shown[:, None],
    )
    scene = Scene(CORRIDOR, PAPER, overlays, figures, shading_for(figures, overlays), revealed=frozenset([(0, 1)]))
    by_cell, drawn = written(scene), list(arrows.shapes(sheet_of(scene)))
    assert by_cell[0, 0] == by_cell[0, 2] == ["?"] and "4" in by_cell[0, 1]
    assert [bool(stamped(drawn, (0, column))) for column in range(3)] == [False, True, False]


def test_only_like_numbers_share_a_scale():
    figures = study(CORRIDOR).figures
    values, visits = shading_for(figures, VALUES), shading_for(figures, Overlay.VISITS, np.full(4, 500.0))
    assert values.sharing_scale_with(visits).scale == values.sharing_scale_with(None).scale == values.scale
    richer = shading_for(study(make(["S..G"], gamma=0.5, rewards={"goal": 80})).figures, VALUES)
    shared = values.sharing_scale_with(richer).scale
    assert (shared.low, shared.high) == pytest.approx((2, 80))


def test_only_what_is_in_sight_is_drawn():
    scene = Scene(make(["S" + "#" * 998 + "G"] + ["#" * 1000] * 999), PAPER)
    sheet = Sheet.of(scene, Placement((1000, 1000), 50, -5000, -5000), Rect(0, 0, 499, 499), Medium(pillow.FONT))
    assert sum(len(shape.corners) for shape in ungrouped(grid.cells(sheet)) if isinstance(shape, Stamps)) == 10 * 10


@pytest.mark.parametrize("theme", [PAPER, DARK, BLACK_AND_WHITE])
def test_no_two_kinds_of_cell_have_the_same_drawing(theme):
    assert len({kinds.drawing_of(kind, theme) for kind in Kind}) == len(Kind)


def test_a_graph_has_an_edge_for_each_outcome_and_the_policy_stands_out():
    """The recycling robot searches when its battery is high, and recharges when it is low."""
    scene = scene_of(load("recycling-robot"), POLICY)
    shapes = list(ungrouped(graph_of(scene, Rect(0, 0, 700, 520), Medium(pillow.FONT))))
    names = {text.text: text.at for text in texts(shapes) if text.text in ("high", "low")}
    edges = [shape for shape in shapes if isinstance(shape, Curve)]
    ends = [(min(names, key=lambda name: math.dist(names[name], edge.end)), edge.pen.colour) for edge in edges]
    assert len(ends) == 7  # two for each search, one for each wait, and one for recharge
    assert sorted(name for name, colour in ends if colour == PAPER.accent) == ["high", "high", "low"]
    assert {text.text for text in texts(shapes) if text.colour == PAPER.accent} == {"search", "recharge"}
    assert sum(isinstance(shape, Ellipse) and shape.centre in names.values() for shape in shapes) == 2


def test_a_long_name_is_cut_to_fit():
    typewriter = Font(lambda text, bold: len(text))
    assert [typewriter.shortened("over the\nbridge", 10, room) for room in (150, 50, 5)] == [
        "over the bridge",
        "over…",
        "",
    ]


@pytest.mark.parametrize(("text", "spelled"), [("−∞", "-inf"), ("A′ ×2", "A' x2"), ("π é", "pi e")])
def test_pillow_spells_out_what_its_font_lacks(text, spelled):
    images = [Image.new("RGB", (100, 40), "white") for _ in range(2)]
    for image, words in zip(images, (text, spelled), strict=True):
        pillow.draw(image, [Text(Point(50, 20), words, 20, "#000000")])
    assert images[0] == images[1] and near(np.array(images[0]), "#000000").any()


def cell_under(pixels, colour, columns):
    x, y = middle_of(near(pixels, colour, 10)) // (pixels.shape[1] // columns)
    return y, x


def test_gymnasium_shows_the_agent_and_the_boxes_where_they_now_are():
    env = GridWorldEnv(make(["S...."], boxes=[[0, 1]], targets=[[0, 4]]), render_mode="rgb_array")
    env.reset(seed=0)
    for column in range(3):
        pixels = env.render()
        assert cell_under(pixels, PAPER.accent, 5) == (0, column)
        assert cell_under(pixels, PAPER.crate, 5) == (0, column + 1)
        env.step(env.actions.index("right"))


@pytest.mark.parametrize("size", [2, 30])
def test_gymnasium_shows_a_table_world_in_frames_of_one_size(size):
    steps = [{"from": f"s{i}", "action": "go", "to": f"s{(i + 1) % size}", "p": 1} for i in range(size)]
    env = GridWorldEnv(make(transitions=steps, start={"s0": 1}), render_mode="rgb_array")
    env.reset(seed=0)
    first = env.render()
    env.step(0)
    assert first.shape == env.render().shape and first.dtype == np.uint8 and (first != env.render()).any()


def test_a_notebook_shows_a_solutions_arrows_and_colours():
    png = study(CORRIDOR).solution._repr_mimebundle_()["image/png"]
    third_cell = np.array(Image.open(io.BytesIO(png)))[:, 128:192]
    assert near(third_cell[52, 32], PAPER.positive, 3)
    dark = near(third_cell, PAPER.text)
    assert dark[:, -14:].any() and not dark[:, :14].any()
