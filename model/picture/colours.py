"""The colours of worlds and of the window.

Values run from teal (above 0) to terracotta (below), which colour-blind readers can tell apart, and which
cannot be taken for water. Every fill is light, or dark, enough for the one `text` colour.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Letters

# A shade is a number for a colour. Those of the value scale run from 0, through `ZERO`, to 2 × `LEVELS`.
LEVELS = 100
ZERO = LEVELS
WHITE = "#ffffff"


@dataclass(frozen=True)
class Theme:
    dark: bool = False
    black_and_white: bool = False
    window: str = "#ffffff"
    control: str = "#f0f2f6"
    canvas: str = "#eef1f6"
    line: str = "#d9dee7"
    text: str = "#1a2233"
    muted: str = "#5f6b80"
    accent: str = "#3b5bdb"
    accent_soft: str = "#e1e8ff"
    on_accent: str = "#ffffff"
    slip: str = "#d6246e"
    warning: str = "#c92a2a"
    lit: str = "#a318c4"
    floor: str = "#ffffff"
    start: str = "#0b8a45"
    flag: str = "#e03131"
    wave: str = "#1565a8"
    rock: str = "#6b5140"
    portal: str = "#6b3fd9"
    crate: str = "#e3ad62"
    positive: str = "#52c4a9"
    negative: str = "#f0a273"
    gain: str = "#0b7a42"
    loss: str = "#b42318"
    series: tuple[str, ...] = ("#3b5bdb", "#e67700", "#0b8a6b", "#c2255c", "#7048e8", "#5f6b80")

    @property
    def on_paper(self) -> bool:
        """Whether floor has the colour of the page, so that only lines can part the cells."""
        return self.canvas == self.floor

    def value_colours(self) -> Floats:
        """Red, green and blue for each shade of the value scale."""
        floor, steps = rgb(self.floor), np.linspace(0, 1, LEVELS + 1)[:, None]
        below, above = (floor + steps * (rgb(end) - floor) for end in (self.negative, self.positive))
        return np.vstack([below[:0:-1], above])

    def reward_colour(self, reward: float) -> str:
        if reward == 0:
            return "#667085"
        return self.gain if reward > 0 else self.loss


class Colour(NamedTuple):
    """A colour that is no part of a theme, as each theme shows it."""

    light: str
    dark: str
    black_and_white: str = WHITE

    def __call__(self, theme: Theme) -> str:
        if theme.black_and_white:
            return self.black_and_white
        return self.dark if theme.dark else self.light


LIGHT = Theme()
DARK = Theme(
    dark=True,
    window="#1c212c",
    control="#2a3140",
    canvas="#12161e",
    line="#384155",
    text="#eef1f7",
    muted="#a0abc0",
    accent="#8da6ff",
    accent_soft="#2c3966",
    on_accent="#10162b",
    slip="#ff7eb0",
    warning="#ff8787",
    lit="#ffd84d",
    floor="#272e3c",
    start="#5fe39a",
    flag="#ff6b6b",
    wave="#8fcdfb",
    rock="#b99a82",
    portal="#c79bff",
    crate="#94672c",
    positive="#0d7a66",
    negative="#a04e24",
    gain="#0f8549",
    loss="#c9342a",
    series=("#8da6ff", "#ffb347", "#4fd8b0", "#ff7eb0", "#c79bff", "#a0abc0"),
)
PAPER = replace(LIGHT, canvas="#ffffff")
BLACK_AND_WHITE = replace(
    PAPER,
    **dict.fromkeys(["text", "accent", "slip", "warning", "lit", "start", "flag", "wave"], "#000000"),  # type: ignore[arg-type]
    **dict.fromkeys(["muted", "rock", "portal", "gain", "loss"], "#333333"),  # type: ignore[arg-type]
    **dict.fromkeys(["positive", "negative"], "#cccccc"),  # type: ignore[arg-type]
    crate=WHITE,
    line="#777777",
    black_and_white=True,
)


def rgb(colour: str) -> Floats:
    return np.array(list(bytes.fromhex(colour[1:])), np.float64)


@dataclass(frozen=True)
class Scale:
    """From numbers to shades. It turns at zero when signs differ."""

    low: float
    high: float

    @classmethod
    def of(cls, numbers: Floats) -> "Scale":
        finite = numbers[np.isfinite(numbers)]
        if not finite.size:
            return cls(0.0, 0.0)
        low, high = float(finite.min()), float(finite.max())
        # A spread that is only rounding would be blown up into a pattern.
        return cls(low, high) if high - low > 1e-7 * max(-low, high) else cls(min(low, 0.0), max(high, 0.0))

    def shades(self, numbers: Floats) -> Letters:
        # The number nearest to 0 is the palest, and the one farthest from it has the full colour.
        nearest = max(self.low, 0.0) + min(self.high, 0.0)
        reach = max(self.high - nearest, nearest - self.low) or 1.0
        with np.errstate(over="ignore"):
            strength = ((numbers - nearest) / reach).clip(-1, 1)
        # Where no number is 0, even the palest shade shows the sign.
        least = 0.12 * np.sign(nearest)
        depth = (least + (1 - abs(least)) * strength).clip(-1, 1)
        depth[np.isnan(depth)] = 0  # no number, no colour
        return np.asarray(ZERO + 0.5 + LEVELS * depth).astype(np.uint8)
