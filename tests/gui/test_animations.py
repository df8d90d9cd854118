"""A GIF holds only what changes from frame to frame, and still shows each whole picture."""

import io
from itertools import pairwise
from string import ascii_letters

import numpy as np
import pytest
from gridworld_lab.gui.export import animations
from gridworld_lab.gui.export.gif import gif_of
from gridworld_lab.gui.export.pictures import Picture
from gridworld_lab.model import change, load, make, save
from gridworld_lab.model.picture.side_by_side import following
from gridworld_lab.model.view.crowd import followed_in
from PIL import Image, ImageSequence
from PySide6.QtGui import QColor, QImage


def pixels_of(image):
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 2::-1].astype(np.int16)


def played(gif):
    frames = ImageSequence.Iterator(Image.open(io.BytesIO(gif)))
    return [(np.asarray(frame.convert("RGB"), np.int16), frame.info["duration"]) for frame in frames]


def test_a_dot_that_moves_leaves_no_trace_and_a_pause_is_one_frame():
    def with_dot(x):
        image = QImage(9, 5, QImage.Format.Format_RGB32)
        image.fill(QColor("#fdfcfb"))
        image.setPixelColor(x, 3, QColor("#102030"))
        return image

    gif = gif_of([(with_dot(2), 50), (with_dot(6), 200), (with_dot(6), 300), (with_dot(8), 70)])
    expected = [(pixels_of(with_dot(x)).tolist(), pause) for x, pause in [(2, 50), (6, 500), (8, 70)]]
    assert [(pixels.tolist(), pause) for pixels, pause in played(gif)] == expected
    assert Image.open(io.BytesIO(gif)).info["loop"] == 0


@pytest.mark.parametrize(
    "world",
    [
        make(["S.G"], gamma=0.5),
        make(["S..G"], gamma=0.5, cells=[{"at": [0, 1], "key": "red"}, {"at": [0, 2], "door": "red"}]),
        make(["S..."], boxes=[[0, 1]], targets=[[0, 3]]),
        make(["S.G", "..."], gamma=0.5, cells=[{"at": [1, 0], "teleport": {"to": [0, 1]}, "reward": -1}]),
        change(load("gamblers-problem"), max_steps=3, start={"13": 1}),
        change(load("recycling-robot"), max_steps=3),
        change(load("recycling-robot"), horizon=3),
        make(transitions=[{"from": a, "action": "on", "to": b} for a, b in pairwise("abc")], start={"a": 1, "b": 1}),
        make(transitions=[{"from": a, "action": "on", "to": b} for a, b in pairwise(ascii_letters)], start={"U": 1}),
    ],
    ids=[
        "plain",
        "key",
        "box",
        "teleport",
        "plot",
        "table",
        "table with a horizon",
        "table with an end",
        "table too large to show whole",
    ],
)
@pytest.mark.parametrize("animated", ["rollout", "crowd"])
def test_each_frame_is_the_picture_drawn_afresh(world, animated, command, tmp_path, monkeypatch):
    afresh = []

    def noting(scene, head, caption, side):
        state = head.state if head else followed_in(scene.crowd)
        pixels = pixels_of(Picture(scene if state is None else following(scene, state), head, caption, side).image(1))
        if not afresh or not np.array_equal(pixels, afresh[-1]):
            afresh.append(pixels)
        return Picture(scene, head, caption, side)

    monkeypatch.setattr(animations, "Picture", noting)
    save(change(world, max_steps=2) if animated == "crowd" else world, tmp_path / "w.json")
    command("export", tmp_path / "w.json", "-o", tmp_path / "w.gif", "--animate", animated)
    frames = played((tmp_path / "w.gif").read_bytes())
    assert len(frames) >= 10
    for (shown, _), expected in zip(frames, afresh, strict=True):
        errors = np.abs(shown - expected).max(axis=2)
        assert errors.max() < 64 and errors.mean() < 0.5  # only rare colours, at edges, are rounded
