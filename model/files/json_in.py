"""World files in: JSON to a world, or to a message that names the place and the cause."""

import difflib
import json
from collections.abc import Callable, Container, Iterable
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world import (
    AnyWorld,
    Cell,
    Cells,
    OwnPolicy,
    PolicyChoice,
    Rewards,
    Shaping,
    Slip,
    TableWorld,
    Teleport,
    Transition,
    World,
)
from ..world.limits import check_entries
from .schema import GRID_FILE, TABLE_FILE, VERSION, json_schema

Item = TypeVar("Item")

_TYPE_NAMES = {
    "a tuple": "[row, column]",
    "a frozenset": "a list",
    "a dictionary": "an object in { }",
    "a integer": "a whole number",
    "a boolean": "true or false",
}


def parse_json(data: bytes | str) -> Any:
    try:
        return json.loads(
            data.removeprefix("\ufeff") if isinstance(data, str) else data, object_pairs_hook=_without_repeats
        )
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: {_syntax_cause(error)}") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"line {line} is not UTF-8 text; save the file again as UTF-8") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("the JSON has a number with thousands of digits") from None


def world_from_json(data: bytes | str) -> AnyWorld:
    return world_from_dict(parse_json(data))


def world_from_dict(content: Any) -> AnyWorld:
    """Build a world from the keys of a world file."""
    if not isinstance(content, dict):
        raise InputError('a world file is one JSON object, with at least "version" and "map"')
    check_version(content, VERSION)
    is_table = "transitions" in content
    if is_table and "map" in content:
        raise InputError('a world has "map" or "transitions", not both')
    for key in ("cells", "transitions"):
        if isinstance(content.get(key), list):
            check_entries(key, len(content[key]))
    try:
        keys = (TABLE_FILE if is_table else GRID_FILE).validate_python(content)
    except ValidationError as error:
        shapes = json_schema()["$defs"]
        _refuse_keys_of_the_other_kind(content, shapes["GridFile"]["properties"], shapes["TableFile"]["properties"])
        known = {name for shape in shapes.values() for name in shape.get("properties", ())}
        raise InputError(_explain(error, known)) from None
    del keys["version"]
    keys["schema"] = keys.pop("$schema", "")
    if "policy" in keys:
        keys["policy"] = PolicyChoice.parse(keys["policy"])
    keys["policies"] = tuple(_each("policies", keys.get("policies", ()), _policy))
    return _table(keys) if is_table else _grid(keys)


def check_version(content: dict[str, Any], latest: int) -> None:
    version = content.get("version", latest)
    if isinstance(version, bool):
        raise InputError(f"version should be the number {latest}")
    if isinstance(version, int) and version > latest:
        raise InputError(f"version is {version}, but this Gridworld Lab reads only up to {latest}; update it")


def _refuse_keys_of_the_other_kind(
    content: dict[str, Any], of_grids: Container[str], of_tables: Container[str]
) -> None:
    if "transitions" not in content and "draft" in content:
        raise InputError('"draft" needs "transitions"; a map is never unfinished')
    if "transitions" not in content and "parameters" in content:
        raise InputError('"parameters" needs "transitions"; a map has "slip" and "rewards"')
    if "transitions" not in content and "positions" in content:
        raise InputError('"positions" needs "transitions"; the cells of a map have their places')
    for key in content if "transitions" in content else ():
        if key in of_grids and key not in of_tables:
            raise InputError(f'{quoted(key)} needs a "map"; it means nothing beside "transitions"')


def _grid(keys: dict[str, Any]) -> World:
    if "slip" in keys:
        keys["slip"] = Slip(**keys["slip"])
    keys["rewards"] = Rewards(**keys.get("rewards", {}))
    keys["shaping"] = Shaping(**keys.get("shaping", {}))
    keys |= {key: tuple(keys.get(key, ())) for key in ("boxes", "targets")}
    cells = _by_place("cells", _each("cells", keys.pop("cells", ()), _cell))
    world = World.from_map(keys.pop("map"), cells=Cells(cells), **keys)
    for at in cells.keys() - world.cells.keys():  # entries that set nothing
        if not world.contains(at):
            raise InputError(f"cells, at {list(at)}: the position is off the grid")
    return world


def _table(keys: dict[str, Any]) -> TableWorld:
    entries = (
        Transition(row["from"], row["action"], row["to"], row.get("p", 1), row.get("reward", 0))
        for row in keys.pop("transitions")
    )
    return TableWorld(transitions=tuple(entries), **keys)


