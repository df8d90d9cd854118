"""Summaries of samples, for charts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints

_BARS, _MOST_POINTS = 40, 125


class Band(NamedTuple):
    """A mean along x, and the half-width of its 95% confidence interval; NaN where one sample is all."""

    x: Floats
    mean: Floats
    margin: Floats


@dataclass(frozen=True, eq=False)
class Histogram:
    centres: Floats
    width: float
    counts: Ints
    bar_of: Ints  # each sample's

    def members(self, x: float) -> Ints:
        """The samples of the bar nearest to `x` that has any."""
        distance = np.where(self.counts > 0, np.abs(self.centres - x), np.inf)
        return np.flatnonzero(self.bar_of == distance.argmin())


def histogram(samples: Floats) -> Histogram:
    low, span = float(samples.min()), float(np.ptp(samples))
    if span <= 1e-12 * abs(low):
        return Histogram(np.array([low]), abs(low) / 20 or 0.05, np.array([len(samples)]), np.zeros(len(samples), int))
    # Returns often come in whole steps of one reward. Bars of another width would hold uneven numbers of them.
    levels = np.unique(((samples[:5000] - low) / span).round(9))
    unit = float(np.diff(levels).min()) * span if len(levels) > 1 else 0.0
    width = unit * np.ceil(span / _BARS / unit) if span / 400 < unit < span / _BARS else span / _BARS
    bar_of = np.floor((samples - low) / width + 0.5 + 1e-6).astype(np.int64)
    counts = np.bincount(bar_of)
    return Histogram(low + width * np.arange(len(counts)), float(width), counts, bar_of)


def running_mean(samples: Floats) -> Band:
    """The mean of the first n samples, at some hundreds of n."""
    n = np.unique(np.geomspace(1, len(samples), 400).round().astype(np.int64))
    centre = samples.mean()
    sums, squares = (samples - centre).cumsum()[n - 1], np.square(samples - centre).cumsum()[n - 1]
    variance = np.maximum(squares - sums**2 / n, 0) / np.maximum(n - 1, 1)
    return Band(n.astype(np.float64), centre + sums / n, margin_of(variance, n))


def thinned_band(mean: Floats, variance: Floats, runs: int) -> Band:
    """A curve over episodes from 1. A long one is averaged in blocks, with its band: that errs on the wide side."""
    starts = np.arange(0, len(mean), -(-len(mean) // _MOST_POINTS))
    curves = (np.arange(1.0, len(mean) + 1), mean, margin_of(variance, runs))
    return Band(*(np.add.reduceat(curve, starts) / np.diff(starts, append=len(mean)) for curve in curves))


def margin_of(variance: Floats, count: Ints | int) -> Floats:
    """The half-width of Student's 95% interval for a mean."""
    from scipy.special import stdtrit

    return np.asarray(stdtrit(count - 1, 0.975) * np.sqrt(variance / count))
