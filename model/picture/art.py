"""The drawings that go in a cell whatever its kind, each made for a square of 100 units.

A cell's parts: the number in the middle, arrows at the edges, the name top left, the reward top right, wind
and ice bottom right, and bottom left a waiting agent or what is left of an item. During an episode the agent has
the middle of its cell.
"""

from enum import Enum, auto
from functools import lru_cache

from ..basics.numbers import short
from ..world import Kind, Position
from .colours import WHITE, Theme
from .kinds import colour_of
from .medium import Font
from .plane import Point, Rect, bezier, heading, points
from .shapes import (
    LEFT,
    MIDDLE,
    RIGHT,
    SIDE,
    Drawing,
    Ellipse,
    Fill,
    Group,
    Line,
    Pen,
    Polygon,
    Rectangle,
    Shape,
    Text,
    circle,
)
from .tile import border, tile

_MOST_CHEVRONS = 3


def snowflake(theme: Theme, centre: Point, radius: float) -> Drawing:
    pen = Pen(theme.wave, 1.7)
    arm = (Line(points((0, 0), (0, 9)), pen), Line(points((-2.6, 7.4), (0, 5), (2.6, 7.4)), pen))
    return tuple(Group(arm, centre, radius / 9, turn) for turn in range(0, 360, 60))


def ice(theme: Theme) -> Drawing:
    return border(colour_of(Kind.WATER, theme), 4) + snowflake(theme, Point(84, 84), 9)


@lru_cache(maxsize=256)
def wind(theme: Theme, push: Position, centre: Point, size: float = 1) -> Drawing:
    """One chevron for each cell of the push. A stronger wind has one, and its strength as a number."""
    strength = max(map(abs, push))
    count = strength if strength <= _MOST_CHEVRONS else 1
    ahead = heading(push) * size
    shapes: list[Shape] = []
    for index in range(count):
        tip = centre + ahead * (3 + 7.5 * (index - (count - 1) / 2))
        back, side = tip - ahead * 6, ahead.leftwards * 7.5
        shapes.append(Line((back + side, tip, back - side), Pen(theme.wave, 3.2 * size)))
    if strength > _MOST_CHEVRONS:
        shapes.append(Text(centre + Point(-9, 2) * size, str(min(strength, 999)), 15 * size, theme.wave, True, RIGHT))
    return tuple(shapes)


def portal(theme: Theme) -> Drawing:
    return border(theme.portal, 4)


def door(theme: Theme) -> Drawing:
    """The double frame that lecture slides give a cell with an exit."""
    pen = Pen(theme.text, 1.8, 0.55)
    return Rectangle(Rect(3, 3, 94, 94), 8, pen=pen), Rectangle(Rect(7, 7, 86, 86), 5, pen=pen)


@lru_cache(maxsize=512)
def reward_badge(theme: Theme, font: Font, reward: float, between_arrows: bool, small: bool) -> Drawing:
    text = short(reward, 3, signed=True)
    width = font.width(text, True)
    if small:
        at, size = Point(97, 9), min(8.5, 23 / width)
    elif between_arrows:  # those that point up, and up to the right
        at, size = Point(79, 13), min(11.5, max(17 / width, min(9, 40 / width)))
    else:  # a long number may take more room before it shrinks further
        at, size = Point(95, 16), min(14.5, max(27 / width, min(11.5, 50 / width)))
    return font.pill(Text(at, text, size, WHITE, align=RIGHT), theme.reward_colour(reward))


@lru_cache(maxsize=512)
def caption(font: Font, name: str, colour: str, inset: float) -> Drawing:
    size = min(17, max(11, 32 / (font.width(name, True) or 1)))
    return (Text(Point(10 + inset, 18), font.shortened(name, size, 34, bold=True), size, colour, True, LEFT),)


@lru_cache(maxsize=512)
def name_across(font: Font, name: str, colour: str, down: float, legible: float) -> Drawing:
    """It shrinks to fit, but not below the `legible` size, at which it is cut short."""
    room = 82
    size = min(13, max(9, legible, room / font.width(name, True)))
    return (Text(Point(50, down), font.shortened(name, size, room, bold=True), size, colour, True),)


@lru_cache
def corner_flag(theme: Theme) -> Drawing:
    """It marks a cell where the policy errs."""
    corner = bezier((98.4, 89.4), (98.4, 98.4), (89.4, 98.4), pieces=8)
    return (Polygon((Point(98.4, 82), *corner, Point(82, 98.4)), Fill(theme.warning)),)


def target(theme: Theme) -> Drawing:
    corner = (Line(points((-38, -22), (-38, -38), (-22, -38)), Pen(theme.portal, 4.5)),)
    return tuple(Group(corner, MIDDLE, turn=turn) for turn in (0, 90, 180, 270))


def crate(theme: Theme, on_target: bool) -> Drawing:
    pen = Pen(theme.rock, 2.5)
    box = Rectangle(Rect(19, 19, 62, 62), 5, Fill(theme.crate), Pen(theme.rock, 4))
    panel = Rectangle(Rect(28, 28, 44, 44), pen=pen)
    if on_target:
        return box, panel, Line(points((37, 51), (47, 61), (64, 40)), Pen(theme.start, 8))
    return box, panel, *_cross(panel.rect, pen)


def dead_end(theme: Theme) -> Drawing:
    return _cross(Rect(72, 15, 13, 13), Pen(theme.warning, 4))


def _cross(rect: Rect, pen: Pen) -> Drawing:
    return (
        Line(points((rect.left, rect.top), (rect.right, rect.bottom)), pen),
        Line(points((rect.right, rect.top), (rect.left, rect.bottom)), pen),
    )


class Mood(Enum):
    CALM = auto()
    GLAD = auto()
    HURT = auto()


@lru_cache
def agent(theme: Theme, gaze: Position = (0, 0), mood: Mood = Mood.CALM) -> Drawing:
    """A round robot that fills the square."""
    aerial = Line(points((50, 14), (50, -2)), Pen(theme.accent, 6)), circle(Point(50, -5), 8, Fill(theme.flag))
    body = Rectangle(Rect(2, 10, 96, 86), 36, Fill(theme.accent), Pen(theme.window, 7))
    visor = Rectangle(Rect(17, 31, 66, 40), 19, Fill(theme.on_accent))
    glance = Point(gaze[1], gaze[0])
    face = (visor, *_eye(theme, 37, glance, mood), *_eye(theme, 63, glance, mood))
    return *aerial, body, Group(face, glance * 5)


def _eye(theme: Theme, x: float, glance: Point, mood: Mood) -> Drawing:
    pen = Pen(theme.accent, 5.5)
    if mood is Mood.GLAD:
        return (Line(points((x - 7, 55), (x, 45), (x + 7, 55)), pen),)
    if mood is Mood.HURT:
        return _cross(Rect(x - 6, 45, 12, 12), pen)
    return (Ellipse(Point(x, 51) + glance * 3, (6.5, 8.5), Fill(theme.accent)),)


def centred(drawing: Drawing, centre: Point, side: float, turn: float = 0.0) -> Group:
    """A drawing of any size, anywhere, turned about its middle."""
    return Group((Group(drawing, MIDDLE * -1),), centre, side / SIDE, turn)


def emblem(theme: Theme) -> Drawing:
    """The application's icon."""
    return *tile(theme, theme.positive), centred(agent(theme, (0, 1)), Point(50, 52), 66)
