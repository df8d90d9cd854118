"""Agents as dots. Those in one place stand like the seeds of a sunflower, so a pile grows evenly from its middle."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...analysis.crowd import Census
from ...basics.arrays import Floats, Ints
from ...mdp import Tag
from ...mdp.finite import SLIPPED
from .. import art
from ..art import Mood
from ..colours import WHITE, Colour, Theme
from ..medium import Font
from ..plane import Point
from ..shapes import MIDDLE, Drawing, Fill, Pen, Shape, Stamps, Text, circle
from .moment import CrowdMoment, smoothly

GOLDEN_RATIO = (1 + math.sqrt(5)) / 2
_GOLDEN_ANGLE = math.tau / GOLDEN_RATIO**2
_STAGGER = 0.25  # the share of a step over which agents set out, so that they stream rather than jump as one
_TRAVEL = 0.6
_WON = Colour("#0f9650", "#5fe39a", "#000000")
_LOST = Colour("#e8590c", "#ffa05c", "#777777")


class Piles(NamedTuple):
    """For each agent: how many are before it in its pile, and how many the pile has."""

    ranks: Ints
    sizes: Ints

    @property
    def ways(self) -> Floats:
        """Unit vectors from the middle of the pile, as x and y."""
        angles = self.ranks * _GOLDEN_ANGLE
        return np.column_stack([np.cos(angles), np.sin(angles)])


@lru_cache(maxsize=2)
def piles_of(census: Census) -> Piles:
    """Those that ended first are in the middle, so that they keep their places as others arrive."""
    agents = census.agents
    order = np.lexsort((agents.lengths, ~agents.ended, census.places))
    _, firsts, counts = np.unique(census.places[order], return_index=True, return_counts=True)
    ranks, sizes = np.empty((2, len(order)), np.int64)
    ranks[order], sizes[order] = np.arange(len(order)) - firsts.repeat(counts), counts.repeat(counts)
    return Piles(ranks, sizes)


def travelled(moment: CrowdMoment) -> Floats:
    """The share of its way that each agent has gone."""
    delays = _STAGGER * (np.arange(len(moment.step.tags)) * GOLDEN_RATIO % 1)
    return smoothly((moment.phase - delays) / _TRAVEL)


def ending_colour(theme: Theme, tag: int) -> str:
    colours = {Tag.GOAL.value: _WON(theme), Tag.HOLE.value: _LOST(theme), Tag.HORIZON.value: theme.muted}
    return colours.get(tag, theme.portal)


def dots(moment: CrowdMoment, spots: Floats, radius: float, theme: Theme) -> Iterator[Shape]:
    """One batch for each colour. An agent that has slipped keeps that colour until its next step."""
    step, gone = moment.step, travelled(moment)
    endings = np.where(gone > 0.9, step.after.endings_by_agent, step.before.endings_by_agent)
    slipped = (step.tags & SLIPPED.value != 0) & (gone > 0)
    groups = [(ending_colour(theme, tag), endings == tag) for tag in np.unique(endings).tolist() if tag]
    groups += [(theme.accent, (endings == 0) & ~slipped), (theme.slip, (endings == 0) & slipped)]
    # Outer dots go under inner ones, like scales, which keeps a tight pile from becoming a blot.
    order = np.argsort(-piles_of(moment.census).ranks, kind="stable")
    side = round(2.2 * radius)
    for colour, chosen in groups:
        corners = spots[order[chosen[order]]] - side / 2
        yield Stamps(_dot(colour), side, corners[np.isfinite(corners[:, 0])].tolist())


def followed_agent(moment: CrowdMoment, spots: Floats, side: float, theme: Theme) -> Iterator[Shape]:
    if moment.step.followed and np.isfinite(spots[number := moment.step.followed[0]]).all():
        at, ending = Point(*spots[number].tolist()), int(moment.census.endings_by_agent[number])
        mood = {0: Mood.CALM, Tag.HORIZON.value: Mood.CALM, Tag.HOLE.value: Mood.HURT}.get(ending, Mood.GLAD)
        yield circle(at, side * 0.68, Fill(theme.floor, 0.6), Pen(theme.lit, max(side * 0.09, 2)))
        yield art.centred(art.agent(theme, mood=mood), at + Point(0, side * 0.02), side * 0.92)


def counts_of_ended(census: Census) -> Iterator[tuple[int, int, int]]:
    """For each place where agents have ended: a state of it, the tag of the first's ending, and how many they are."""
    ended = np.flatnonzero(census.agents.ended)
    _, firsts, counts = np.unique(census.places[ended], return_index=True, return_counts=True)
    states, tags = census.agents.states[ended[firsts]], census.endings_by_agent[ended[firsts]]
    return zip(states.tolist(), tags.tolist(), counts.tolist(), strict=True)


def count_label(font: Font, theme: Theme, tag: int, label: Text) -> tuple[Shape, ...]:
    ink, ground = count_colours(theme, tag)
    return font.pill(Text(label.at, label.text, label.size, ink, align=label.align), ground)


def count_colours(theme: Theme, tag: int) -> tuple[str, str]:
    """Its ink and its ground."""
    return theme.on_accent if theme.dark else WHITE, ending_colour(theme, tag)


def nearest(spots: Floats, point: Point, reach: float) -> int | None:
    """The agent under a point."""
    distances = np.nan_to_num(np.hypot(*(spots - point).T), nan=np.inf)
    return int(distances.argmin()) if distances.min() <= reach else None


@lru_cache
def _dot(colour: str) -> Drawing:
    """A bead, lit from the top left, so that those in a tight pile are still told apart."""
    shadow = circle(MIDDLE, 48, Fill(colour)), circle(MIDDLE, 48, Fill("#000000", 0.3))
    return *shadow, circle(Point(47, 47), 39, Fill(colour)), circle(Point(40, 38), 17, Fill(WHITE, 0.45))
