"""`solve(world)`, dynamics included, beside the peers' solves alone. Every answer is checked by its residual."""

import subprocess
import sys

import numpy as np
from gridworld_lab.model import solve

from . import peers
from .measure import best_of, line, ms, table
from .worlds import FAMILIES, family, odd_shapes

LARGE = """
import pathlib, re, time
from gridworld_lab.model import solve
from tests.benchmarks.worlds import family
from tests.benchmarks.peers import Matrices
solve(family("{0}", 60, {1})), solve(family("{0}", 150, {1}))
world, began = family("{0}", 1000, {1}), time.perf_counter()
solution = solve(world)
taken = time.perf_counter() - began
# Not `getrusage`, whose peak is inherited from the process that started this one.
peak = int(re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())[1])
matrices = Matrices(solution.problem.mdp)
print(f"{{taken:.2f}} {{peak // 1024}} {{matrices.residual(solution.result.values[matrices.states]):.0e}}")
"""


def ours(world, policy="optimal"):
    taken, solution = best_of(lambda: solve(world, policy), 9)
    matrices = peers.Matrices(solution.problem.mdp)
    return (
        taken,
        matrices,
        matrices.residual(solution.result.values[matrices.states], np.max if policy == "optimal" else np.mean),
    )


def theirs(peer, matrices):
    try:
        work, values = peer(matrices)
    except ImportError:
        return np.nan, np.nan
    taken, result = best_of(work, 3, budget=1)
    return taken, matrices.residual(values(result))


def main():
    table(
        "Milliseconds to solve",
        "world",
        "γ",
        "ours",
        "Storm",
        "× Storm",
        "QuantEcon",
        "residuals: ours, Storm, QuantEcon",
    )
    ratios = []
    for name, side, gamma in [
        (name, side, gamma) for name in FAMILIES for side in (100, 300) for gamma in (0.99, 0.999)
    ]:
        taken, matrices, residual = ours(family(name, side, gamma))
        (storm, storm_residual), (other, other_residual) = (
            theirs(peer, matrices) for peer in (peers.storm, peers.quantecon)
        )
        ratios.append(storm / taken)
        residuals = ", ".join(f"{value:.0e}" for value in (residual, storm_residual, other_residual))
        line(f"{name} {side}", gamma, ms(taken), ms(storm), f"{ratios[-1]:.1f}", ms(other), residuals)
    print(f"\nAgainst Storm: least {min(ratios):.1f} ×, geometric mean {np.exp(np.mean(np.log(ratios))):.1f} ×")

    table(
        "As a multiple of our own time at γ = 0.999",
        "world",
        "γ = 0.999999",
        "γ = 1",
        "uniform policy",
        "largest residual",
    )
    for name, side in [(name, side) for name in FAMILIES for side in (100, 300)]:
        base = ours(family(name, side, 0.999))[0]
        runs = [
            ours(family(name, side, gamma), policy)
            for gamma, policy in ((0.999999, "optimal"), (1, "optimal"), (0.999, "uniform"))
        ]
        line(f"{name} {side}", *(f"{run[0] / base:.1f}" for run in runs), f"{max(run[2] for run in runs):.0e}")

    table("1000 × 1000, each in a process of its own", "world", "γ", "seconds", "peak MB", "residual")
    for case in [*((name, 0.99) for name in FAMILIES), ("lake", 1)]:
        ran = subprocess.run([sys.executable, "-c", LARGE.format(*case)], capture_output=True, text=True, check=True)
        line(*case, *ran.stdout.split())

    table("Milliseconds to solve other shapes", "world", "100 × 100", "300 × 300", "300 × 300, γ = 1")
    small, large = odd_shapes(100), odd_shapes(300)
    for name, world in large.items():
        line(
            name,
            *(
                ms(best_of(lambda case=case: solve(case), 3, 1)[0])
                for case in (small[name], world, world.replace(gamma=1))
            ),
        )
