"""`sweep`."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ..analysis.sweep import sweep_in_stages
from ..basics.progress import Progress
from ..reports import Report
from ..reports.sweeping import sweep_report
from .options import Command, declare_world, number, opened


def _declare_sweep(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument(
        "--parameter",
        required=True,
        metavar="NAME",
        help="gamma, rewards.step, slip.forward, horizon, coins, parameters.alpha and so on",
    )
    parser.add_argument("--from", required=True, dest="begin", type=number, metavar="A", help="one end of the range")
    parser.add_argument("--to", required=True, dest="end", type=number, metavar="B", help="the other end")


def _sweep(options: Namespace, progress: Progress) -> Report:
    world = opened(options, tell=True).world
    stages = sweep_in_stages(world, options.parameter, options.begin, options.end, progress)
    found = next(stages)
    with suppress(KeyboardInterrupt):  # a large world can take an hour, and what has been found is worth having
        for stage in stages:
            found = stage
    return sweep_report(world, found)


SWEEP = Command("find where the optimal policy changes", _declare_sweep, _sweep)
