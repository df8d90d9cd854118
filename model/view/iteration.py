"""Dynamic programming on a study, one backup at a time, and what there is to say of each step."""

from dataclasses import replace

import numpy as np

from ..analysis.explain import read_states
from ..analysis.figures import Figures
from ..analysis.study import Study
from ..basics.numbers import short
from ..basics.progress import Progress
from ..picture.scene import Marks
from ..policies.tables import uniform
from ..solvers.stepping import SWEEPS_A_ROUND, Frame, Method, Pass, Stepper
from .plot import Guide, Plot, Series
from .settings import IterateSettings
from .showing import Preview

ORDERS = {False: "Synchronous", True: "In place"}
_MOST_GUIDES = 50
_PASSES_A_ROUND = SWEEPS_A_ROUND + 2  # of policy iteration: the sweeps, the exact evaluation and the improvement
_NOTICEABLE_ERROR = 1e-5  # as a share of the largest value


def stepper_for(study: Study, method: Method, in_place: bool) -> Stepper:
    mdp = study.problem.mdp
    if method is Method.POLICY_EVALUATION:
        return Stepper(mdp, method, in_place, study.figures.table, study.figures.values)
    # Policy iteration would have nothing to do if it began with the optimum.
    first_policy = study.figures.table if study.loss else uniform(mdp)
    return Stepper(mdp, method, in_place, first_policy, study.optimum.values)


def marks_of(frame: Frame, figures: Figures, points_at_state: bool, with_greedy: bool) -> Marks:
    """The state that was just backed up, and those whose values its backup read."""
    marks = Marks(greedy=frame.greedy if with_greedy else None, earlier=dict(enumerate(frame.first_sweeps, 1)))
    if frame.state is None or not points_at_state:
        return marks
    mdp = figures.problem.mdp
    looks_at_all = figures.maximises or frame.kind is Pass.IMPROVE
    actions = np.flatnonzero(mdp.offered[frame.state] if looks_at_all else frame.table[frame.state])
    return replace(marks, current=frame.state, read=frozenset(read_states(mdp, frame.state, actions.tolist())))


def pass_name(frame: Frame, method: Method) -> str:
    if frame.number == 0:
        return "before the first sweep"
    if method is not Method.POLICY_ITERATION:
        return f"sweep {frame.number}"
    rounds_done, passes_done = divmod(frame.number - 1, _PASSES_A_ROUND)
    step = f"evaluation sweep {passes_done + 1}" if frame.kind is Pass.SWEEP else frame.kind.value
    return f"round {rounds_done + 1}: {step}"


def progress_in_words(frame: Frame, study: Study, method: Method) -> str:
    if frame.number == 0:
        first_policy = "the chosen policy" if study.loss else "the uniform policy"
        return {
            Method.VALUE_ITERATION: "Every value starts at 0. Each backup takes the best action's Q.",
            Method.POLICY_EVALUATION: "Every value starts at 0. Each backup averages Q over the chosen policy.",
            Method.POLICY_ITERATION: f"It starts from {first_policy}, evaluates it, makes it greedy, and repeats.",
        }[method]
    error = frame.errors[-1]
    if not frame.finished:
        endless = " Some exact values are infinite, so sweeps never settle." if study.solution.remarks else ""
        return f"The largest error after the last whole pass is {short(error, 3)}.{endless}"
    largest_value = np.abs(frame.values).max(initial=1.0, where=np.isfinite(frame.values))
    if error > _NOTICEABLE_ERROR * largest_value:
        return f"It has settled, yet a value is off by {short(error, 3)}: at γ = 1 it can stop at a wrong answer."
    if method is Method.POLICY_ITERATION:
        return "No action changed, so the policy is optimal."
    return "The values have settled."


def backups_done(stepper: Stepper, settings: IterateSettings) -> int:
    whole = stepper.length(settings.sweep)
    return min(settings.backups or whole, whole)


def frame_preview(frame: Frame, study: Study, stepper: Stepper, settings: IterateSettings) -> Preview:
    method = stepper.method
    points_at_state = settings.by_cell or frame.cells < stepper.length(frame.number)
    figures = Figures.of_frame(study.problem, frame, method)
    marks = marks_of(frame, figures, points_at_state, settings.greedy and method is Method.POLICY_EVALUATION)
    caption = f"{method.value}, {pass_name(frame, method)}. The exact values return when you leave this tab."
    return Preview(figures, caption, marks)


def frame_in_words(frame: Frame, preview: Preview, stepper: Stepper) -> str:
    name = pass_name(frame, stepper.method)
    story = name[0].upper() + name[1:]
    if preview.marks.current is None:
        return story
    state_name = preview.figures.problem.states.name(preview.marks.current)[:60]
    return f"{story}, {state_name}: state {frame.cells:,} of {len(stepper.states):,}"


def error_plot(frame: Frame, stepper: Stepper, in_place: bool, beside: Series | None = None) -> Plot:
    curves = [error_curve(frame, in_place), *([beside] if beside else [])]
    improvements = [number for number in range(len(frame.errors)) if stepper.kind(number) is Pass.IMPROVE]
    all_errors = np.concatenate([curve.y for curve in curves])
    return Plot(
        "pass" if stepper.method is Method.POLICY_ITERATION else "sweep",
        "largest error",
        curves,
        [Guide("the policy improves", number, vertical=True, faint=True) for number in improvements[:_MOST_GUIDES]],
        log_y=bool(all_errors.min() > 0 and all_errors.max() > 30 * all_errors.min()),
        x_range=(0, max(5, *(curve.x[-1] for curve in curves))),
    )


def other_order_curve(study: Study, settings: IterateSettings, progress: Progress) -> Series | None:
    if not settings.other_order_sweeps:
        return None
    stepper, sweep = stepper_for(study, settings.method, not settings.in_place), settings.other_order_sweeps
    return error_curve(stepper.frame(sweep, stepper.length(sweep), progress), stepper.in_place)


def error_curve(frame: Frame, in_place: bool) -> Series:
    errors = np.array(frame.errors)
    passes = np.arange(len(errors), dtype=np.float64)
    return Series(ORDERS[in_place], passes, errors, colour=1 if in_place else 0, dots=len(errors) < 40)
