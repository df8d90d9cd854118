"""The colour of a chance. The scale is the same at every step, so that a colour keeps its meaning as time goes on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...basics.arrays import Floats
from ..colours import Colour, Theme, rgb
from ..plane import Point, Rect
from ..shapes import LEFT, ColourBar, Pen, Shape, Text
from .moment import CrowdStep

WASH = Colour("#a45cff", "#9a4dff", "#777777")
_TICKS = {1: "100%", 0.5: "50%", 0.25: "25%", 0.1: "10%", 0.05: "5%", 0.01: "1%", 0.001: "0.1%", 0.0001: "0.01%"}


@dataclass(frozen=True)
class ChanceScale:
    """Colour goes by a root of the chance. The more places there are to share it, the more small chances matter."""

    full: float  # the least chance that has the full colour
    root: int
    theme: Theme

    @classmethod
    def of(cls, step: CrowdStep, theme: Theme) -> "ChanceScale":
        places = step.after.chances.size
        if places <= 150:
            return cls(1 if places <= 16 else 0.5, 2, theme)
        return cls(0.1, 2, theme) if places <= 2500 else cls(0.01, 3, theme)

    @property
    def strongest(self) -> float:
        """The opacity of the full colour, through which the cell's drawing and number still show."""
        return 0.7 if self.theme.dark else 0.62

    def opacities(self, chances: Floats) -> Floats:
        """A hidden chance has no colour."""
        opacities, possible = np.zeros(chances.shape), chances > 0
        opacities[possible] = self.strongest * np.minimum(chances[possible] / self.full, 1) ** (1 / self.root)
        return opacities

    def legend(self, bar: Rect, size: float) -> Iterator[Shape]:
        theme, opacities = self.theme, np.linspace(0, self.strongest, 9)[:, None]
        mixed = (rgb(theme.floor) * (1 - opacities) + rgb(WASH(theme)) * opacities).round().astype(np.uint8)
        yield ColourBar(bar, tuple(f"#{colour.tobytes().hex()}" for colour in mixed), Pen(theme.line, 1))
        yield Text(Point(bar.left, bar.top - 1.4 * size), "chance", size * 1.1, theme.muted, True, LEFT)
        yield Text(Point(bar.right + 0.4 * size, bar.bottom), "0", size, theme.muted, align=LEFT)
        last_y = -np.inf
        for chance, text in _TICKS.items():
            y = bar.bottom - bar.height * (chance / self.full) ** (1 / self.root)
            if chance <= self.full and min(y - last_y, bar.bottom - y) > 1.2 * size:
                last_y, sign = y, "≥" if chance == self.full < 1 else ""
                yield Text(Point(bar.right + 0.4 * size, y), sign + text, size, theme.muted, align=LEFT)


def chance_text(chance: float) -> str:
    """Short enough for a cell, and never 0% or 100% unless it is so."""
    if math.isnan(chance):
        return "?"
    if chance < 0.0005:
        return "<0.1%" if chance > 0 else ""
    return ">99.9%" if 1e-12 < 1 - chance <= 0.0005 else f"{chance:.1%}".replace(".0%", "%")
