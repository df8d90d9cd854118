"""A study of settings, as a chart and in words."""

from collections.abc import Sequence

import numpy as np

from ..analysis.statistics import margin_of
from ..basics.arrays import Floats
from ..basics.numbers import counted, short
from ..learning import Settings, When
from ..learning.tuning import MEASURES, Tuning
from .learner_names import name_among
from .plot import COLOURS, Plot, Series

_MOST_DOTS = 25  # in all


def margins(tuning: Tuning) -> Floats:
    """Half the width of each mean's 95% confidence interval. Medians have none."""
    if tuning.medians is not None:
        return np.full(tuning.medians.shape, np.nan)
    return margin_of(tuning.variances, tuning.settings.runs)


def curve_names(tuning: Tuning) -> list[str]:
    if tuning.family is None:
        return [tuning.settings.label]
    return [f"{tuning.symbol(tuning.family.name)} = {short(value, 7)}" for value in tuning.family.values]


def tuning_plot(*tunings: Tuning) -> Plot:
    """Of one, or of several learners in the same trial. A curve has a gap where runs diverged."""
    latest = tunings[-1]
    x, means = np.array(latest.along.values, np.float64), np.vstack([each.scores for each in tunings])
    means, bands = np.where(np.isfinite(means), means, np.nan), np.vstack([margins(each) for each in tunings])
    learners = [each.settings.changed(**{latest.along.name: latest.along.values[0]}) for each in tunings]
    names = curve_names(latest) if latest.family else [name_among(each, learners, by_length=True) for each in learners]
    looks = range(len(names)) if latest.family else _looks_of(learners)
    dots = means.size <= _MOST_DOTS or len(x) == 1
    by_median = [each.medians is not None for each in tunings]
    if any(by_median) and not all(by_median):
        names = [f"{name} (median)" if is_median else name for name, is_median in zip(names, by_median, strict=True)]
    series = [
        Series(name, x, y, look % COLOURS, band, dots=dots, dashed=look >= COLOURS)
        for name, y, band, look in zip(names, means, bands, looks, strict=True)
    ]
    grows_by_factors = len(x) > 3 and x[0] > 0 and bool((x[1:] / x[:-1]).min() >= 1.5)
    x_label, y_label = latest.symbol(latest.along.name), MEASURES[latest.measure].label
    y_label = f"median {y_label}" if all(by_median) else y_label
    return Plot(x_label, y_label, series, log_x=grows_by_factors, y_range=_close_up(latest, means))


def _looks_of(learners: Sequence[Settings]) -> list[int]:
    """Each is a colour, dashed from `COLOURS` on. An algorithm's second curve has the colour of its first, dashed."""
    looks: list[int] = []
    for number, learner in enumerate(learners):
        twins = [looks[n] + COLOURS for n in range(number) if learners[n].algorithm is learner.algorithm]
        free = (look for look in (*twins, *range(2 * COLOURS)) if look < 2 * COLOURS and look not in looks)
        looks.append(next(free))
    return looks


def _close_up(tuning: Tuning, means: Floats) -> tuple[float, float] | None:
    finite = means[np.isfinite(means)]
    if not finite.size or tuning.measure not in ("error", "total"):
        return None
    if tuning.measure == "total":
        return _close_up_of_costs(finite)
    low, unlearned = float(finite.min()), float(means[:, 0].max())
    if tuning.along.name == "alpha" and tuning.along.values[0] == 0 and low < unlearned < finite.max():
        return low - 0.05 * (unlearned - low), unlearned  # what is worse than not learning runs off, as in Figure 7.2
    return _close_up_of_errors(finite)


def _close_up_of_errors(errors: Floats) -> tuple[float, float] | None:
    """Errors on their way to diverging would flatten all the rest."""
    low, middle = float(errors.min()), float(np.quantile(errors, 0.5, method="lower"))
    high = max(middle + 2 * (middle - low), 1.5 * low)
    return (low - 0.1 * (high - low), high) if errors.max() > 5 * high > 0 else None


def _close_up_of_costs(totals: Floats) -> tuple[float, float] | None:
    """So would a few settings at which a learner loses many times as much as at nearly all the others."""
    if totals.max() > 0:
        return None
    low = 1.15 * float(np.quantile(totals, 0.04, method="higher"))
    return (low, 0.0) if totals.min() < 2 * low < 0 else None


def measure_in_words(tuning: Tuning) -> str:
    """Such as "RMS error, over all 10 episodes of 100 runs"."""
    duration, label = tuning.settings.duration, MEASURES[tuning.measure].label
    span = str(duration) if tuning.last is None else f"the last {When(tuning.last, duration.in_steps)}"
    averaged = "in" if tuning.measure == "cumulative" else "averaged over"
    said = f"{label[0].upper()}{label[1:]} {averaged} {span}, in {counted(tuning.settings.runs, 'run')}"
    if tuning.changes:
        said += f" whose world changes after {' and '.join(map(str, tuning.changes))}"
    return said if tuning.medians is None else f"{said}: their median, since some can loop for ever"


def tuning_in_words(tuning: Tuning) -> str:
    if (best := tuning.best) is None:
        return "It diverged at every setting." if tuning.diverged_runs.all() else "No setting has a finite score."
    at = " and ".join(f"{tuning.symbol(name)} = {short(value, 7)}" for name, value in best.items())
    diverged = int(np.count_nonzero(tuning.diverged_runs))
    verdict = f"Best at {at}, but all the bands overlap." if _all_overlap(tuning) else f"Best at {at}."
    return verdict + (f" Runs diverged at {counted(diverged, 'setting')}." if diverged else "")


def _all_overlap(tuning: Tuning) -> bool:
    """Then which is best may be only luck."""
    means, margin = tuning.means, margins(tuning)
    if means.size == 1 or not np.isfinite(margin).all() or not margin.any():
        return False
    return bool((means - margin).max() <= (means + margin).min())
