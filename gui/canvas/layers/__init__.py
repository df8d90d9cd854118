"""The layers of a grid's picture, from the bottom up. Each is one function of a `Surface`."""

from . import arrows, boxes, features, marks, numbers, q_values, tiles

LAYERS = (
    tiles.paint,
    q_values.paint,
    tiles.paint_shapes,
    features.paint,
    boxes.paint,
    marks.paint,
    arrows.paint,
    numbers.paint,
)
