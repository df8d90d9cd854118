"""`sweep` and `learn`."""

from argparse import ArgumentParser, Namespace

from ..analysis.learning_tasks import task_for
from ..analysis.study import study_of
from ..analysis.sweep import sweep
from ..basics.progress import Progress, part
from ..learning import Setting, Settings, algorithm_named, all_algorithms, all_settings, train
from ..reports import Report
from ..reports.experiments import learn_report, sweep_report
from .options import Command, declare_policy, declare_world, number, opened, policy_of, problem_of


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
    names = [algorithm.name for algorithm in all_algorithms()]
    parser.add_argument("--algorithm", required=True, type=str.lower, choices=names)
    for setting in all_settings():
        kind = int if setting.whole else number
        parser.add_argument(f"--{setting.name}", type=kind, metavar=setting.name[0].upper(), help=_help_for(setting))
    declare_policy(parser)


def _help_for(setting: Setting) -> str:
    text = setting.meaning if setting.default is None else f"{setting.meaning} (default {setting.default:g})"
    users = [algorithm.name for algorithm in all_algorithms() if algorithm.uses(setting.name)]
    return text if len(users) == len(all_algorithms()) else f"{text}; for {', '.join(users)}"


def _learn(options: Namespace, progress: Progress) -> Report:
    values = {setting.name: getattr(options, setting.name) for setting in all_settings()}
    given = {name: value for name, value in values.items() if value is not None}
    settings = Settings(algorithm_named(options.algorithm), **given)
    problem = problem_of(options, part(progress, 0, 0.05))
    study = study_of(problem, policy_of(options, problem), part(progress, 0.05, 0.1))
    return learn_report(problem, train(task_for(study, settings.algorithm), settings, part(progress, 0.1, 1)))


SWEEP = Command("find where the optimal policy changes", _declare_sweep, _sweep)
LEARN = Command("train a learner", _declare_learn, _learn)
