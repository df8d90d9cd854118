"""`sweep` and `learn`."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from ..analysis.learning_tasks import task_for
from ..analysis.study import study_of
from ..analysis.sweep import sweep
from ..basics.progress import Progress, part
from ..learning import Algorithm, Settings, train
from ..reports import Report
from ..reports.experiments import learn_report, sweep_report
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


SWEEP = Command("find where the optimal policy changes", _declare_sweep, _sweep)
LEARN = Command("train a learner", _declare_learn, _learn)
