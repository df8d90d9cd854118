"""Summaries of samples, for charts."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints

_BARS = 40  # of a histogram, or about as many
_RUNNING_MEAN_POINTS = 400
_MOST_CURVE_POINTS = 125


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
    bar_of: Ints  # the bar that each sample falls in

    def members(self, x: float) -> Ints:
        """The samples of the bar nearest to `x` that has any."""
        distance = np.where(self.counts > 0, np.abs(self.centres - x), np.inf)
        return np.flatnonzero(self.bar_of == distance.argmin())


def histogram(samples: Floats) -> Histogram:
    """The first bar is centred on the lowest sample."""
    lowest, spread = float(samples.min()), float(np.ptp(samples))
    if spread <= 1e-12 * abs(lowest):  # all the same, but for rounding
        width = abs(lowest or 1) / 20
        return Histogram(np.array([lowest]), width, np.array([len(samples)]), np.zeros(len(samples), int))
    width = _bar_width(samples - lowest, spread)
    # A sample on the edge between two bars goes to the upper one, however it was rounded.
    bar_of = np.floor((samples - lowest) / width + 0.5 + 1e-6).astype(np.int64)
    counts = np.bincount(bar_of)
    return Histogram(lowest + width * np.arange(len(counts)), width, counts, bar_of)


def _bar_width(above_lowest: Floats, spread: float) -> float:
    """Returns often differ by multiples of one reward. Then each bar must span the same number of those multiples."""
    even_width = spread / _BARS
    distinct = np.unique((above_lowest[:5000] / spread).round(9))  # the first few thousand show the pattern
    if len(distinct) == 1:
        return even_width
    smallest_gap = float(np.diff(distinct).min()) * spread
    if even_width / 10 < smallest_gap < even_width:
        return smallest_gap * math.ceil(even_width / smallest_gap)
    return even_width


def running_mean(samples: Floats) -> Band:
    """The mean of the first n samples, at values of n that are evenly spaced on a logarithmic axis."""
    n = np.unique(np.geomspace(1, len(samples), _RUNNING_MEAN_POINTS).round().astype(np.int64))
    # Sums of deviations lose less to rounding than sums of the samples would.
    overall_mean = samples.mean()
    deviations = samples - overall_mean
    sums, sums_of_squares = deviations.cumsum()[n - 1], np.square(deviations).cumsum()[n - 1]
    sample_variance = np.maximum(sums_of_squares - sums**2 / n, 0) / np.maximum(n - 1, 1)
    return Band(n.astype(np.float64), overall_mean + sums / n, margin_of(sample_variance, n))


def thinned_band(mean: Floats, variance: Floats, runs: int) -> Band:
    """A curve over episodes from 1. A long one is averaged in blocks, with its band: that errs on the wide side."""
    block_starts = np.arange(0, len(mean), math.ceil(len(mean) / _MOST_CURVE_POINTS))
    block_lengths = np.diff(block_starts, append=len(mean))

    def block_means(curve: Floats) -> Floats:
        return np.asarray(np.add.reduceat(curve, block_starts) / block_lengths)

    episodes = np.arange(1.0, len(mean) + 1)
    return Band(block_means(episodes), block_means(mean), block_means(margin_of(variance, runs)))


def margin_of(variance: Floats, count: Ints | int) -> Floats:
    """The half-width of Student's 95% interval for a mean."""
    from scipy.special import stdtrit as student_t_quantile

    degrees_of_freedom, standard_error = count - 1, np.sqrt(variance / count)
    return np.asarray(student_t_quantile(degrees_of_freedom, 0.975) * standard_error)


def geometric(losses: Floats, count: int) -> tuple[Floats, Floats]:
    """Σ (1 − loss)ᵏ for k below `count`, and (1 − loss) to the `count`. A tiny loss keeps all its digits."""
    with np.errstate(divide="ignore", invalid="ignore"):
        exponent = count * np.log1p(-losses)
        return np.where(losses > 0, -np.expm1(exponent) / losses, count), np.exp(exponent)
