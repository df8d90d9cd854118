"""World files out: one map row and one entry a line, with every world-level setting spelled out."""

import io
import json
from collections.abc import Iterator, Mapping
from typing import Any

from ..basics.disk import MAX_FILE_BYTES
from ..basics.errors import InputError
from ..world import AnyWorld, Cell, OwnPolicy, Slip, TableWorld, Teleport, World
from ..world.cells import SETTINGS
from .schema import VERSION

_ONE_A_LINE = ("map", "cells", "transitions", "policies", "arrows", "chances", "slides", "steps")
_OF_BLOCKS = ("policies", "slides")
# Any other reward is saved only by a world that uses it, so that a new kind of cell changes no existing file.
_ALWAYS_SAVED = ("step", "goal", "hole", "water", "cliff", "bump")
_MOST_SETTING_BYTES = {
    "name": 12,
    "reward": 36,
    "slip": 200,
    "wind": 60,
    "teleport": 72,
    "exit": 34,
    "start_weight": 42,
    "coin": 34,
    "key": 18,
    "door": 18,
}
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def world_to_json(world: AnyWorld) -> bytes:
    return file_bytes(world_to_dict(world, streamed=True), "world")


def file_bytes(content: dict[str, Any], what: str) -> bytes:
    file = io.BytesIO()
    for piece in _block(content, ""):
        file.write(piece.encode(errors="backslashreplace"))  # which is also JSON's way to write a lone surrogate
    file.write(b"\n")
    data = file.getvalue()
    if len(data) > MAX_FILE_BYTES:
        size, limit = len(data) / 2**20, MAX_FILE_BYTES // 2**20
        raise InputError(f"the {what} would take {size:.0f} MB to save, past the limit of {limit} MB for a file")
    return data


def check_can_be_saved(world: AnyWorld) -> None:
    """Writing a large world out takes seconds, so that is done only if a generous estimate is past the limit."""
    if most_bytes(world) > MAX_FILE_BYTES:
        world_to_json(world)


def most_bytes(world: AnyWorld) -> int:
    letters, size = len(world.name) + len(world.notes) + len(world.schema), 2000
    if isinstance(world, TableWorld):
        letters += sum(map(len, world.parameters))
        size += world.rows.text_bytes + 32 * len(world.parameters)
        letters += sum(map(len, world.start)) + sum(map(len, world.positions))
        size += 108 * len(world.transitions) + 30 * len(world.start) + 60 * len(world.positions)
        longest_key = 6 * max(map(len, world.states), default=0) if world.policies else 0
        longest_action = 6 * max(map(len, world.actions), default=0)
    else:
        has = world.cells.columns.has
        letters += sum(len(cell.name or "") for cell in world.cells.values()) if has["name"].any() else 0
        size += 2 * world.grid.size + 10 * world.shape[0] + 30 * len(world.cells) + 2000
        size += sum(_MOST_SETTING_BYTES[name] * int(has[name].sum()) for name in SETTINGS)
        longest_key, longest_action = 12, 10
    for own in world.policies:
        letters += len(own.name)
        size += 100 + sum(3 * len(row) + 14 for row in own.arrows) + (35 + longest_key) * len(own.chances)
        size += (30 + longest_action) * own.listed.chance_count
    return size + 6 * letters  # a letter may need an escape such as \u0007


def world_to_dict(world: AnyWorld, streamed: bool = False) -> dict[str, Any]:
    """If `streamed`, it is only for `file_bytes`: a policy's rows are made as they are written, and never all held."""
    settings, entries = _table(world) if isinstance(world, TableWorld) else _grid(world)
    content: dict[str, Any] = {"$schema": world.schema} if world.schema else {}
    content |= {"version": VERSION, "name": world.name, "notes": world.notes, **settings}
    if world.horizon is not None:
        content["horizon"] = int(world.horizon)
    content |= {"max_steps": world.max_steps, "policy": str(world.policy), **entries}
    if world.policies:
        content["policies"] = [_policy(own, streamed) for own in world.policies]
    return content


def _grid(world: World) -> tuple[dict[str, Any], dict[str, Any]]:
    settings = {
        "map": world.map,
        "gamma": _plain(world.gamma),
        "slip": _plain(world.slip.typed),
        "rewards": _plain(_saved_rewards(world)),
        "reward_on": world.reward_on,
        "moves": world.moves,
        "shaping": _plain(vars(world.shaping)),
        "labels": str(world.labels),
    }
    if world.boxes or world.targets:
        settings |= {"boxes": list(map(_plain, world.boxes)), "targets": list(map(_plain, world.targets))}
    return settings, {"cells": [{"at": list(at), **_cell(world.cells[at])} for at in sorted(world.cells)]}


def _saved_rewards(world: World) -> dict[str, float]:
    return {name: amount for name, amount in world.rewards.items() if name in _ALWAYS_SAVED or world.uses_reward(name)}


def _table(world: TableWorld) -> tuple[dict[str, Any], dict[str, Any]]:
    transitions = [
        _plain({"from": t.source, "action": t.action, "to": t.to, "p": t.p, "reward": t.reward})
        for t in world.transitions
    ]
    settings = {"parameters": _plain(world.parameters)} if world.parameters else {}
    settings |= {"transitions": transitions, "start": _plain(world.start), "gamma": _plain(world.gamma)}
    entries: dict[str, Any] = {"draft": True} if world.draft else {}
    if world.positions:
        entries["positions"] = {state: list(map(_plain, position)) for state, position in world.positions.items()}
    return settings, entries


def _cell(cell: Cell) -> dict[str, Any]:
    return {name: _plain(value) for name in SETTINGS if (value := getattr(cell, name)) is not None}


def _policy(own: OwnPolicy, streamed: bool) -> dict[str, Any]:
    chances = ({"at": _plain(at), "actions": _plain(row)} for at, row in own.listed.rows())
    return {
        "name": own.name,
        "arrows": list(own.arrows),
        "chances": chances if streamed and own.chances else list(chances),
    }


def _plain(value: Any) -> Any:
    """The value in JSON's own types, with whole numbers written as such."""
    if isinstance(value, str) or (type(value) is float and not value.is_integer()):
        return value
    if isinstance(value, tuple | list):
        return [int(item) for item in value]
    if isinstance(value, Slip):
        return {name: _plain(chance) for name, chance in value.typed.items() if chance != 0}
    if isinstance(value, Teleport):
        return {"to": _plain(value.to), "reward": _plain(value.reward)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return int(value) if abs(value) < 1e15 and value == int(value) else float(value)


def _block(content: dict[str, Any], margin: str) -> Iterator[str]:
    """In small pieces: while one long text is copied, no other thread can run."""
    inner = margin + "  "
    yield "{\n"
    for number, (key, value) in enumerate(content.items()):
        yield f'{_after(number)}{inner}"{key}": '
        if key in _ONE_A_LINE and value:
            yield "[\n"
            for index, item in enumerate(value):
                yield f"{_after(index)}{inner}  "
                yield from _block(item, inner + "  ") if key in _OF_BLOCKS else [_encode(item)]
            yield f"\n{inner}]"
        elif key == "worlds":
            yield "{\n"
            for index, (name, world) in enumerate(value.items()):
                yield f"{_after(index)}{inner}  {_encode(name)}: "
                yield from _block(world, inner + "  ")
            yield f"\n{inner}}}"
        else:
            yield _encode(value)
    yield f"\n{margin}}}"


def _after(items: int) -> str:
    return ",\n" if items else ""
