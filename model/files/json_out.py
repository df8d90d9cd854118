"""World files out: one map row and one entry a line, with every world-level setting spelled out."""

import json
from collections.abc import Mapping
from typing import Any

from ..world import AnyWorld, Cell, OwnPolicy, Slip, TableWorld, Teleport, World
from ..world.cells import SETTINGS
from .disk import check_file_size
from .schema import VERSION

_ONE_A_LINE = ("map", "cells", "transitions", "policies", "arrows", "chances")
_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def world_to_json(world: AnyWorld) -> bytes:
    data = (_block(world_to_dict(world), "") + "\n").encode(
        errors="backslashreplace"
    )  # JSON's own way to write half a character
    check_file_size(len(data))
    return data


def world_to_dict(world: AnyWorld) -> dict[str, Any]:
    settings, entries = _table(world) if isinstance(world, TableWorld) else _grid(world)
    content = {"version": VERSION, "name": world.name, "notes": world.notes, **settings}
    content |= {"max_steps": world.max_steps, "policy": str(world.policy), **entries}
    if world.policies:
        content["policies"] = [_policy(own) for own in world.policies]
    return content


def _grid(world: World) -> tuple[dict[str, Any], dict[str, Any]]:
    settings = {
        "map": world.map,
        "gamma": _plain(world.gamma),
        "slip": _plain(world.slip.typed),
        "rewards": _plain(vars(world.rewards)),
        "reward_on": world.reward_on,
        "moves": world.moves,
        "shaping": _plain(vars(world.shaping)),
        "labels": str(world.labels),
    }
    if world.boxes or world.targets:
        settings |= {"boxes": list(map(_plain, world.boxes)), "targets": list(map(_plain, world.targets))}
    return settings, {"cells": [{"at": list(at), **_cell(world.cells[at])} for at in sorted(world.cells)]}


def _table(world: TableWorld) -> tuple[dict[str, Any], dict[str, Any]]:
    transitions = [
        _plain({"from": t.source, "action": t.action, "to": t.to, "p": t.p, "reward": t.reward})
        for t in world.transitions
    ]
    return {"transitions": transitions, "start": _plain(world.start), "gamma": _plain(world.gamma)}, {}


def _cell(cell: Cell) -> dict[str, Any]:
    return {name: _plain(value) for name in SETTINGS if (value := getattr(cell, name)) is not None}


def _policy(own: OwnPolicy) -> dict[str, Any]:
    chances = [{"at": _plain(at), "actions": _plain(row)} for at, row in sorted(own.chances.items())]
    return {"name": own.name, "arrows": list(own.arrows), "chances": chances}


def _plain(value: Any) -> Any:
    """The value in JSON's own types, with whole numbers written as such."""
    if isinstance(value, str):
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


def _block(content: dict[str, Any], margin: str) -> str:
    inner = margin + "  "
    lines = []
    for key, value in content.items():
        if key in _ONE_A_LINE and value:
            items = (_block(item, inner + "  ") if key == "policies" else _encode(item) for item in value)
            text = "[\n" + ",\n".join(f"{inner}  {item}" for item in items) + f"\n{inner}]"
        else:
            text = _encode(value)
        lines.append(f'{inner}"{key}": {text}')
    return "{\n" + ",\n".join(lines) + f"\n{margin}}}"
