"""What a chart shows, as data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..basics.arrays import Floats
from ..files.tables import to_csv
from ..picture.axes import Axis
from ..picture.colours import Theme

COLOURS = 6  # of a theme's series; more curves take them again, dashed
DASHES = (2.0, 2.5)
_FEW_GUIDES, _STRIPS = 12, 60
# Without colour, curves are told apart by their grey and their dashes.
_GREYS, _PATTERNS = ("#111111", "#888888"), (None, (5.0, 2.5), (0.1, 2.0))


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Floats
    y: Floats
    colour: int = 0
    margin: Floats | None = None  # half the height of a band around it
    bar_width: float | None = None  # makes it bars
    dots: bool = False
    dashed: bool = False

    @property
    def has_band(self) -> bool:
        return self.margin is not None and np.isfinite(self.margin).sum() > 1

    @property
    def heights(self) -> Floats:
        """All that is drawn of it: bars stand on 0, and a band has two edges."""
        if self.bar_width is not None:
            return np.append(self.y, 0.0)
        return self.y if self.margin is None else np.hstack([self.y, self.y - self.margin, self.y + self.margin])

    def colour_in(self, theme: Theme) -> str:
        colours = _GREYS if theme.black_and_white else theme.series
        return colours[self.colour % len(colours)]

    def dashes_in(self, theme: Theme) -> tuple[float, float] | None:
        pattern = _PATTERNS[self.colour % len(_PATTERNS)] if theme.black_and_white else None
        if not self.dashed:
            return pattern
        return (pattern[0], 2.5 * pattern[1]) if pattern else DASHES


@dataclass(frozen=True)
class Guide:
    """A straight line right across. The legend has its name, once for all the guides that share it."""

    name: str
    at: float
    vertical: bool = False
    faint: bool = False

    @property
    def opacity(self) -> float:
        return 0.35 if self.faint else 0.9


@dataclass(frozen=True, eq=False)
class Plot:
    x_label: str
    y_label: str
    series: Sequence[Series]
    guides: Sequence[Guide] = ()
    log_x: bool = False
    log_y: bool = False
    y_range: tuple[float, float] | None = None
    x_range: tuple[float, float] | None = None

    @cached_property
    def x_axis(self) -> Axis:
        return Axis(self.log_x, all(series.bar_width is None and _are_whole(series.x) for series in self.series))

    @cached_property
    def y_axis(self) -> Axis:
        return Axis(self.log_y, all(series.bar_width is not None and _are_whole(series.y) for series in self.series))

    @cached_property
    def drawn_guides(self) -> list[Guide]:
        """Faint upright ones may be thousands. One stands for all in its strip, or they would black out the curves."""
        crowd = [guide for guide in self.guides if guide.faint and guide.vertical]
        if len(crowd) > _FEW_GUIDES:
            positions = self.x_axis.positions(np.array([guide.at for guide in crowd]))
            strips = np.digitize(positions, np.linspace(*self.x_reach, _STRIPS + 1))
            crowd = [crowd[first] for first in np.unique(strips, return_index=True)[1]]
        others = [guide for guide in self.guides if not (guide.faint and guide.vertical)]
        return [guide for guide in crowd + others if np.isfinite(self.position_of(guide))]

    def position_of(self, guide: Guide) -> float:
        return float((self.x_axis if guide.vertical else self.y_axis).positions(np.array(guide.at)))

    def band_of(self, series: Series) -> tuple[Floats, Floats]:
        """The positions of its lower and upper edges. On a logarithmic axis, what reaches 0 runs off the foot."""
        assert series.margin is not None
        lower, upper = (self.y_axis.positions(series.y + sign * series.margin) for sign in (-1, 1))
        return np.where(np.isnan(lower) & np.isfinite(upper), self.y_reach[0] - 1, lower), upper

    @property
    def x_reach(self) -> tuple[float, float]:
        """The positions at the ends of the axis."""
        edges = [series.x + side * (series.bar_width or 0) for series in self.series for side in (-0.5, 0.5)]
        guides = [guide.at for guide in self.guides if guide.vertical]
        return self.x_axis.reach(self.x_axis.positions(np.hstack(self.x_range or [*edges, guides])))

    @property
    def y_reach(self) -> tuple[float, float]:
        heights = [series.heights for series in self.series]
        guides = [guide.at for guide in self.guides if not guide.vertical]
        return self.y_axis.reach(self.y_axis.positions(np.hstack(self.y_range or [*heights, guides])))

    def csv(self) -> bytes:
        def rows() -> Iterator[Sequence[object]]:
            for series in self.series:
                margin = np.full(len(series.x), np.nan) if series.margin is None else series.margin
                for point in np.column_stack([series.x, series.y, series.y - margin, series.y + margin]).tolist():
                    yield series.name, *point
            for guide in self.guides:
                yield guide.name, *((guide.at, "") if guide.vertical else ("", guide.at)), "", ""

        return to_csv(["series", self.x_label, self.y_label, "low 95%", "high 95%"], rows())


def _are_whole(numbers: Floats) -> bool:
    return bool((numbers == numbers.round()).all())
