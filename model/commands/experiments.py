"""`sweep`, `learn` and `check`."""

import glob
import os
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from ..analysis.learning_tasks import task_for
from ..analysis.marking import KINDS, Marker
from ..analysis.study import study_of
from ..analysis.sweep import sweep
from ..errors import InputError
from ..files.disk import write_atomically
from ..learning import Algorithm, Settings, train
from ..progress import Progress, part
from ..reports import Report
from ..reports.experiments import check_report, learn_report, marks_csv, sweep_report
from ..solution import solve_problem
from .options import Command, declare_policy, declare_seed, declare_world, number, opened, policy_of, problem_of


def _declare_sweep(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument(
        "--parameter", required=True, metavar="NAME", help="gamma, rewards.step, slip.forward and so on"
    )
    parser.add_argument("--from", required=True, dest="begin", type=number, metavar="A", help="one end of the range")
    parser.add_argument("--to", required=True, dest="end", type=number, metavar="B", help="the other end")


def _sweep(options: Namespace, progress: Progress) -> Report:
    world = opened(options, tell=True).world
    return sweep_report(world, sweep(world, options.parameter, options.begin, options.end, progress=progress))


def _declare_learn(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument("--algorithm", required=True, type=str.lower, choices=[str(name) for name in Algorithm])
    for name, kind, meaning in (
        ("episodes", int, "in each run"),
        ("runs", int, "to average over"),
        ("alpha", number, "the step size (default 0.1; for REINFORCE, one that suits the returns)"),
        ("epsilon", number, "the chance of acting at random"),
        ("decay", number, "what ε is multiplied by after each episode"),
        ("initial", number, "the starting Q, or value"),
    ):
        default = getattr(Settings(), name)
        parser.add_argument(
            f"--{name}",
            type=kind,
            default=default,
            metavar=name[0].upper(),
            help=meaning if default is None else f"{meaning} (default {default:g})",
        )
    declare_seed(parser)
    declare_policy(parser)


def _learn(options: Namespace, progress: Progress) -> Report:
    options.algorithm = Algorithm(options.algorithm)
    settings = Settings(**{field.name: getattr(options, field.name) for field in fields(Settings)})
    problem = problem_of(options, part(progress, 0, 0.05))
    study = study_of(problem, policy_of(options, problem), part(progress, 0.05, 0.1))
    return learn_report(problem, train(task_for(study, settings.algorithm), settings, part(progress, 0.1, 1)))


def _declare_check(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument("answers", nargs="+", metavar="ANSWER", help="files of values, Q tables or policies")
    declare_policy(parser)
    parser.add_argument("--tolerance", type=number, metavar="T", help="by default, what the answer's decimals allow")
    parser.add_argument("--kind", choices=KINDS, help="what the answers are, where their shape does not tell")
    parser.add_argument("--csv", action="store_true", help="print the marks as CSV")
    parser.add_argument("-o", "--output", metavar="FILE", help="also write the marks to this CSV file")


def _expanded(name: str) -> list[str]:
    """Windows shells leave patterns to the program."""
    return [name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207


def _check(options: Namespace, progress: Progress) -> Report:
    paths = [path for name in options.answers for path in _expanded(name)]
    if options.output and Path(options.output).resolve() in {Path(path).resolve() for path in (*paths, options.world)}:
        raise InputError(f"{options.output} is one of the files being read; choose another name for the marks")
    problem = problem_of(options, part(progress, 0, 0.05))
    solution = solve_problem(problem, policy_of(options, problem), progress=part(progress, 0.05, 0.1))
    marker, marks = Marker(solution, options.actions, options.tolerance, options.kind), []
    for index, path in enumerate(paths):
        progress(0.1 + 0.9 * index / len(paths))
        marks += marker.mark_file(path)
    if len(paths) == 1 and not marks[0].kind:
        raise InputError(f"{paths[0]}: {marks[0].remark}")
    if options.output:
        write_atomically(options.output, marks_csv(marks))
    return check_report(problem, marks, options.csv)


SWEEP = Command("find where the optimal policy changes", _declare_sweep, _sweep)
LEARN = Command("train a learner", _declare_learn, _learn)
CHECK = Command("mark values, Q tables or policies", _declare_check, _check)