def _cell(keys: dict[str, Any]) -> tuple[Any, Cell]:
    if "slip" in keys:
        keys["slip"] = Slip(**keys["slip"])
    if "teleport" in keys:
        keys["teleport"] = Teleport(**keys["teleport"])
    return keys.pop("at"), Cell(**keys)


def _policy(keys: dict[str, Any]) -> OwnPolicy:
    chances = _by_place("chances", [(entry["at"], entry["actions"]) for entry in keys.get("chances", ())])
    return OwnPolicy(keys["name"], tuple(keys.get("arrows", ())), chances)


def _each(key: str, entries: Iterable[Any], make: Callable[[Any], Item]) -> list[Item]:
    made: list[Item] = []
    with located(lambda: f"{key}[{len(made)}]"):
        made.extend(make(entry) for entry in entries)
    return made


def _by_place(key: str, entries: list[tuple[Any, Item]]) -> dict[Any, Item]:
    found: dict[Any, Item] = {}
    for index, (at, item) in enumerate(entries):
        if at in found:
            raise InputError(f"{key}[{index}]: {json.dumps(at)} already has an entry, and may have only one")
        found[at] = item
    return found


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    content = dict(pairs)
    if len(content) < len(pairs):
        seen: set[str] = set()
        for key, _ in pairs:
            if key in seen:
                raise InputError(f"the key {quoted(key)} is given twice in one object")
            seen.add(key)
    return content


def _syntax_cause(error: json.JSONDecodeError) -> str:
    before, here = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 2]
    if not here:
        return "the file ends before the JSON does"
    if before == "," and here[0] in "]}":
        return "JSON allows no comma before a closing bracket"
    if here[0] in "'“”‘’":
        return 'JSON needs straight double quotes (")'
    if here in ("//", "/*") or here[0] == "#":
        return 'JSON allows no comments; put them in "notes"'
    if here[0] == "/" and before.isdigit():
        return 'a fraction needs quotes, like "1/3"'
    if before == "," and here[0].isdigit():
        return "JSON needs a decimal point, not a comma"
    return f"not valid JSON ({error.msg.removesuffix(' at')})"


def in_brief(value: object) -> str:
    if isinstance(value, list):
        return "a list"
    if isinstance(value, dict):
        return "an object"
    return json.dumps(value, default=str, ensure_ascii=False)[:40]


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """The end of a message, or nothing if none is close."""
    close = difflib.get_close_matches(name[:40].lower(), sorted(set(choices) - {name}), 1)
    return f"; did you mean {quoted(close[0])}?" if close else ""


def _explain(error: ValidationError, known_keys: set[str]) -> str:
    place, cause = cause_of(first_problem(error), known_keys)
    return f"{path_of(place)}: {cause}" if place else cause


def first_problem(error: ValidationError) -> ErrorDetails:
    """A misspelt key also makes the right one missing, and is the better thing to report."""
    return min(
        error.errors(include_url=False), key=lambda each: each["type"] == "missing" and isinstance(each["loc"][-1], str)
    )


def cause_of(problem: ErrorDetails, known_keys: Iterable[str]) -> tuple[list[str | int], str]:
    """The keys that lead to what is wrong, and what that is."""
    # Pydantic also lists which branch of a union it tried.
    steps = [s for s in problem["loc"] if isinstance(s, int) or not s.startswith(("float", "tuple[", "[key]"))]
    if problem["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        *steps, key = problem["loc"]
        return steps, f"unknown key {quoted(key)}{did_you_mean(str(key), known_keys)}"
    if problem["type"] == "missing":
        last = steps.pop()
        is_a_pair = isinstance(last, int)
        return steps, "it needs two numbers, [row, column]" if is_a_pair else f'the key "{last}" is missing'
    if problem["type"] == "too_long":
        return steps, f"it has more than {problem['ctx']['max_length']:,} items"
    if problem["type"] == "value_error":
        return steps, str(problem["ctx"]["error"])
    wanted = problem["msg"].removeprefix("Input ").replace("valid ", "").partition(" or an instance of")[0]
    for pythons, ours in _TYPE_NAMES.items():
        wanted = wanted.replace(pythons, ours)
    return steps, f"{wanted}, not {in_brief(problem['input'])}"


def path_of(keys: Iterable[str | int]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")
