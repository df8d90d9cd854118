"""`list`, `solve` and `rollout`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from dataclasses import replace

from ..basics.progress import Progress, part
from ..policies.solution import policy_table, solve_problem
from ..reports import Report
from ..reports.solving import gallery_report, rollout_report, solution_report
from ..sampling import sample_batch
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
    batch = sample_batch(problem.mdp, table, options.episodes, options.seed, part(progress, 0.3, 1))
    return rollout_report(problem, options.policy, batch, options.seed)


LIST = Command("name the built-in worlds and lessons", _declare_list, lambda options, progress: gallery_report())
SOLVE = Command("print values and a policy", _declare_solve, _solve)
ROLLOUT = Command("sample episodes", _declare_rollout, _rollout)
