"""The plot against numbered states, read back from its shapes by the labels of its own axes."""

import math
from dataclasses import replace

import numpy as np
import pytest
from gridworld_lab.model import load, show, solve
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.picture import pillow
from gridworld_lab.model.picture.colours import LIGHT
from gridworld_lab.model.picture.fitted import table_in
from gridworld_lab.model.picture.medium import Medium
from gridworld_lab.model.picture.plane import Point, Rect
from gridworld_lab.model.picture.shapes import RIGHT, Ellipse, Fill, Group, Line, Polygon, Rectangle, Stamps, Text
from gridworld_lab.model.picture.state_plot.layout import plot_layout
from gridworld_lab.model.picture.state_plot.numbering import is_plotted, numbering_of
from gridworld_lab.model.view.saving import view_from_dict
from gridworld_lab.model.view.still import Still
from gridworld_lab.model.view.workings import Workings
from gridworld_lab.model.world import PolicyChoice, TableWorld, Transition

AREA, MEDIUM = Rect(0, 0, 900, 600), Medium(pillow.FONT)
FOLLOWED, TIED = Fill(LIGHT.accent), Fill(LIGHT.muted, 0.4)


def walk(length, **settings):
    """States 1 to `length`. Leaving on the right pays 1."""
    transitions = [
        Transition(str(state), action, str(to) if 1 <= to <= length else "end", 1, float(to > length))
        for state in range(1, length + 1)
        for action, to in (("left", state - 1), ("right", state + 1))
    ]
    return TableWorld(transitions=tuple(transitions), **{"gamma": 0.5, **settings})


@pytest.fixture(scope="module")
def gambler():
    return load("gamblers-problem")


def flat(shapes):
    """Only headings and labels are in groups that move."""
    for shape in shapes:
        yield from flat(shape.shapes) if isinstance(shape, Group) else [shape]


class Reading:
    def __init__(self, world, **view):
        still = Still(world, view_from_dict(view), LIGHT, Workings(unwatched))
        self.scene = still.display.scene
        self.layout = plot_layout(self.scene, AREA, MEDIUM)
        self.shapes = list(flat(table_in(self.scene, AREA, MEDIUM, still.activity.showing.playhead)))
        self.texts = [shape.text for shape in self.shapes if isinstance(shape, Text)]

    def side(self, panel):
        """The labels up a panel's side, by height."""
        labels = (shape for shape in self.shapes if isinstance(shape, Text) and shape.align == RIGHT)
        return {label.at.y: label.text for label in labels if panel.top - 1 <= label.at.y <= panel.bottom + 1}

    def state(self, x):
        labels = [s for s in self.shapes if isinstance(s, Text) and s.at.y > self.layout.bottom and s.text.isdigit()]
        return round(np.polyval(np.polyfit([s.at.x for s in labels], [int(s.text) for s in labels], 1), x))

    def number(self, panel, y):
        ticks = {
            at: float(text.replace("−", "-").strip("%")) for at, text in self.side(panel).items() if "∞" not in text
        }
        return float(np.polyval(np.polyfit(list(ticks), list(ticks.values()), 1), y))

    def curve(self, colour=LIGHT.accent):
        upper = self.layout.upper
        lines = [s for s in self.shapes if isinstance(s, Line) and s.pen.colour == colour]
        points = [point for line in lines for point in line.points if upper.holds(point)]
        return {self.state(x): self.number(upper, y) for x, y in points}

    def dots(self, fill):
        """Of the lower panel: each one's state, height and radius."""
        circles = (s for s in self.shapes if isinstance(s, Ellipse) and s.fill == fill)
        return [(self.state(s.centre.x), s.centre.y, s.radii[0]) for s in circles if self.layout.lower.holds(s.centre)]

    def stakes(self, fill, state):
        return {round(self.number(self.layout.lower, y)) for at, y, _ in self.dots(fill) if at == state}

    def actions(self, fill):
        return sorted((state, self.side(self.layout.lower)[y]) for state, y, _ in self.dots(fill))


def test_which_names_are_numbers():
    numbering = numbering_of(("10", "end", "−2", "1/2", "2.5e1", "1,2", "nan", "inf", "1_0", "10.0", "1/0"))
    assert numbering.numbers[numbering.numbered].tolist() == [-2, 0.5, 10, 25]
    assert [numbering.names[index] for index in numbering.named] == ["end", "1,2", "nan", "inf", "1_0", "10.0", "1/0"]


def test_it_is_the_default_only_where_a_graph_would_be_a_tangle(gambler):
    assert is_plotted(gambler) and is_plotted(walk(12)) and not is_plotted(gambler, "graph")
    assert not is_plotted(walk(5)) and is_plotted(walk(5), "plot")
    assert not is_plotted(walk(20, positions={"1": (0.5, 0.5)}))
    assert not any(is_plotted(load(name), "plot") for name in ("recycling-robot", "random-walk-19"))


def test_the_gambler_has_the_values_and_the_stakes_of_figure_4_3(gambler):
    plot = Reading(gambler)
    values = plot.curve()
    assert sorted(values) == list(range(1, 100))
    assert [values[state] for state in (25, 50, 75)] == pytest.approx([0.16, 0.4, 0.64])
    # The book's policy stakes 50 at 50, and 1 at 51, where staking all that is needed ties with it.
    assert plot.stakes(FOLLOWED, 50) == {50} and plot.stakes(TIED, 50) == set()
    assert plot.stakes(FOLLOWED, 51) | plot.stakes(TIED, 51) == {1, 49} and len(plot.stakes(FOLLOWED, 51)) == 1


