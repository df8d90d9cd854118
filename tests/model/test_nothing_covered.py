"""Agents, routes and arrows leave a picture's labels readable."""

import math

from gridworld_lab.model import load
from gridworld_lab.model.picture import pillow
from gridworld_lab.model.picture.graph import graph_of
from gridworld_lab.model.picture.graph_layout import graph_layout
from gridworld_lab.model.picture.layers import features
from gridworld_lab.model.picture.medium import Medium
from gridworld_lab.model.picture.plane import Rect
from gridworld_lab.model.picture.scene import Overlay, Playhead
from gridworld_lab.model.picture.shapes import Line, Rectangle, Stamps, Text
from gridworld_lab.model.sampling import sample_episode

from ..support.seeing import scene_of, sheet_of
from ..support.worlds import world

AREA = Rect(0, 0, 730, 600)


def test_a_waiting_agent_covers_no_arrowhead():
    layout = graph_layout(scene_of(load("recycling-robot"), Overlay.POLICY), AREA)
    heads = [arc[-1] for arc in layout.arcs.values()]
    for state in layout.states:
        assert min(math.dist(layout.agent_spot(state), head) for head in heads) > layout.agent_side / 2


def test_a_route_passes_under_the_labels_of_a_graph():
    scene = scene_of(load("recycling-robot"), Overlay.POLICY)
    episode = sample_episode(scene.problem.mdp, scene.figures.table, 1, 0)
    shapes = list(graph_of(scene, AREA, Medium(pillow.FONT), Playhead(scene.problem, episode, 1)))
    (route,) = [index for index, shape in enumerate(shapes) if isinstance(shape, Line)]
    assert {"α", "1 − α", "r_search", "r_rescue"} <= {shape.text for shape in shapes[route:] if isinstance(shape, Text)}


def test_a_reward_keeps_out_of_the_corner_that_a_diagonal_arrow_needs():
    """That arrow's head fills the last fifth of the cell."""
    scene = scene_of(world(["S."], moves=8, cells=[{"at": [0, 1], "reward": 4}]), Overlay.VALUES | Overlay.POLICY)
    drawings = [shape.drawing for shape in features.reward_badges(sheet_of(scene)) if isinstance(shape, Stamps)]
    (badge,) = [drawing[0] for drawing in drawings if isinstance(drawing[0], Rectangle)]
    assert badge.rect.right < 80
