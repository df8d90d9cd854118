"""`list`, `solve` and `rollout`."""

import itertools
from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import replace

from ..analysis.fates import fates_within_limit
from ..basics.arrays import Floats
from ..basics.progress import Progress, part
from ..mdp import Problem
from ..policies.solution import policy_table, solve_problem
from ..reports import Report
from ..reports.solving import forecast_text, gallery_report, rollout_report, solution_report
from ..sampling import sample_batch
from . import terminal
from .layers import declare_layer, layer_of
from .options import (
    Command,
    declare_notation,
    declare_policy,
    declare_seed,
    declare_world,
    notation_of,
    number,
    policy_of,
    problem_of,
)

_TRIAL_CHUNKS, _SLOW_SHARE = 4, 0.05  # a chunk is a million steps, so the rest would take over a second
_LONG_LIMIT = 100_000


def _declare_list(parser: ArgumentParser) -> None:
    parser.add_argument("--gamma", type=number, help=SUPPRESS)  # accepted and ignored, for scripts


def _declare_solve(parser: ArgumentParser) -> None:
    declare_world(parser)
    declare_policy(parser)
    parser.add_argument("--sweeps", type=int, metavar="K", help="stop after K synchronous sweeps from zero")
    declare_layer(parser)
    declare_notation(parser)


def _solve(options: Namespace, progress: Progress) -> Report:
    notation = notation_of(options)
    problem = problem_of(options, part(progress, 0, 0.1))
    policy, layer = policy_of(options, problem), layer_of(options, problem.world)
    problem.check_occurs(layer)
    solution = solve_problem(problem, policy, options.sweeps, part(progress, 0.1, 1))
    return solution_report(replace(solution, layer=layer), notation)


def _declare_rollout(parser: ArgumentParser) -> None:
    declare_world(parser)
    declare_policy(parser)
    parser.add_argument("--episodes", type=int, default=1000, metavar="N", help="how many (default 1000)")
    declare_seed(parser)


def _rollout(options: Namespace, progress: Progress) -> Report:
    problem = problem_of(options, part(progress, 0, 0.1))
    table = policy_table(problem, policy_of(options, problem), part(progress, 0.1, 0.3))
    sampling = _foretelling(problem, table, part(progress, 0.3, 1))
    batch = sample_batch(problem.mdp, table, options.episodes, options.seed, sampling)
    return rollout_report(problem, options.policy, batch, options.seed)


def _foretelling(problem: Problem, table: Floats, progress: Progress) -> Progress:
    """If long episodes are found to make the sampling slow, the exact figures are told without waiting for it."""
    reports = itertools.count()

    def watch(share: float) -> None:
        progress(share)
        if next(reports) == _TRIAL_CHUNKS and share < _SLOW_SHARE and problem.mdp.max_steps >= _LONG_LIMIT:
            exact = fates_within_limit(problem.mdp, table, lambda _: progress(share))
            terminal.tell(
                f"{forecast_text(problem, exact)}\n\nThe episodes are still being played. Ctrl+C stops them.\n"
            )

    return watch


LIST = Command("name the built-in worlds and lessons", _declare_list, lambda options, progress: gallery_report())
SOLVE = Command("print values and a policy", _declare_solve, _solve)
ROLLOUT = Command("sample episodes", _declare_rollout, _rollout)
