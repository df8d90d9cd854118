"""The reports of `learn` and `tune`."""

import math
from typing import Any

import numpy as np

from ..analysis.statistics import margin_of
from ..basics.numbers import counted, short, strict
from ..learning import Checkpoints, Training
from ..learning.checkpoints import points_between
from ..learning.tuning import Tuning
from ..mdp import Problem
from ..view.tuning import curve_names, margins, measure_in_words, tuning_in_words
from . import Report, aligned
from .solving import heading

ROWS = 10
_NEAR = 0.05  # of the true value


def learn_report(problem: Problem, training: Training) -> Report:
    settings = training.settings

    def text() -> str:
        runs = counted(settings.runs, "run")
        facts = (settings.label, settings.step_size_in_words, runs, f"{training.steps:,} steps")
        columns = _columns(training, problem.mdp.gamma)
        table = aligned([list(columns), *zip(*columns.values(), strict=True)])
        return "\n\n".join(filter(None, [heading(problem.world, *facts), table, "\n".join(_verdict(training))]))

    return Report(text, lambda: _data(training))


def _data(training: Training) -> dict[str, Any]:
    arrays = {name: array for name, array in vars(training).items() if isinstance(array, np.ndarray)}
    checked = training.checkpoints
    return {
        "algorithm": training.settings.algorithm.name,
        **training.settings.values,
        "cell_only": training.settings.cell_only,
        **arrays,
        "time_steps": training.time_steps.astype(np.int64).tolist(),
        "checkpoints": checked and {name: strict(each) for name, each in vars(checked).items()} | _counts_of(checked),
        "changes": [changed._asdict() for changed in training.changes],
        "steps": training.steps,
        "diverged_runs": training.diverged_runs,
    }


def _counts_of(checked: Checkpoints) -> dict[str, Any]:
    at, looping_runs = checked.at.astype(np.int64).tolist(), checked.looping_runs.tolist()
    return {"at": at, "runs": checked.runs, "looping_runs": looping_runs}


def _columns(training: Training, gamma: float) -> dict[str, list[str]]:
    """A row for each tenth of a run: the means over it, and then what held at its end."""
    settings = training.settings
    ends = [point.after for point in points_between(0, settings.duration, ROWS)]
    blocks = [slice(begin, end) for begin, end in zip([0, *ends], ends, strict=False)]
    figures: dict[str, Any] = {}
    if settings.timesteps:
        marks, rewards = training.time_steps.tolist(), training.mean_cumulative_rewards.tolist()
        figures["cumulative reward"] = list(map(dict(zip(marks, rewards, strict=True)).get, ends))
    else:
        averaged = {"steps": training.mean_lengths, "total reward": training.mean_returns}
        averaged |= {"return": training.mean_discounted_returns} if gamma < 1 else {}
        figures = {name: [curve[block].mean() for block in blocks] for name, curve in averaged.items()}
        figures["error"] = [training.mean_errors[end - 1] for end in ends]
    if checked := training.checkpoints:
        at_checkpoints = {} if settings.algorithm.predicts else {"policy's value": checked.mean_greedy_values}
        at_checkpoints["estimate"] = checked.mean_start_estimates
        at_checkpoints |= {"true value": checked.true_values} if training.changes else {}
        for name, curve in at_checkpoints.items():
            figures[name] = list(map(dict(zip(checked.at.tolist(), curve.tolist(), strict=True)).get, ends))
    spans = [f"{block.start + 1:,} to {block.stop:,}" for block in blocks]
    texts = {name: [_blank_or_short(number) for number in column] for name, column in figures.items()}
    return {"time steps" if settings.timesteps else "episodes": spans, **texts}


def _blank_or_short(number: float | None) -> str:
    return "" if number is None or math.isnan(number) else short(float(number))


def _verdict(training: Training) -> list[str]:
    lines = [
        f"The world changed after {short(episodes)} episodes and {short(steps)} time steps."
        for episodes, steps in training.changes
    ]
    if training.diverged_runs:
        diverged = f"{training.diverged_runs:,} of {counted(training.settings.runs, 'run')}"
        return [*lines, f"The estimates diverged in {diverged}. Try a smaller α."]
    if (checked := training.checkpoints) is None:
        return lines
    algorithm, truth = training.settings.algorithm, float(checked.true_values[-1])
    value, estimate = float(checked.mean_greedy_values[-1]), float(checked.mean_start_estimates[-1])
    if not algorithm.predicts and not math.isnan(value):
        its_policy = "Its greedy policy" if algorithm.learns_q else "Its policy"
        is_optimal = math.isclose(value, truth, rel_tol=1e-9, abs_tol=1e-12)
        digits = 12 if not is_optimal and short(value) == short(truth) else 4
        standing = "which is the optimum" if is_optimal else f"where the optimum is {short(truth, digits)}"
        lines.append(f"{its_policy} is worth {short(value, digits)} from the start, {standing}.")
        if looping := int(checked.looping_runs[-1]):
            median = short(float(checked.median_greedy_values[-1]))
            in_runs = f"In {looping:,} of {checked.runs:,} runs it can loop for ever, which swamps that mean"
            lines.append(f"{in_runs}. The median is {median}." if checked.runs > 1 else "It can loop for ever.")
    is_far = abs(truth) > 1e-9 and not math.isclose(estimate, truth, rel_tol=_NEAR)
    lines.append(f"It estimates the start at {short(estimate)}, {'far from' if is_far else 'against'} {short(truth)}.")
    if checked.runs < training.settings.runs:
        lines.append(f"Values of the start are means over the first {counted(checked.runs, 'run')}.")
    return lines


def tune_report(problem: Problem, tuning: Tuning) -> Report:
    settings, along, family = tuning.settings, tuning.along, tuning.family

    def cell(mean: float, margin: float, diverged_runs: int) -> str:
        if diverged_runs:
            return "diverged"
        return f"{short(mean)} ± {short(margin, 2)}" if math.isfinite(margin) else _blank_or_short(mean)

    def text() -> str:
        rows = [[tuning.symbol(along.name), *curve_names(tuning)]]
        by_value = zip(along.values, tuning.scores.T, margins(tuning).T, tuning.diverged_runs.T, strict=True)
        rows += [[short(value, 7), *map(cell, *figures)] for value, *figures in by_value]
        title = f"{heading(problem.world, settings.label)}\n{measure_in_words(tuning)}"
        return f"{title}\n\n{aligned(rows)}\n\n{tuning_in_words(tuning)}"

    def data() -> dict[str, Any]:
        varied = {each.name for each in (along, family) if each}
        return {
            "algorithm": settings.algorithm.name,
            **{name: value for name, value in settings.values.items() if name not in varied},
            "cell_only": settings.cell_only,
            "along": along._asdict(),
            "family": family and family._asdict(),
            "measure": tuning.measure,
            "last": tuning.last,
            "means": strict(tuning.means),
            "margins": strict(margin_of(tuning.variances, settings.runs)),
            "medians": None if tuning.medians is None else strict(tuning.medians),
            "diverged_runs": tuning.diverged_runs.tolist(),
            "best": tuning.best,
        }

    return Report(text, data)
