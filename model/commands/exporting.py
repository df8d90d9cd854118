"""`export`. Pictures need the canvas's renderer, which the caller hands in."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from ..basics.disk import write_atomically
from ..basics.errors import InputError
from ..basics.progress import Progress
from ..files.gym_tables import gymnasium_lines
from ..files.json_out import world_to_json
from ..files.tables import SOLUTION_TABLES, mdp_npz, trajectories_csv
from ..mdp import Problem
from ..policies.solution import policy_table, solve_problem
from ..reports import Report
from ..sampling import sample_episode
from ..sampling.episodes import check_episodes
from .options import (
    Command,
    declare_policy,
    declare_seed,
    declare_world,
    names,
    opened,
    policy_of,
    problem_of,
    refuse_to_overwrite,
)

PICTURES = (".png", ".svg", ".pdf", ".gif")
OVERLAYS = ("values", "policy", "q", "rewards", "loss")
Draw = Callable[[Problem, Namespace, Progress], bytes]


def _declare(parser: ArgumentParser) -> None:
    declare_world(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help=f"{', '.join(PICTURES)}, .csv, .npz, .json or .py"
    )
    declare_policy(parser)
    declare_seed(parser)
    pictures = parser.add_argument_group("pictures")
    pictures.add_argument(
        "--overlays",
        type=names,
        default=["values", "policy"],
        metavar="A,B",
        help=f"of {', '.join(OVERLAYS)} (default values,policy)",
    )
    pictures.add_argument("--blank", action="store_true", help="the world alone, unsolved")
    pictures.add_argument("--black-and-white", action="store_true", help="for a printer with no colour")
    pictures.add_argument(
        "--animate", choices=["rollout", "value-iteration"], default="rollout", help="what a .gif shows"
    )
    pictures.add_argument("--sheet", choices=["worksheet", "answer-key"], help="make a .pdf a page for students")
    tables = parser.add_argument_group("tables")
    tables.add_argument(
        "--table", choices=[*SOLUTION_TABLES, "trajectories"], default="values", help="what a .csv holds"
    )
    tables.add_argument("--episodes", type=int, default=1, metavar="N", help="how many trajectories")


def _csv(problem: Problem, options: Namespace, progress: Progress) -> bytes:
    policy = policy_of(options, problem)
    if options.table in SOLUTION_TABLES:
        return SOLUTION_TABLES[options.table](solve_problem(problem, policy, progress=progress))
    check_episodes(options.episodes, 100_000)
    table = policy_table(problem, policy, progress)
    episodes = (sample_episode(problem.mdp, table, options.seed, number) for number in range(options.episodes))
    return trajectories_csv(problem, episodes, progress)


def export_command(draw: Draw) -> Command:
    makers: dict[str, Draw] = {
        ".csv": _csv,
        ".npz": lambda problem, *_: mdp_npz(problem),
        ".py": lambda problem, *_: gymnasium_lines(problem.world),
    } | dict.fromkeys(PICTURES, draw)

    def run(options: Namespace, progress: Progress) -> Report:
        output = Path(options.output)
        ending = output.suffix.lower()
        if ending not in (*makers, ".json"):
            raise InputError(f"{output}: its ending must name a format: {', '.join(makers)} or .json")
        refuse_to_overwrite(options)
        if options.sheet and ending != ".pdf":
            raise InputError(f"{output}: a worksheet or answer key is a .pdf")
        if options.blank and (options.sheet == "answer-key" or (ending == ".gif" and options.animate != "rollout")):
            raise InputError("--blank leaves out the values, which an answer key and value iteration are there to show")
        if unknown := set(options.overlays) - set(OVERLAYS) - {""}:
            raise InputError(f"--overlays: there is no {min(unknown)}; choose from {', '.join(OVERLAYS)}")
        if ending == ".json":
            data = world_to_json(opened(options, tell=True).world)
        else:
            data = makers[ending](problem_of(options, progress), options, progress)
        write_atomically(output, data)
        return Report(lambda: f"Wrote {output}", lambda: {"file": str(output), "bytes": len(data)})

    return Command("write a picture, a table, arrays or a world file", _declare, run)
