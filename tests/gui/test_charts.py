"""Every chart has its legend, and no axis repeats a label. A worksheet has room to write."""

import itertools

import numpy as np
import pytest
from gridworld_lab.gui.charts.chart import Chart
from gridworld_lab.gui.export import pictures
from gridworld_lab.gui.export.worksheet import worksheet_pdf
from gridworld_lab.model.files.opening import open_world
from gridworld_lab.model.picture.axes import Axis
from gridworld_lab.model.picture.shapes import Text
from gridworld_lab.model.view.plot import Guide, Plot, Series

from ..support.seeing import pdf_texts, study
from ..support.teacher import number

EPISODES = np.arange(1.0, 51)


def chart_of(teacher, plot, width=420, height=150):
    chart = Chart(teacher.lab, "Chart")
    chart.resize(width, height)
    chart.show_plot(plot)
    chart.show()
    chart.grab()
    return chart


@pytest.mark.parametrize(("logarithmic", "whole"), [(False, False), (False, True), (True, False), (True, True)])
def test_every_tick_has_a_label_of_its_own_which_is_its_number(logarithmic, whole):
    axis = Axis(logarithmic, whole)
    lows = [1, 13, 999_999, 12_345_678] if whole else [-13, 0, 1e-12, 0.59049, 1, 123_456.789, 3e15]
    spans = [0, 1, 3, 17, 1e5] if whole else [0, 2e-15, 1e-12, 1e-7, 1e-3, 1, 8.5, 40, 1e9]
    for low, span, most in itertools.product(lows, spans, [1, 4, 12]):
        ticks = axis.ticks(*axis.reach(axis.positions(np.array([low, low + span]))), most)
        numbers = [10**position if logarithmic else position for position in ticks]
        assert len(set(ticks.values())) == len(ticks) >= 1
        assert [number(label) for label in ticks.values()] == pytest.approx(numbers, rel=1e-12, abs=0)
        assert not whole or all(number(label).is_integer() for label in ticks.values())


def test_a_line_that_is_flat_but_for_rounding_is_drawn_flat(teacher):
    wobble = np.resize([-13, -13 + 2e-15], 50)
    plot = Plot("episodes", "mean", [Series("mean", EPISODES, wobble)], y_range=(-13 - 2e-15, -13 + 2e-15))
    written = pdf_texts(chart_of(teacher, plot).file(".pdf"))
    assert [written.count(label) for label in ("−14", "−13", "−12")] == [1, 1, 1]


def test_an_exported_chart_names_its_curves_bands_and_guides_once_each(teacher):
    curve = Series("<b>SARSA", EPISODES, 1 / EPISODES, margin=np.full(50, 0.1))
    guides = [Guide("the policy changes", at, vertical=True, faint=True) for at in (10, 20)]
    written = pdf_texts(chart_of(teacher, Plot("episode", "error", [curve], guides)).file(".pdf"))
    assert [written.count(name) for name in ("<b>SARSA", "95% band", "the policy changes")] == [1, 1, 1]


def test_twelve_curves_in_a_low_drawer_are_all_named_and_leave_the_plot_its_height(teacher):
    curves = [Series(f"Q-learning, α 0.{index}", EPISODES, EPISODES * index, index) for index in range(12)]
    chart = chart_of(teacher, Plot("episode", "reward", curves))
    names = [shape for shape in chart.legend.shapes if isinstance(shape, Text)]
    assert [name.text for name in names] == [curve.name for curve in curves]
    assert all(name.size >= 9 and name.at.x > chart.view.geometry().right() and name.at.y < 150 for name in names)
    assert chart.view.getViewBox().height() > 95


@pytest.mark.parametrize("name", ["book-grid", "windy-kings-moves"])
def test_a_worksheets_arrows_leave_the_middle_of_each_cell_to_write_in(application, monkeypatch, name):
    drawn, paint = [], pictures.Picture.paint
    monkeypatch.setattr(pictures.Picture, "paint", lambda self, *rest: (drawn.append(self), paint(self, *rest)))
    world = open_world(name).world
    worksheet_pdf(study(world, "uniform"), answers=False)
    image = drawn[0].image(1)
    # Cells are 96 wide, and the grid ends 14 short of the picture's right edge.
    middle = round(image.width() - 14 - 96 * world.shape[1] + 48), round(1.9 * 14 + 48)
    strip = itertools.product(range(middle[0] - 22, middle[0] + 23), range(middle[1] - 14, middle[1] + 15))
    assert {image.pixelColor(x, y).name() for x, y in strip} == {"#ffffff"}
    assert image.pixelColor(middle[0], middle[1] - 35).lightness() < 100  # the arrow that points up
