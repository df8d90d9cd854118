"""Many episodes, sampled, beside the exact figures: as charts, as a table and in words."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..analysis.endings import Endings, ending_tags
from ..analysis.fates import LimitedFates, fates_within_limit
from ..analysis.statistics import Band, Histogram, histogram, running_mean
from ..analysis.study import Study
from ..basics.arrays import Floats, Ints
from ..basics.notation import Notation
from ..basics.numbers import counted, short
from ..basics.progress import Progress, part
from ..mdp import Tag
from ..sampling import TRUNCATED, Batch, sample_batch
from .listing import Listing, Row, ending_row, share_row
from .plot import Guide, Plot, Series
from .settings import EpisodesSettings, Sampled

_STEPS_IN_A_MOMENT = 10_000_000


class Summary(NamedTuple):
    """Of the returns, or of the plain totals."""

    name: str
    bars: Histogram
    band: Band
    expected: float

    @property
    def mean(self) -> float:
        return float(self.band.mean[-1])


@dataclass(frozen=True, eq=False)
class Forecast:
    """The exact figures alone. They are known long before a sample of very long episodes is."""

    study: Study
    exact: LimitedFates

    @classmethod
    def of(cls, study: Study, progress: Progress) -> "Forecast":
        return cls(study, fates_within_limit(study.problem.mdp, study.figures.table, progress))

    def is_slow_to_sample(self, settings: Sampled) -> bool:
        return settings.count * self.exact.steps > _STEPS_IN_A_MOMENT

    def in_words(self, settings: EpisodesSettings, notation: Notation) -> str:
        name, expected = ("return", self.exact.discounted) if settings.discounted else ("total", self.exact.total)
        return (
            f"Expected {name} {notation.value(expected)}, within {counted(self.study.problem.mdp.max_steps, 'step')}."
        )

    def figures(self, settings: EpisodesSettings, notation: Notation) -> Listing:
        return _figures(self.exact, self.endings(np.zeros(0, np.int64)), None, settings, notation)

    def endings(self, last_states: Ints) -> Endings:
        return Endings.of(self.study.problem, ending_tags(self.study.problem.mdp), last_states, self.exact.ended)


@dataclass(frozen=True, eq=False)
class Sample:
    study: Study
    seed: int
    batch: Batch
    exact: LimitedFates
    endings: Endings
    discounted: Summary
    total: Summary

    @cached_property
    def visits(self) -> Floats:
        """The mean for an episode, by state."""
        return self.batch.visits / len(self.batch.returns)

    @property
    def is_cut_short(self) -> bool:
        """Whether the step limit has a say in the figures."""
        return bool(self.batch.outcomes[TRUNCATED] or self.exact.unfinished > 1e-4)

    def summary(self, settings: EpisodesSettings) -> Summary:
        return self.discounted if settings.discounted else self.total

    def in_words(self, settings: EpisodesSettings, notation: Notation) -> str:
        summary = self.summary(settings)
        expected = notation.value(summary.expected)
        if not self.is_cut_short:
            return f"Mean {summary.name} {notation.value(summary.mean)}; expected {expected}."
        unlimited = f"; with none, {notation.value(self.study.solution.start_value or 0.0)}"
        return (
            f"{self.batch.outcomes[TRUNCATED]:,} were cut off at {self.study.problem.mdp.max_steps:,} steps. "
            f"The exact value for that limit is {expected}{unlimited if settings.discounted else ''}."
        )

    def figures(self, settings: EpisodesSettings, notation: Notation) -> Listing:
        return _figures(self.exact, self.endings, self, settings, notation)

    def histogram_plot(self, settings: EpisodesSettings, notation: Notation) -> Plot:
        name, bars, _, expected = self.summary(settings)
        return counts_plot(name, bars, Guide(f"exact mean {notation.value(expected)}", expected, vertical=True))

    def mean_plot(self, settings: EpisodesSettings, notation: Notation) -> Plot:
        """The means of the first few episodes are wild, and are left to run off the chart."""
        name, _, band, expected = self.summary(settings)
        settled = band.x >= min(10, band.x[-1])
        reach = np.nanmax(np.abs(band.mean - expected)[settled] + np.nan_to_num(band.margin)[settled]) or 1.0
        return Plot(
            "episodes so far",
            "mean",
            [Series(f"mean {name}", band.x, band.mean, margin=band.margin)],
            [Guide(f"exact {notation.value(expected)}", expected)],
            log_x=True,
            y_range=(expected - reach, expected + reach),
        )


def _figures(
    exact: LimitedFates, endings: Endings, sample: Sample | None, settings: EpisodesSettings, notation: Notation
) -> Listing:
    """With no sample yet, its columns are empty."""
    batch, count = (sample.batch, len(sample.batch.returns)) if sample else (None, 0)
    name, expected = ("return", exact.discounted) if settings.discounted else ("total", exact.total)
    above = [
        (name, "", notation.value(sample.summary(settings).mean) if sample else "", notation.value(expected)),
        ("steps", "", short(batch.mean_steps) if batch else "", short(exact.steps)),
    ]
    # Each ending has a row of its own, so a sum is given only for a kind that ends in several places.
    below = [
        share_row(f"any {how}", batch.outcomes[how] if batch else 0, count, chance)
        for how, chance in exact.endings.items()
        if endings.places_with(how) > 1
    ]
    below.append(share_row("cut off", batch.outcomes[TRUNCATED] if batch else 0, count, exact.unfinished))
    if exact.water:
        below.append(share_row("met water", batch.count(Tag.WATER) if batch else 0, count, exact.water))

    # Time can run out in nearly any place, so those many rows come last, where they bury no sum.
    at_the_horizon = endings.places_with("horizon")
    leading = len(endings) - (at_the_horizon if at_the_horizon > 1 else 0)

    def row(index: int) -> Row:
        if index < len(above):
            return above[index]
        index -= len(above)
        if leading <= index < leading + len(below):
            return below[index - leading]
        return ending_row(endings, index if index < leading else index - len(below), count)

    return Listing(("", "episodes", "sampled", "exact"), len(above) + len(endings) + len(below), row)


def counts_plot(name: str, bars: Histogram, mean: Guide) -> Plot:
    x_range = None
    if len(bars.centres) == 1:  # which would otherwise fill the chart
        x_range = (bars.centres[0] - 20 * bars.width, bars.centres[0] + 20 * bars.width)
    counts = Series("episodes", bars.centres, bars.counts.astype(np.float64), bar_width=bars.width)
    return Plot(name, "episodes", [counts], [mean], x_range=x_range)


def sample_of(study: Study, settings: Sampled, progress: Progress) -> Sample:
    return sample_beside(Forecast.of(study, part(progress, 0, 0.3)), settings, part(progress, 0.3, 1))


def sample_beside(forecast: Forecast, settings: Sampled, progress: Progress) -> Sample:
    study, exact = forecast.study, forecast.exact
    batch = sample_batch(study.problem.mdp, study.figures.table, settings.count, settings.seed, progress)
    endings = forecast.endings(batch.last_states[batch.ended])
    discounted = Summary("return", histogram(batch.returns), running_mean(batch.returns), exact.discounted)
    total = Summary("total reward", histogram(batch.totals), running_mean(batch.totals), exact.total)
    return Sample(study, settings.seed, batch, exact, endings, discounted, total)
