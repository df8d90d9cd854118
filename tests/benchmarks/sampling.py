"""Steps a second on FrozenLake 8 × 8, beside Python loops over Gymnasium's own environment; and long episodes."""

import csv
import os
import random
import re
import subprocess
from pathlib import Path

import gymnasium
import numpy as np
from gridworld_lab.model import change, learn, load, sample, save_trajectories
from gridworld_lab.model.analysis.fates import fates_within_limit
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.gym_env import GridWorldEnv
from gridworld_lab.model.mdp import build
from gridworld_lab.model.policies.solution import policy_table

from ..support.processes import MAIN
from .measure import best_of, line, ms, table
from .worlds import lingering

STEPS = 30_000
LIMITS = (10**6, 10**9)


def random_walk(env):
    actions = random.Random(0).choices(range(4), k=STEPS)
    env.reset(seed=0)
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return STEPS


def q_learning(env):
    q, rng, state = np.zeros((64, 4)), random.Random(0), env.reset(seed=0)[0]
    for _ in range(STEPS):
        action = rng.randrange(4) if rng.random() < 0.1 else int(q[state].argmax())
        following, reward, terminated, truncated, _ = env.step(action)
        q[state, action] += 0.1 * (reward + 0.99 * q[following].max() * (not terminated) - q[state, action])
        state = env.reset()[0] if terminated or truncated else following
    return STEPS


def learn_command(episodes, runs):
    """Steps a second, from starting Python until all the JSON has been read."""
    arguments = f"learn frozen-lake-8x8 --algorithm q-learning --episodes {episodes} --runs {runs} --json"
    taken, run = best_of(lambda: subprocess.run([*MAIN, *arguments.split()], stdout=subprocess.PIPE, check=True))
    return int(re.search(rb'"steps": (\d+), "diverged_runs"', run.stdout[-200:])[1]) / taken


def logged_walk(env):
    """Fewer columns than ours: it has no returns."""
    rng, state = random.Random(0), env.reset(seed=0)[0]
    with Path(os.devnull).open("w", newline="") as file:
        writer = csv.writer(file)
        for t in range(STEPS):
            following, reward, terminated, truncated, _ = env.step(action := rng.randrange(4))
            writer.writerow([t, state, action, following, reward, terminated])
            state = env.reset()[0] if terminated or truncated else following
    return STEPS


def trajectories(world, episodes):
    with Path(os.devnull).open("wb") as file:
        save_trajectories(world, file, "uniform", episodes=episodes)
    return sample(world, "uniform", episodes=episodes).lengths.sum()


def seconds_to_fates(world):
    problem = build(world)
    return best_of(lambda: fates_within_limit(problem.mdp, policy_table(problem, "uniform"), unwatched), 1)[0]


def rate(work):
    taken, steps = best_of(work, budget=0.5)
    return steps / taken


def beside(name, fast, slow):
    line(name, f"{fast:,.0f}", f"{slow:,.0f}", f"{fast / slow:.1f} ×")


def main():
    lake, env = load("frozen-lake-8x8"), gymnasium.make("FrozenLake8x8-v1")
    cliff, their_cliff = load("cliff-walking"), gymnasium.make("CliffWalking-v1")
    ours = GridWorldEnv(lake)
    table("Steps a second", "work", "ours", "Gymnasium", "ratio")
    for name, mine, theirs in [
        ("sampled episodes", lambda: sample(lake, "uniform", episodes=200_000).lengths.sum(), lambda: random_walk(env)),
        ("Q-learning", lambda: learn(lake, episodes=100_000).steps, lambda: q_learning(env)),
        ("trajectories as CSV", lambda: trajectories(lake, 3000), lambda: logged_walk(env)),
        ("the same on the cliff", lambda: trajectories(cliff, 333), lambda: logged_walk(their_cliff)),
        ("`step`, both unwrapped", lambda: random_walk(ours), lambda: random_walk(env.unwrapped)),
    ]:
        beside(name, rate(mine), rate(theirs))
    bare_steps = rate(lambda: random_walk(env))
    beside("`learn`, one run, beside bare steps", learn_command(10**6, 1), bare_steps)
    beside("`learn`, ten runs, beside bare steps", learn_command(10**5, 10), bare_steps)

    table("Milliseconds to the exact figures of uniform episodes", "world", *(f"{limit:,} steps" for limit in LIMITS))
    for name, world in lingering().items():
        line(name, *(ms(seconds_to_fates(change(world, max_steps=limit))) for limit in LIMITS))
