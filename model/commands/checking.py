"""`check`."""

from argparse import ArgumentParser, Namespace

from ..basics.disk import is_same_file, write_atomically
from ..basics.errors import InputError
from ..basics.progress import Progress, part
from ..marking import AnswerKind, HandIn, Marker, Rules, hand_ins
from ..policies.solution import solve_problem
from ..reports import Report
from ..reports.marks import check_report, holds_marks, marks_csv
from .layers import declare_layer, layer_of
from .options import (
    Command,
    declare_policy,
    declare_world,
    expanded,
    number,
    policy_of,
    problem_of,
    refuse_to_overwrite,
)


def _declare(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument(
        "answers", nargs="+", metavar="ANSWER", help="files of values, Q tables or policies; or folders or zips of them"
    )
    declare_policy(parser)
    parser.add_argument("--sweeps", type=int, metavar="K", help="mark against K synchronous sweeps from zero")
    parser.add_argument(
        "--kind",
        choices=list(map(str, AnswerKind)),
        help="what to mark; with policy, a Q table counts as its greedy policy",
    )
    parser.add_argument(
        "--earns",
        type=number,
        metavar="SHARE",
        help="pass a policy that earns this share of the optimum from the start",
    )
    parser.add_argument(
        "--tolerance", type=number, metavar="T", help="how far off a number may be; by default, two decimals' worth"
    )
    declare_layer(parser)
    parser.add_argument("--csv", action="store_true", help="print the marks as CSV")
    parser.add_argument("-o", "--output", metavar="FILE", help="also write the marks to this CSV file")


def _files_to_mark(options: Namespace, progress: Progress) -> list[HandIn]:
    paths = [path for name in options.answers for path in expanded(name)]
    files = hand_ins(paths, progress)
    if options.output:
        # The marks of an earlier run may lie in the folder that is being marked.
        files = [file for file in files if not (is_same_file(file.name, options.output) and holds_marks(file.read()))]
        refuse_to_overwrite(
            options, *(file.name for file in files), *filter(lambda path: path.lower().endswith(".zip"), paths)
        )
    if not files:
        raise InputError(f"{options.output} holds marks, and there is nothing else to mark")
    return files


def _check(options: Namespace, progress: Progress) -> Report:
    rules = Rules(options.actions, options.tolerance, options.kind, options.earns)
    files = _files_to_mark(options, progress)
    problem = problem_of(options, part(progress, 0, 0.05))
    policy, layer = policy_of(options, problem), layer_of(options, problem.world)
    problem.check_occurs(layer)
    problem = problem.seen_from(layer)
    solution = solve_problem(problem, policy, options.sweeps, part(progress, 0.05, 0.1))
    marks = Marker(solution, rules, part(progress, 0.1, 1)).mark_all(files)
    if len(marks) == 1 and not marks[0].kind:
        raise InputError(f"{marks[0].name}: {marks[0].remark}")
    if options.output:
        write_atomically(options.output, marks_csv(marks))
    return check_report(problem, marks, options.csv)


CHECK = Command("mark values, Q tables or policies", _declare, _check)
