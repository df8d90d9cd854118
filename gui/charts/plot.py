"""What a chart shows, as data."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...model.basics.arrays import Floats
from ...model.files.tables import to_csv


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


@dataclass(frozen=True)
class Guide:
    """A straight line right across."""

    name: str
    at: float
    vertical: bool = False
    faint: bool = False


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
    legend: bool = False

    def csv(self) -> bytes:
        def rows() -> Iterator[Sequence[object]]:
            for series in self.series:
                margin = np.full(len(series.x), np.nan) if series.margin is None else series.margin
                for point in np.column_stack([series.x, series.y, series.y - margin, series.y + margin]).tolist():
                    yield series.name, *point
            for guide in self.guides:
                yield guide.name or "change", *((guide.at, "") if guide.vertical else ("", guide.at)), "", ""

        return to_csv(["series", self.x_label, self.y_label, "low 95%", "high 95%"], rows())
