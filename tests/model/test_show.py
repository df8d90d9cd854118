"""`show`, and the other pictures that a notebook gets."""

import io
import pickle
import subprocess
import sys

import numpy as np
import pytest
from gridworld_lab.model import InputError, check, learn, load, make, rollout, sample, show, state_distribution
from gridworld_lab.model.notebook import drawing
from gridworld_lab.model.picture.colours import PAPER
from gridworld_lab.model.picture.shapes import Group, Text
from PIL import Image

WORLD = make(["S..", "..G"], gamma=0.5, rewards={"goal": 8})
VALUES = [[2, 4, 8], [4, 8, 0]]
# By hand, in the order up, right, down, left.
Q = np.array([[1, 2, 2, 1], [2, 4, 4, 1], [4, 4, 8, 2], [1, 4, 2, 2], [2, 8, 4, 2], [0, 0, 0, 0]], float)
OURS, LAKE = ("up", "right", "down", "left"), ("left", "down", "right", "up")


def pixels(shown):
    return np.array(Image.open(io.BytesIO(shown._repr_mimebundle_()["image/png"]))).astype(int)


@pytest.fixture
def written(monkeypatch):
    """The texts of the worlds and charts that are drawn."""
    texts, lay_out = [], drawing.picture_of

    def note(shapes):
        for shape in shapes:
            texts.extend([shape.text] if isinstance(shape, Text) else [])
            note(shape.shapes if isinstance(shape, Group) else ())

    def spy(title, plates, notes=()):
        note(shape for plate in plates for shape in plate.shapes)
        texts.extend([title, *notes])
        return lay_out(title, plates, notes)

    monkeypatch.setattr(drawing, "picture_of", spy)
    return texts


def test_the_callers_own_numbers_are_drawn_with_a_legend(written):
    show(WORLD, values=[[11, 12, 13], [14, -15, 0]])
    assert written[:5] == ["11", "12", "13", "14", "−15"]
    assert written.count("14") == written.count("−15") == 2  # the ends of the legend


def test_every_form_of_the_same_values_gives_one_picture(tmp_path):
    np.save(tmp_path / "v.npy", VALUES)
    by_cell = {(row, column): VALUES[row][column] for row in range(2) for column in range(3)}
    forms = [VALUES, np.ravel(VALUES), by_cell, tmp_path / "v.npy", str(tmp_path / "v.npy")]
    assert len({show(WORLD, values=form).png for form in forms}) == 1


def test_the_order_of_actions_is_obeyed_or_else_stated():
    names = show(WORLD, policy=[["right", "right", "down"], ["up", "left", ""]])
    assert show(WORLD, policy=[2, 2, 1, 3, 0, 0], actions=LAKE).png == names.png
    assert show(WORLD, policy=lambda state: [2, 2, 1, 3, 0][state], actions=LAKE).png == names.png
    assert show(WORLD, policy=[2, 2, 1, 3, 0, 0], actions=OURS).png != names.png
    assert show(WORLD, q=Q[:, ::-1], actions=LAKE).png == show(WORLD, q=Q, actions=OURS).png
    assert not names.notes
    assert "order up, right, down, left" in repr(show(WORLD, policy=[2, 2, 1, 3, 0, 0]))
    assert "counted from 1" in repr(show(WORLD, policy=[2, 2, 3, 1, 4, 1]))
    assert "fits the order left, down, right, up far better" in repr(show(WORLD, q=Q[:, ::-1]))
    assert "far better" not in repr(show(WORLD, q=Q))


@pytest.mark.parametrize("number", [np.nan, np.inf, -np.inf, 0.0, 7.0, 1e308])
def test_odd_numbers_are_drawn(number):
    picture = show(WORLD, values=np.full((2, 3), number), q=np.full((6, 4), number))
    assert ("blank or NaN for 5 states" in repr(picture)) == np.isnan(number)


def test_a_dictionary_may_have_only_the_states_that_were_seen(written):
    assert "blank or NaN for 4 states" in repr(show(WORLD, q={1: [21, 22, 23, 24]}))
    assert written[:4] == ["21", "22", "23", "24"]


def test_tables_puzzles_and_large_worlds(written):
    show(load("recycling-robot"), values={"low": 31, "high": 32})
    assert written[written.index("low") + 1] == "31" and written[written.index("high") + 1] == "32"
    puzzle = load("one-box")
    assert "by the agent's cell alone" in repr(show(puzzle, values=np.full(puzzle.shape, 0.5)))
    large = show(make(["S" + "." * 199] + ["." * 200] * 199), q=np.zeros((200, 200, 4)), actions=OURS)
    assert "too small for arrows" in repr(large) and max(pixels(large).shape) < 1300


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "nothing to show"),
        ({"values": [1, 2, 3, 4]}, "values: the answer is 4, but this world needs 2 × 3"),
        ({"values": np.transpose(VALUES)}, "swapped"),
        ({"values": Q}, "holds no values"),
        ({"q": VALUES}, "holds no Q table"),
        ({"policy": [0, 1, 2, 9, 0, 0]}, "holds no policy"),
        ({"policy": "optimal"}, "cannot be read"),
        ({"q": Q, "actions": ["up", "down"]}, "^the action order"),
        ({"values": pickle.dumps(VALUES)}, "pickles are never read"),
    ],
)
def test_what_cannot_be_read_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        show(WORLD, **given)


def test_a_picture_is_saved(tmp_path):
    picture = show(WORLD, values=VALUES)
    picture.save(tmp_path / "v.png")
    assert (tmp_path / "v.png").read_bytes() == picture._repr_png_() == picture._repr_mimebundle_()["image/png"]
    with pytest.raises(InputError, match="PNG"):
        picture.save(tmp_path / "v.pdf")


def test_a_mark_lights_the_wrong_cells(written):
    def is_lit(mark):
        return (np.abs(pixels(mark) - list(bytes.fromhex(PAPER.lit[1:]))).sum(axis=2) < 20).any()

    wrong = check(WORLD, [[2, 41, 8], [4, 8, 0]])
    assert is_lit(wrong) and not is_lit(check(WORLD, VALUES))
    assert "41" in written and wrong.remark in written
    assert check(WORLD, [1, 2])._repr_png_() is None


def test_results_have_pictures(written):
    for result in (rollout(WORLD), sample(WORLD, episodes=10), learn(WORLD, episodes=5), state_distribution(WORLD, 3)):
        assert pixels(result).std() > 0
    assert {"An episode of 3 steps", "mean 2", "optimum 2", "Q-learning", "100%"} <= set(written)


def test_the_chances_are_an_array_like_any_other():
    chances = state_distribution(WORLD, 0)
    assert type(chances * 2) is np.ndarray and type(chances.sum()) is np.float64
    assert repr(chances).startswith("array(") and chances[0]._repr_png_() is None
    assert pickle.loads(pickle.dumps(chances)).tolist() == [[1, 0, 0], [0, 0, 0]]


def test_nothing_that_draws_is_loaded_until_it_is_needed():
    code = """
import sys, gridworld_lab.model as lab
assert not {"PIL", "gridworld_lab.model.marking"} & set(sys.modules)
lab.show(lab.make(["S.G"]), values=[1, 2, 0])
assert "PySide6" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
