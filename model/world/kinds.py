"""The kinds of cell, in one table.

A file's letters and rewards, the rules in words, the side panel's fields and the palette are all made from it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Bools, Letters


class Kind(IntEnum):
    """A kind of cell. Its value is its letter's code, so a grid is its map's own bytes."""

    FLOOR = ord(".")
    START = ord("S")
    GOAL = ord("G")
    HOLE = ord("H")
    WALL = ord("#")
    WATER = ord("W")
    CLIFF = ord("C")

    @property
    def letter(self) -> str:
        return chr(self)

    @property
    def noun(self) -> str:
        return self.name.lower()


class Effect(IntEnum):
    """What a cell does to a move. `mdp/grid_rules.py` carries it out, and kinds may share one."""

    NONE = auto()
    WETS = auto()  # as `NONE`, but stopping there is counted as a splash
    WINS = auto()
    LOSES = auto()
    BLOCKS = auto()
    SENDS_BACK = auto()


class Reward(NamedTuple):
    """One of a world's `rewards`."""

    name: str
    default: float
    tip: str  # for its field in the side panel


@dataclass(frozen=True)
class KindFacts:
    effect: Effect
    tip: str  # for its paint in the palette
    reward: Reward | None = None
    words: str = ""  # how the rules on a worksheet point it out in the picture
    is_hazard: bool = False  # for the features that a learner sees
    is_rare: bool = False  # its paint and its reward are out of sight until a world uses it


STEP_REWARD = Reward("step", 0, "What floor and start cells pay")
BUMP_REWARD = Reward("bump", 0, "Added when the edge or a wall cuts a move short")

KINDS = {
    Kind.FLOOR: KindFacts(Effect.NONE, "Ordinary ground, which pays the step reward", STEP_REWARD, words="floor"),
    Kind.START: KindFacts(Effect.NONE, "Where an episode begins", STEP_REWARD),
    Kind.GOAL: KindFacts(
        Effect.WINS,
        "Pays the goal reward and ends the episode",
        Reward("goal", 1, "What a goal pays"),
        words="a goal (flag)",
    ),
    Kind.HOLE: KindFacts(
        Effect.LOSES,
        "Pays the hole reward and ends the episode",
        Reward("hole", -1, "What a hole pays"),
        words="a hole (pit)",
        is_hazard=True,
    ),
    Kind.WALL: KindFacts(Effect.BLOCKS, "Cannot be entered"),
    Kind.WATER: KindFacts(
        Effect.WETS,
        "Pays the water reward, and the episode goes on",
        Reward("water", -10, "What water pays, every step that the agent is in it"),
        words="water (waves)",
        is_hazard=True,
    ),
    Kind.CLIFF: KindFacts(
        Effect.SENDS_BACK,
        "Pays the cliff reward and sends the agent back to a start",
        Reward("cliff", -100, "What a fall from a cliff pays"),
        words="a cliff (rocks)",
        is_hazard=True,
        is_rare=True,
    ),
}


def kinds_with(*effects: Effect) -> tuple[Kind, ...]:
    return tuple(kind for kind, facts in KINDS.items() if facts.effect in effects)


GOALS = kinds_with(Effect.WINS)
CLIFFS = kinds_with(Effect.SENDS_BACK)
TERMINAL = kinds_with(Effect.WINS, Effect.LOSES)
UNOCCUPIED = kinds_with(Effect.BLOCKS, Effect.SENDS_BACK)
WALKABLE = kinds_with(Effect.NONE, Effect.WETS)
GROUND = tuple(kind for kind in WALKABLE if kind is not Kind.START)
HAZARDS = tuple(kind for kind, facts in KINDS.items() if facts.is_hazard)
REWARD_NAMES = {kind: facts.reward.name for kind, facts in KINDS.items() if facts.reward}
REWARDS = {reward.name: reward for reward in [*(facts.reward for facts in KINDS.values()), BUMP_REWARD] if reward}


def among(grid: Letters, kinds: Iterable[Kind]) -> Bools:
    """Where the grid holds one of these kinds."""
    found = np.zeros(grid.shape, np.bool_)
    for kind in kinds:
        found |= grid == kind.value
    return found


def effects_of(grid: Letters) -> Letters:
    """Each cell's `Effect`."""
    table = bytes.maketrans(bytes(KINDS.keys()), bytes(facts.effect for facts in KINDS.values()))
    return np.frombuffer(grid.tobytes().translate(table), np.uint8).reshape(grid.shape)


def nouns(kinds: Iterable[Kind], conjunction: str) -> str:
    """Such as "floor or water"."""
    return f" {conjunction} ".join(kind.noun for kind in kinds)
