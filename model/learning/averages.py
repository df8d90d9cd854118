"""The average of the returns that have followed visits, as the Monte Carlo learners of chapter 5 keep it."""

import math
from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints
from ..basics.numbers import counted, subscript
from ..sampling.compiled import helper
from .environment import Environment
from .equations import Terms
from .insides import Amounts, Insides, Moment, Window
from .updates import Entry, nudge


class Visits(NamedTuple):
    """Both have the shape of the learner's table."""

    counts: Ints  # N: how many returns each estimate is made of
    first: Ints  # the step of the first visit, for those that this episode visited


def no_visits(shape: int | tuple[int, ...]) -> Visits:
    return Visits(np.zeros(shape, np.int64), np.zeros(shape, np.int64))


@helper
def average_in(env: Environment, visits: Visits, entry: Entry, sampled_return: float, alpha: float) -> None:
    """A step of 1/N keeps the average of N returns with no list of them (section 2.4). A given α takes its place."""
    count = visits.counts[entry] + 1
    nudge(env, env.table, entry, sampled_return, 1 / count if math.isnan(alpha) else alpha)
    visits.counts[entry] = count


def average_equation(terms: Terms, in_symbols: str, in_numbers: str) -> tuple[str, str]:
    """Of the entry that is so written. The update's one detail is N."""
    (count,), is_average = terms.update.details, terms.settings["alpha"] is None
    step_size = "1/N" if is_average else "α"
    return (
        f"{in_symbols} ← {in_symbols} + {step_size} [G{subscript(terms.update.step)} − {in_symbols}]",
        terms.nudged(in_numbers, terms.value(terms.update.target), f"1/{count}" if is_average else ""),
    )


def episode_window(moment: Moment) -> Window:
    """From the step that was updated to the end of the episode."""
    pairs = moment.trajectory[moment.update.step :][["state", "action"]].tolist()
    return Window(f"the {counted(len(pairs), 'step')} of the return", pairs)


def visit_insides(moment: Moment) -> Insides:
    counts: Floats = moment.memory.counts.astype(np.float64)
    return Insides(window=episode_window(moment), amounts=Amounts("first visits N", counts))
