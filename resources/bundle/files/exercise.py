"""Uses every part of the program, from inside a bundle. That compiles its kernels into the folder that is given."""

import ast
import importlib
import inspect
import os
import pkgutil
import random
import re
import sys
import tempfile
from pathlib import Path

os.environ |= {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": sys.argv[1]}

import gridworld_lab
import gridworld_lab.model as lab
from gridworld_lab.model.analysis.crowd import Crowd
from gridworld_lab.model.analysis.fates import fates_within_limit
from gridworld_lab.model.analysis.statistics import running_mean
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.kernel_cache import cache_folder
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.gallery import gallery
from gridworld_lab.model.files.tables import SOLUTION_TABLES, mdp_npz
from gridworld_lab.model.learning import all_algorithms
from gridworld_lab.model.solvers.stepping import Method
from gridworld_lab.model.view.iteration import stepper_for
from gridworld_lab.model.world import AnyWorld
from gridworld_lab.model.world.generators import GENERATORS


def work_through(world: AnyWorld, folder: Path) -> None:
    solved = study(world, unwatched)
    for policy in ("optimal", "uniform"):
        lab.solve(world, policy)
        lab.solve(world, policy, sweeps=2)
    lab.rollout(world)
    Crowd(solved, count=10, seed=1).step_to(2, unwatched)
    running_mean(lab.sample(world, episodes=20).returns)
    fates_within_limit(solved.problem.mdp, solved.figures.table, unwatched)
    lab.compare(world, world)
    mdp_npz(solved.problem)
    for method in Method:
        for in_place in (False, True):
            stepper_for(solved, method, in_place).frame(7, 1, unwatched)
    (folder / "values.csv").write_bytes(SOLUTION_TABLES["values"](solved.solution))
    assert lab.check(world, folder / "values.csv", policy=world.policy).passed


def random_table(gamma: float, chances: tuple[float, ...]) -> AnyWorld:
    """Large and tangled enough for the solvers that a grid never needs. The last state ends an episode."""
    rng, size = random.Random(1), 1500
    rows = [
        {"from": f"s{state}", "action": action, "to": f"s{target}", "p": chance, "reward": -rng.random()}
        for state in range(size)
        for action in "ab"
        for target, chance in zip(rng.sample(range(size + 1), len(chances)), chances, strict=True)
    ]
    return lab.make(transitions=rows, gamma=gamma, start={"s0": 1})


def kernels_not_compiled() -> set[str]:
    """A student would wait for each of these, the first time that it is needed."""
    compiled = {file.name.rpartition("-")[0] for file in cache_folder().iterdir()}
    written = {
        f"{source.stem}.{name}"
        for source in Path(lab.__file__).parent.rglob("*.py")
        for name in re.findall(r"@\w*kernel\ndef (\w+)", source.read_text(encoding="utf-8"))
    }
    return written - compiled


def import_everything() -> None:
    """Also the libraries that a function imports when it is first called, which trimming could take away unnoticed."""
    for found in pkgutil.walk_packages(gridworld_lab.__path__, "gridworld_lab."):
        if found.name.endswith("gym_env"):  # Gymnasium is for those who have their own Python
            continue
        for node in ast.walk(ast.parse(inspect.getsource(importlib.import_module(found.name)))):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    importlib.import_module(alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                importlib.import_module(node.module)


def main() -> None:
    import_everything()
    worlds = [lab.load(name) for name in gallery()]
    worlds += [generate(60, 60, 1).replace(gamma=gamma) for generate in GENERATORS.values() for gamma in (0.99, 1.0)]
    worlds.append(lab.change(lab.load("pond"), shaping={"kind": "potential", "bonus": 1}))
    items = [{"at": [0, 1], "key": "red"}, {"at": [0, 2], "door": "red"}, {"at": [1, 1], "coin": 2}]
    with_items = lab.make(["S..G", "..#H"], cells=items, slip={"forward": 0.8, "left": 0.2})
    worlds += [with_items, with_items.replace(gamma=1.0)]
    worlds += [world.replace(horizon=6) for world in (with_items, lab.load("pond"), lab.load("maximisation-bias"))]
    worlds += [random_table(gamma, chances) for gamma in (0.999, 1.0) for chances in ((0.5, 0.5), (0.999, 0.001))]
    with tempfile.TemporaryDirectory() as folder:
        for world in worlds:
            work_through(world, Path(folder))
    lab.check(lab.load("pond"), lab.solve(lab.load("pond")).values * 0.77)  # a wrong answer has its cause looked for
    for algorithm in all_algorithms():
        lab.learn(lab.load("pond"), algorithm.name, episodes=3)
    lab.learn(lab.load("pond"), "prioritized-sweeping", alpha=0.1, episodes=3)  # with an α it is another kernel
    if missed := kernels_not_compiled():
        sys.exit(f"Nothing here has used these kernels: {', '.join(sorted(missed))}")


if __name__ == "__main__":
    main()
