"""A GIF in which each frame holds only the pixels that have changed. Pillow's own way looks at all of them, often."""

import io
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

from ...model.basics.arrays import Bools, Letters

Colours = NDArray[np.uint32]  # each is 0xAARRGGBB
_TRANSPARENT = 255  # the index of a pixel that stays as it was; those below it are colours
_EXACT_COLOURS = 127
_LEAVE_IN_PLACE = 1  # a frame's disposal, so that the next is drawn over it
_TRAILER = b";"


@dataclass
class _Patch:
    image: Image.Image
    corner: tuple[int, int]
    milliseconds: int


def gif_of(frames: Iterable[tuple[QImage, int]]) -> bytes:
    """It plays for ever. Each image is new, opaque and of the same size, and comes with its milliseconds on show."""
    file, patch, before = io.BytesIO(), None, None
    for image, milliseconds in frames:
        colours = _colours_of(image)
        if patch is None or before is None:
            patch = _patch_of(colours, np.ones(colours.shape, np.bool_), milliseconds)
            assert patch
            file.writelines(GifImagePlugin.getheader(patch.image.copy(), info={"loop": 0})[0])
        elif following := _patch_of(colours, colours != _colours_of(before), milliseconds):
            file.writelines(_encoded(patch))
            patch = following
        else:
            patch.milliseconds += milliseconds
        before = image
    assert patch
    file.writelines([*_encoded(patch), _TRAILER])
    return file.getvalue()


def _encoded(patch: _Patch) -> list[bytes]:
    options = {"transparency": _TRANSPARENT, "disposal": _LEAVE_IN_PLACE, "include_color_table": True}
    return GifImagePlugin.getdata(patch.image, patch.corner, duration=patch.milliseconds, **options)


def _colours_of(image: QImage) -> Colours:
    """They last as long as the image."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())


def _patch_of(colours: Colours, changed: Bools, milliseconds: int) -> _Patch | None:
    """`None` if nothing has changed."""
    rows = np.flatnonzero(changed.any(axis=1))
    if not len(rows):
        return None
    top, bottom = rows[[0, -1]].tolist()
    left, right = np.flatnonzero(changed[top : bottom + 1].any(axis=0))[[0, -1]].tolist()
    box = np.s_[top : bottom + 1, left : right + 1]
    indices = np.full(changed[box].shape, _TRANSPARENT, np.uint8)
    indices[changed[box]], palette = _with_palette(colours[box][changed[box]])
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes().ljust(3 * 256, b"\0"))
    return _Patch(image, (left, top), milliseconds)


def _with_palette(colours: Colours) -> tuple[Letters, Letters]:
    """An index for each, into lines of red, green and blue.

    The commonest colours are kept exactly, or a flat area would show a trace of what has passed over it.
    """
    begins = np.flatnonzero(np.append(True, colours[1:] != colours[:-1]))  # of runs, which are far fewer to sort
    lengths = np.diff(begins, append=len(colours))
    different, which = np.unique(colours[begins], return_inverse=True)
    commonest_first = np.argsort(-np.bincount(which, lengths), kind="stable")
    palette = (different[commonest_first, None] >> np.array([16, 8, 0])).astype(np.uint8)
    indices = np.arange(len(palette))
    if len(palette) > _TRANSPARENT:
        rare = Image.fromarray(palette[None, _EXACT_COLOURS:])
        rare = rare.quantize(_TRANSPARENT - _EXACT_COLOURS, Image.Quantize.FASTOCTREE)
        indices[_EXACT_COLOURS:] = _EXACT_COLOURS + np.asarray(rare, np.int64)[0]
        palette = np.vstack([palette[:_EXACT_COLOURS], np.array(rare.getpalette(), np.uint8).reshape(-1, 3)])
    index_of = np.empty(len(different), np.uint8)
    index_of[commonest_first] = indices
    return index_of[which].repeat(lengths), palette[:_TRANSPARENT]
