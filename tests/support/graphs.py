"""Tables for the tests of their graphs."""

import random

from gridworld_lab.model import make


def table_of(rows, **keys):
    return make(
        transitions=[dict(zip(("from", "action", "to", "p", "reward"), row, strict=True)) for row in rows], **keys
    )


def student():
    """From David Silver's second lecture."""
    rows = [
        ("Class 1", "Study", "Class 2", 1, -2),
        ("Class 1", "Facebook", "Facebook", 1, -1),
        ("Facebook", "Facebook", "Facebook", 1, -1),
        ("Facebook", "Quit", "Class 1", 1, 0),
        ("Class 2", "Study", "Class 3", 1, -2),
        ("Class 2", "Sleep", "Sleep", 1, 0),
        ("Class 3", "Study", "Sleep", 1, 10),
        ("Class 3", "Pub", "Class 1", 0.2, 1),
        ("Class 3", "Pub", "Class 2", 0.4, 1),
        ("Class 3", "Pub", "Class 3", 0.4, 1),
    ]
    return table_of(rows, start={"Class 1": 1}, gamma=1)


def racing_car(**keys):
    """From Berkeley's CS 188."""
    rows = [
        ("cool", "slow", "cool", 1, 1),
        ("cool", "fast", "cool", 0.5, 2),
        ("cool", "fast", "warm", 0.5, 2),
        ("warm", "slow", "cool", 0.5, 1),
        ("warm", "slow", "warm", 0.5, 1),
        ("warm", "fast", "overheated", 1, -10),
    ]
    return table_of(rows, start={"cool": 1}, **keys)


def random_table(seed, size, actions=(1, 3), outcomes=(1, 3), long_names=False):
    rng = random.Random(seed)
    states = [f"waiting for part number {n}" if long_names and n % 2 else f"s{n}" for n in range(size)]
    names = ["replace the whole machine", "repair", "do nothing at all"] if long_names else ["left", "right", "wait"]
    rows = []
    for state in states:
        for action in names[: rng.randint(*actions)]:
            targets = rng.sample(states, min(rng.randint(*outcomes), size))
            chances = {1: [1], 2: [0.25, 0.75], 3: [0.2, 0.3, 0.5]}[len(targets)]
            rewards = rng.choices([0, 1, -2, 0.25, 10, -100], k=len(targets))
            rows += [(state, action, *outcome) for outcome in zip(targets, chances, rewards, strict=True)]
    return table_of(rows, start={states[0]: 1})
