"""`learn` and `tune`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from ..analysis.cell_only import check_something_is_hidden
from ..analysis.changing_world import changing_task, check_ends
from ..analysis.study import study_of
from ..basics.errors import InputError, located
from ..basics.progress import Progress, part
from ..basics.series import parse_series
from ..learning import Setting, Settings, Task, When, algorithm_named, all_algorithms, all_settings, train
from ..learning.tuning import MEASURES, MOST_VALUES, Trial, Varied, run_trial
from ..mdp import Problem
from ..reports import Report, printable
from ..reports.learning import ROWS, learn_report, tune_report
from ..world.policies import PolicyChoice, PolicyKind
from . import terminal
from .options import Command, declare_policy, declare_world, number, policy_of, problem_of

_VARY_BY_LEARNER = ("epsilon", "decay", "n", "lambda")


def _declare_learner(parser: ArgumentParser) -> None:
    declare_world(parser)
    names = [algorithm.name for algorithm in all_algorithms()]
    parser.add_argument("--algorithm", required=True, type=str.lower, choices=names)
    for setting in all_settings():
        kind = int if setting.whole else number
        parser.add_argument(f"--{setting.name}", type=kind, metavar=setting.name[0].upper(), help=_help_for(setting))
    help = "the learner sees only its cell: not what it has taken, the steps left or the boxes"
    parser.add_argument("--cell-only", action="store_true", help=help)
    declare_policy(parser)
    parser.set_defaults(policy=None)  # so that it is known whether one was asked for
    group = parser.add_argument_group("a changing world", "Repeat these for more changes.")
    group.add_argument("--then", action="append", default=[], metavar="WORLD", help="go on in this world")
    group.add_argument(
        "--after",
        action="append",
        default=[],
        type=int,
        metavar="N",
        help="so many episodes into the run, or with --timesteps so many time steps",
    )


def _help_for(setting: Setting) -> str:
    text = setting.meaning
    if setting.name == "episodes":
        text += "; each learner has a default of its own"
    elif setting.default is not None:
        unless = ", unless the learner has its own" if setting.name in _VARY_BY_LEARNER else ""
        text += f" (default {setting.default:g}{unless})"
    users = [algorithm.name for algorithm in all_algorithms() if algorithm.uses(setting.name)]
    return text if len(users) == len(all_algorithms()) else f"{text}; for {', '.join(users)}"


def _settings_of(options: Namespace) -> Settings:
    values = {setting.name: getattr(options, setting.name) for setting in all_settings()}
    given = {name: value for name, value in values.items() if value is not None}
    return Settings(algorithm_named(options.algorithm), **given).seeing_only_its_cell(options.cell_only)


def _task_of(options: Namespace, settings: Settings, progress: Progress) -> tuple[Problem, Task]:
    """With the problem of the world in which it begins."""
    if len(options.then) != len(options.after):
        raise InputError("each --then needs one --after, which says when the world changes")
    ends = [When(after, settings.duration.in_steps) for after in options.after]
    check_ends(ends, settings)
    policy = PolicyKind.OPTIMAL.value if options.policy is None else options.policy
    studies, share = [], 1 / (len(ends) + 1)
    for done, world in enumerate([options.world, *options.then]):
        its_progress = part(progress, done * share, (done + 1) * share)
        its_options = Namespace(**{**vars(options), "world": world, "policy": policy})
        problem = problem_of(its_options, part(its_progress, 0, 0.5))
        studies.append(study_of(problem, policy_of(its_options, problem), part(its_progress, 0.5, 1)))
    check_something_is_hidden(settings, [study.world for study in studies])
    if options.policy is None and settings.algorithm.predicts:
        _tell_of_chosen(studies[0].problem.world.policy)
    return studies[0].problem, changing_task(studies, ends, settings)


def _tell_of_chosen(chosen: PolicyChoice) -> None:
    """The window would predict the policy that the world has chosen."""
    if chosen.kind is not PolicyKind.OPTIMAL:
        name = printable(str(chosen))
        terminal.tell(
            f'This predicts the optimal policy, but the world has chosen another. For it, add --policy "{name}".'
        )


def _declare_learn(parser: ArgumentParser) -> None:
    _declare_learner(parser)
    help = f"how often in a run to evaluate its policy exactly, at most (default {ROWS})"
    parser.add_argument("--checkpoints", type=int, default=ROWS, metavar="N", help=help)


def _learn(options: Namespace, progress: Progress) -> Report:
    settings = _settings_of(options)
    problem, task = _task_of(options, settings, part(progress, 0, 0.1))
    return learn_report(problem, train(task, settings, part(progress, 0.1, 1), options.checkpoints))


def _varied(text: str) -> Varied:
    name, equals, values = text.partition("=")
    if not equals:
        raise ArgumentTypeError("give a setting and its values, such as alpha=0.1,0.2,...,1")
    try:
        with located(name.strip()):
            return Varied(name.strip(), parse_series(values, MOST_VALUES))
    except InputError as error:
        raise ArgumentTypeError(str(error)) from None


def _declare_tune(parser: ArgumentParser) -> None:
    _declare_learner(parser)
    group = parser.add_argument_group("the study")
    group.add_argument("--vary", required=True, type=_varied, metavar="NAME=A,B,…", help="such as alpha=0.1,0.2,...,1")
    group.add_argument("--by", type=_varied, metavar="NAME=A,B,…", help="a second setting, such as n=1,2,4,...,512")
    group.add_argument("--measure", choices=list(MEASURES), help="what to judge by; the default suits the learner")
    group.add_argument("--last", type=int, metavar="N", help="average over the last N episodes, not over all")


def _tune(options: Namespace, progress: Progress) -> Report:
    settings, trial = _settings_of(options), Trial(options.vary, options.by, options.measure, options.last)
    problem, task = _task_of(options, settings, part(progress, 0, 0.05))
    return tune_report(problem, run_trial(task, settings, trial, part(progress, 0.05, 1)))


LEARN = Command("train a learner", _declare_learn, _learn)
TUNE = Command("see how a learner's settings matter", _declare_tune, _tune)
