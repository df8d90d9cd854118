"""Work that could freeze the window: a long sweep, a policy that lists every cell, and a very large table."""

import tempfile
import time
from pathlib import Path

from gridworld_lab.gui.editors.policy_bar import PolicyBar
from gridworld_lab.gui.worker import Worker
from gridworld_lab.model import make, sweep
from gridworld_lab.model.world import PolicyChoice
from PySide6.QtTest import QTest

from ..support.teacher import LEFT
from .measure import best_of, line, ms, table
from .window import open_window
from .worlds import SIDEWAYS, family


def longest_hold(user, act):
    """From an event until all the work that it sets off is done. Waiting for a worker to give up the GIL counts."""
    workers, user.longest = user.window.findChildren(Worker), 0.0
    user.turn(act)
    while any(worker.busy for worker in workers):
        user.turn(lambda: time.sleep(0.001))
    user.turn()
    return ms(user.longest)


def sweeps(user):
    coins = [{"at": [1 + row, (3 * row + 2) % 10], "coin": 1} for row in range(8)]
    room = make(["S" + "." * 9, *["." * 10] * 8, "." * 9 + "G"], slip=SIDEWAYS, rewards={"step": -0.04}, cells=coins)
    table("Milliseconds from pressing Vary, from 0 to 1", "world", "parameter", "to the chart", "longest hold")
    for name, world, parameter in (
        ("two-boxes", "two-boxes", "slip.forward"),
        ("lake 100", family("lake", 100), "slip.forward"),
        ("eight coins", room, "gamma"),
    ):
        user.load(world)
        vary = user.tabs.open(user.tabs.vary)
        vary.settings.change(parameter=parameter, begin=0.0, end=1.0)
        began, user.longest = time.perf_counter(), 0.0
        user.turn(vary.toggle)
        while not vary.results:
            user.pause(0.005)
        taken = time.perf_counter() - began
        user.pause(0.7)
        vary.forget()
        line(name, parameter, ms(taken), ms(user.longest))
    user.tabs.open(user.tabs.rollout)

    table("Milliseconds for a whole sweep", "world", "changes of policy", "time")
    world = family("rooms", 12)
    seconds, found = best_of(lambda: sweep(world, "slip.forward", 0, 1), 1)
    line("rooms 12, slip.forward from 0 to 1", len(found.breakpoints), ms(seconds))


def listed_policies(user):
    path, filing = Path(tempfile.mkdtemp()) / "world.json", user.window.filing

    def save():
        user.document.mark_saved(path, "")
        filing.save()

    acts = {
        "copy": user.window.findChild(PolicyBar).copy_policy,
        "stroke": lambda: QTest.mouseClick(user.canvas, LEFT, pos=user.point((150, 100))),
        "undo": user.document.history.undo,
        "recovery": user.window.recovery._update,
        "save": save,
        "open": lambda: filing.open_path(path),
    }
    table("The window's longest hold in milliseconds, on rooms of 300 × 300", "policy", *acts)
    for name in ("softmax", "epsilon-greedy"):
        path.unlink(missing_ok=True)
        user.load(family("rooms", 300).replace(policy=PolicyChoice(name)))
        user.canvas.setFocus()
        user.press("A")
        line(name, *(longest_hold(user, act) for act in acts.values()))


def typed_letter(user):
    pairs = [(state, action) for state in range(60_000) for action in (1, 2)]
    rows = [
        {"from": f"s{state}", "action": f"a{action}", "to": f"s{state + action * step}", "p": 0.5, "reward": -1}
        for state, action in pairs
        for step in (1, 3)
    ]
    user.load(make(transitions=rows))
    notes = user.find("World notes")
    table("Milliseconds for a letter typed in the notes", "table", "hold")
    line(f"{len(rows):,} rows", ms(max(user.turn(lambda: QTest.keyClick(notes, "a")) for _ in range(3))))


def main():
    user = open_window()
    for part in (sweeps, listed_policies, typed_letter):
        part(user)
    user.close()
