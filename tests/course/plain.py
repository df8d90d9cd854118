"""The book's algorithms as plain loops over the oracle's table, with random numbers of their own."""

import random
import statistics
from collections import defaultdict
from dataclasses import replace

from gridworld_lab.model.view.still import Still

from ..support import oracle


def table_of(file):
    """The oracle's, in floats, with the shaping added as docs/meaning.md has it."""
    kind, bonus, gamma = file["shaping"]["kind"], file["shaping"]["bonus"], file["gamma"]
    goals = [(r, c) for r, row in enumerate(file["map"]) for c, letter in enumerate(row) if letter == "G"]

    def distance(cell):
        return min(abs(cell[0] - r) + abs(cell[1] - c) for r, c in goals)

    def hint(cell, to):
        if kind == "closer":
            return bonus * (distance(to) < distance(cell))
        return bonus * (distance(cell) - gamma * distance(to)) if kind == "potential" else 0

    return {
        cell: {
            action: [(float(p), to, float(reward) + hint(cell, to)) for p, to, reward in outcomes]
            for action, outcomes in actions.items()
        }
        for cell, actions in oracle.dynamics(file).items()
    }


def sweeps(file, count, combine=max, in_place=False):
    """The values after so many sweeps from 0. `combine` makes a cell's value of its Qs."""
    table = table_of(file)
    values = dict.fromkeys(table, 0.0)
    for _ in range(count):
        old = values if in_place else dict(values)
        for cell, actions in table.items():
            qs = [sum(p * (r + file["gamma"] * old.get(to, 0)) for p, to, r in each) for each in actions.values()]
            values[cell] = combine(qs) if qs else 0.0
    return values


def greedy(file, values):
    """Each cell's best actions by those values."""
    q = oracle.q_values(table_of(file), file["gamma"], values)
    return {cell: {a for a in qs if qs[a] > max(qs.values()) - 1e-9} for cell, qs in q.items() if qs}


def best_actions(file):
    return greedy(file, sweeps(file, 300))


def control_run(file, learner, seed):
    """Q-learning or SARSA where nothing slips. Gives what the last fifth of the episodes earned."""
    table, rng, settings = table_of(file), random.Random(seed), learner.values
    (start,) = oracle.start_chances(file)
    q = {cell: dict.fromkeys(actions, settings["initial"]) for cell, actions in table.items()}

    def choose(cell, epsilon):
        least = -float("inf") if rng.random() < epsilon else max(q[cell].values())
        return rng.choice([action for action, value in q[cell].items() if value >= least])

    totals = []
    for episode in range(settings["episodes"]):
        epsilon = settings["epsilon"] * settings["decay"] ** episode
        cell, action, total = start, choose(start, epsilon), 0
        while action:
            ((_, to, reward),) = table[cell][action]
            following = choose(to, epsilon) if q[to] and learner.algorithm.name == "sarsa" else None
            onward = q[to][following] if following else max(q[to].values(), default=0)
            q[cell][action] += settings["alpha"] * (reward + file["gamma"] * onward - q[cell][action])
            cell, action, total = to, following or (q[to] and choose(to, epsilon)), total + reward
        totals.append(total)
    return statistics.mean(totals[-len(totals) // 5 :])


def earned(slide, step, curve, runs=8):
    """What that curve's last fifth earned. Only the same draws give its last digit, so plain runs must come near."""
    training = slide.still(step).curves.trainings[curve - 1]
    shown = statistics.mean(training.mean_returns[-training.settings.episodes // 5 :])
    plain = [control_run(slide.file(step), training.settings, seed) for seed in range(runs)]
    margin = max(4 * statistics.stdev(plain) / runs**0.5, 0.05 * abs(shown))  # a few runs may all miss a rare fall
    assert abs(shown - statistics.mean(plain)) <= margin
    return shown


def with_other_seeds(still, count=5):
    """A claim about learners must not rest on the seed that the slide happens to have."""
    learn = still.view.learn
    for seed in range(count):
        curves = tuple(each.changed(seed=seed) for each in learn.curves)
        yield Still(still.world, replace(still.view, learn=replace(learn, curves=curves)), workings=still.workings)


def chances_after(file, steps):
    """Of being in each cell, for an agent that moves at random. One that has ended stays where it is."""
    table, chances = table_of(file), oracle.start_chances(file)
    for _ in range(steps):
        before, chances = chances, defaultdict(float)
        for cell, chance in before.items():
            moves = list(table[cell].values()) or [[(1, cell, 0)]]
            for outcomes in moves:
                for p, to, _ in outcomes:
                    chances[to] += chance * p / len(moves)
    return chances
