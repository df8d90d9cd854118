"""Worlds that are not flat, where elimination would fill in: random tables, and product states."""

import numpy as np
from gridworld_lab.model import solve
from scipy.sparse import csr_array

from .measure import best_of, line, ms, table
from .worlds import random_table, remembering


def plain_loop(targets, rewards, gamma):
    """Value iteration that stops by the span of its changes (Puterman, section 6.6), or at γ = 1 by their size."""
    size, pairs = len(targets), np.arange(targets.size) // 3
    chances = csr_array((np.full(targets.size, 1 / 3), (pairs, targets.ravel())), (2 * size, size + 1))[:, :size]
    expected = rewards.mean(axis=2).ravel()

    def work():
        values = np.zeros(size)
        while True:
            q = expected + gamma * (chances @ values)
            last, values = values, np.maximum(q[::2], q[1::2])
            low, high = (values - last).min(), (values - last).max()
            if gamma == 1 and max(-low, high) < 1e-10:
                return values
            if gamma < 1 and (high - low) / (1 - gamma) < 1e-8:
                return values + gamma / (1 - gamma) * (low + high) / 2

    return work


def main():
    table("Milliseconds to solve a random table", "states", "γ", "ours", "plain loop", "ours ÷ loop", "they differ by")
    for size, gamma in [(size, gamma) for size in (10_000, 40_000) for gamma in (0.99, 0.999, 1)]:
        world, targets, rewards = random_table(size, gamma)
        ours, solution = best_of(lambda world=world: solve(world))
        plain, values = best_of(plain_loop(targets, rewards, gamma))
        difference = abs(solution.start_value - values[0])
        line(f"{size:,}", gamma, ms(ours), ms(plain), f"{ours / plain:.1f}", f"{difference:.0e}")

    table("Milliseconds to solve worlds that remember", "world", "states", "optimal", "uniform policy")
    for name, world in remembering().items():
        runs = [best_of(lambda case=(world, policy): solve(*case), 3, 1) for policy in ("optimal", "uniform")]
        line(name, f"{runs[0][1].problem.mdp.size:,}", *(ms(taken) for taken, _ in runs))
