"""The layers of a grid's picture, from the bottom up. Each is one function from a `Sheet` to shapes."""

from . import arrows, blanks, boxes, features, items, learner, marks, numbers, q_values, tiles, vacancy

LAYERS = (
    tiles.colours,
    vacancy.shapes,
    q_values.shapes,
    tiles.drawings,
    items.shapes,
    features.shapes,
    boxes.shapes,
    marks.shapes,
    features.reward_badges,
    learner.under_the_figures,
    arrows.shapes,
    numbers.shapes,
    learner.over_the_figures,
    blanks.shapes,
)