def test_the_first_sweeps_stay_in_sight(gambler):
    plot = Reading(gambler, tab="iterate", iterate={"sweep": 5})
    first, second = plot.curve(LIGHT.series[1]), plot.curve(LIGHT.series[2])
    assert [first[state] for state in (25, 49, 50, 75)] == pytest.approx([0, 0, 0.4, 0.4], abs=1e-9)
    assert [second[state] for state in (24, 25, 50, 75)] == pytest.approx([0, 0.16, 0.4, 0.64], abs=1e-9)
    assert [text for text in plot.texts if text.startswith("sweep")] == ["sweep 1", "sweep 2", "sweep 3", "sweep 5"]


@pytest.mark.parametrize("view", [{}, {"overlays": ["q", "policy"]}, {"tab": "iterate", "iterate": {"sweep": 4}}])
def test_hidden_answers_leave_no_trace(view):
    one, other = (Reading(walk(14, gamma=gamma), hidden=True, **view) for gamma in (0.5, 0))
    assert one.shapes == other.shapes and "?" in one.texts and not one.side(one.layout.upper)


def test_a_revealed_state_has_its_value_and_its_action_alone():
    plot = Reading(walk(14), hidden=True, revealed=["12"])
    assert plot.actions(FOLLOWED) == [(12, "right")] and "0.25" in plot.texts
    assert max(map(float, plot.side(plot.layout.upper).values())) <= 0.25


def test_a_dots_area_is_its_chance():
    plot = Reading(walk(14, policy=PolicyChoice.parse("epsilon-greedy:0.4")))
    left, right = (radius for state, _, radius in plot.dots(FOLLOWED) if state == 7)
    assert (right / left) ** 2 == pytest.approx(0.8 / 0.2) and "area is chance" in plot.texts


def test_under_a_horizon_it_has_the_layer_that_the_agent_is_in():
    world = walk(14, horizon=3, start={"12": 1})
    at_first, later = Reading(world), Reading(world, rollout={"step": 2})
    assert [at_first.curve()[state] for state in (11, 12, 13, 14)] == pytest.approx([0, 0.25, 0.5, 1], abs=1e-9)
    assert [later.curve()[state] for state in (12, 13, 14)] == pytest.approx([0, 0, 1], abs=1e-9)


def test_infinite_values_stand_beyond_the_scale():
    loops = (Transition("15", "right", "15", 1, 1), Transition("16", "left", "16", 1, -1))
    plot = Reading(TableWorld(transitions=walk(14).transitions + loops, gamma=1))
    side = plot.side(plot.layout.upper)
    assert (side[min(side)], side[max(side)]) == ("∞", "−∞") and sorted(plot.curve()) == list(range(1, 15))
    triangles = [s.points for s in plot.shapes if isinstance(s, Polygon) and plot.layout.upper.holds(s.points[0])]
    assert [(plot.state(tip.x), tip.y < base.y) for tip, base, _ in triangles] == [(15, True), (16, False)]


def test_a_crowd_piles_up_against_its_exact_chances():
    world = walk(14, start={"7": 1}, policy=PolicyChoice.parse("uniform"))
    plot = Reading(world, tab="crowd", crowd={"step": 2, "count": 200})
    lane = plot.layout.lane
    bars = [s.rect for s in plot.shapes if isinstance(s, Rectangle) and math.isclose(s.rect.bottom, lane.bottom)]
    heights = {plot.state(bar.centre.x): plot.number(lane, bar.top) for bar in bars if bar != lane}
    assert heights == pytest.approx({5: 25, 7: 50, 9: 25})
    agents = [plot.state(x + s.side / 2) for s in plot.shapes if isinstance(s, Stamps) for x, _ in s.corners]
    assert len(agents) == 200 and set(agents) == {5, 7, 9}


def test_compared_designs_share_a_scale():
    mine = view_from_dict({"tab": "compare"})
    tripled = TableWorld(transitions=tuple(replace(t, reward=3 * t.reward) for t in walk(14).transitions), gamma=0.5)
    view = replace(mine, compare=replace(mine.compare, design_a=tripled))
    display = Still(walk(14), view, LIGHT, Workings(unwatched)).display
    a, b = (plot_layout(scene, AREA, MEDIUM).value_axis for scene in (display.beside, display.scene))
    assert a.reach == b.reach == (0, 3)


def test_ten_thousand_states_take_few_shapes_and_lose_no_spike():
    transitions = tuple(Transition(str(state), "go", "end", 1, 5.0 * (state == 4321)) for state in range(10_000))
    plot = Reading(TableWorld(transitions=transitions))
    assert len(plot.shapes) < 150
    (band,) = (s for s in plot.shapes if isinstance(s, Polygon) and s.fill == FOLLOWED and len(s.points) > 100)
    peak = min(band.points, key=lambda point: point.y)
    assert len(band.points) < 2 * AREA.width and abs(plot.state(peak.x) - 4321) < 25
    assert plot.number(plot.layout.upper, peak.y) == pytest.approx(5, abs=0.05)
    assert plot.layout.name_at(Point(plot.layout.lane.right - 20, 100)) == "end"


def test_a_notebook_has_the_plot_and_no_word_of_the_graph():
    world = walk(14)
    picture = show(world, values=solve(world).values, policy=solve(world).policy)
    assert picture.png.startswith(b"\x89PNG") and not any("in colour" in note for note in picture.notes)
