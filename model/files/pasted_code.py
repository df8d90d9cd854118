"""Find the map that pasted Python code uses, and FrozenLake's arguments. The code is read, and never run."""

import ast
import re
import textwrap
import warnings
from collections import defaultdict
from typing import NamedTuple

from ..basics.errors import InputError, located
from ..basics.numbers import quoted
from ..world.limits import check_size
from .frozen_lake import ARGUMENTS, Arguments, mentioned_arguments
from .map_lists import list_rows
from .map_symbols import Legend, is_known

_TEXT_OR_COMMENT = r"""'[^'\n]*'|"[^"\n]*"|#[^\n]*+"""
_FLAT = rf"""[^\[\]'"#]++|{_TEXT_OR_COMMENT}"""
_BEGINS_ROWS = r"""(?<![\w\])])\[(?=(?:\s|#[^\n]*+)*+(?:[br]?['"]|\[))"""
# Texts and comments are matched too, so that a list inside one is passed over.
_TOKEN = re.compile(
    rf"""'''(?s:.*?)'''|\"\"\"(?s:.*?)\"\"\"|{_TEXT_OR_COMMENT}"""
    rf"|(?P<opening>{_BEGINS_ROWS})(?P<rest>(?:{_FLAT}|\[(?:{_FLAT})*+\])*+\])?"
)
_PROMPT = re.compile(r"(?m)^ *(?:>>>|\.\.\.) ?")
_NOTEBOOK_COMMAND = re.compile(r"(?m)^[!%].*")
# A list of rows may have a million cells, so Python's parser is given a call of this name in its place.
_STAND_IN = "__rows__"
_MOST_CODE = 200_000


class PastedMap(NamedTuple):
    rows: list[list[str]]
    arguments: Arguments


def pasted_map(text: str, legend: Legend) -> PastedMap | None:
    """`None`, if there is no list of rows in the text."""
    if "[" not in text:
        return None
    if ">>>" in text:
        text = _PROMPT.sub("", text)
    code, lists = _with_stand_ins(text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " "))
    if not lists:
        return None
    if len(code) > _MOST_CODE:
        raise InputError("there is too much code round the map; paste only the map and the call that uses it")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(textwrap.dedent(_NOTEBOOK_COMMAND.sub("", code)))
        return _Script(tree, lists, legend).pasted_map(code)
    except SyntaxError as error:
        # A lone list needs no Python round it: it may have a title, or be cut out of a call.
        if len(lists) > 1 or re.search(rf"[*+] *{_STAND_IN}|{_STAND_IN}\(0\s*\) *[*+\[.]", code):
            raise InputError(
                f"line {error.lineno} is not Python ({error.msg[:80]}), so the map cannot be told; paste only its list"
            ) from None
        return PastedMap(list_rows(lists[0], legend), mentioned_arguments(code))
    except (RecursionError, MemoryError):
        raise InputError("the code is nested too deeply, or defines a name by itself; paste only the map") from None


def _with_stand_ins(text: str) -> tuple[str, list[str]]:
    """The code without its comments and lists of rows, with its line numbers as they were, and those lists."""
    lists: list[str] = []

    def replacement(token: re.Match[str]) -> str:
        if not token["opening"]:
            return "" if token[0].startswith("#") else token[0]
        if not token["rest"]:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(f"line {line}: the list is never closed with ], or is nested too deeply for a map")
        lists.append(token[0])
        line_ends = "\n" * token[0].count("\n")
        return f"{_STAND_IN}({len(lists) - 1}{line_ends})"

    return _TOKEN.sub(replacement, text), lists


def _function_of(node: ast.AST) -> str:
    """`make`, of `gym.make(…)`."""
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return ""


def _not_written_out(node: ast.expr, what: str) -> InputError:
    return InputError(f"line {node.lineno}: {what} is worked out by code, which is not run; write it out in full")


class _Script:
    """What can be told of some code without running it."""

    def __init__(self, tree: ast.Module, lists: list[str], legend: Legend) -> None:
        self._tree, self._lists, self._legend = tree, lists, legend
        self._nodes = [node for node in ast.walk(tree) if isinstance(node, ast.expr)]
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._changes: dict[str, list[ast.Name | ast.arg]] = defaultdict(list)
        for node in self._parents:
            if isinstance(node, ast.arg):
                self._changes[node.arg].append(node)
            elif isinstance(node, ast.Name) and self._is_changed(node):
                self._changes[node.id].append(node)
        self._variables = {name.lower() for name in self._changes}

    def pasted_map(self, code: str) -> PastedMap:
        calls = [
            node for node in self._nodes if re.fullmatch(r"make|make_vec|register|FrozenLake\w*", _function_of(node))
        ]
        if not calls:
            return PastedMap(self._only_map(), mentioned_arguments(code))
        first, *others = map(self._made_by, calls)
        for call, other in zip(calls[1:], others, strict=True):
            if other != first:
                raise InputError(f"lines {calls[0].lineno} and {call.lineno} make different worlds; paste only one")
        return first

    def _made_by(self, call: ast.expr) -> PastedMap:
        given = self._keywords(call)
        if isinstance(call, ast.Call) and call.args and _function_of(call).startswith("FrozenLake"):
            raise InputError(f"line {call.lineno}: give each argument with its name, as in desc=…")
        for wrapper in self._nodes:
            if isinstance(wrapper, ast.Call) and _function_of(wrapper) == "TimeLimit":
                given |= dict(zip(("env", "max_episode_steps"), wrapper.args, strict=False)) | self._keywords(wrapper)
        arguments = {name: self._text(given[name]) for name in ARGUMENTS if name in given}
        if "desc" in given and self._text(given["desc"]) != "None":
            return PastedMap(self._rows(given["desc"]), arguments)
        if "map_name" in given:
            return PastedMap(self._named_map(given["map_name"]), arguments)
        return PastedMap(self._only_map(), arguments)

    def _named_map(self, map_name: ast.expr) -> list[list[str]]:
        """As in Gymnasium's own `MAPS`."""
        name = self._text(map_name).strip("'")
        tables = [self._entries(node) for node in self._nodes if isinstance(node, ast.Dict)]
        named = [table[name] for table in tables if name in table]
        if len(named) != 1:
            raise InputError(
                f"line {map_name.lineno}: map_name asks for {quoted(name)}, which is not one map of those written "
                "here; give the rows as desc=…"
            )
        return self._rows(named[0])

    def _only_map(self) -> list[list[str]]:
        """Where no call says which list is meant. Lists of other things, such as actions, do not count."""
        stand_ins = [node for node in self._nodes if _function_of(node) == _STAND_IN]
        if len(stand_ins) > 1:
            stand_ins = [node for node in stand_ins if self._is_mostly_cells(node)]
        maps = {self._final_value(node) for node in stand_ins}
        if not maps:
            raise InputError("it is not a map or a world file: none of its lists is rows of letters such as S . # G")
        if len(maps) > 1:
            first, second, *_ = sorted(node.lineno for node in maps)
            raise InputError(
                f"line {first} and line {second} each have a list that could be the map; "
                "paste only one, with all its rows in one pair of brackets"
            )
        return self._rows(maps.pop())

    def _is_mostly_cells(self, stand_in: ast.expr) -> bool:
        cells = [cell for row in self._rows(stand_in) for cell in row]
        return 2 * sum(is_known(cell, self._legend) for cell in cells) > len(cells)

    def _final_value(self, node: ast.expr) -> ast.expr:
        """The whole expression that a list is part of or, if that is given a name, what the name holds in the end."""
        parent = self._parents[node]
        is_a_part = isinstance(parent, ast.BinOp | ast.Subscript | ast.Attribute) or self._is_a_conversion(parent)
        if is_a_part and isinstance(parent, ast.expr):
            return self._final_value(parent)
        match parent:
            case ast.Assign(targets=[ast.Name() as name]) | ast.AnnAssign(target=ast.Name() as name):
                return self._assigned(name, self._changes[name.id])
            case ast.AugAssign():
                raise _not_written_out(node, "the map")
        return node

    def _rows(self, node: ast.expr) -> list[list[str]]:
        node = self._value(node)
        match node:
            case ast.Call(args=[ast.Constant(value=int(index))]) if _function_of(node) == _STAND_IN:
                with located(f"line {node.lineno}"):
                    return list_rows(self._lists[index], self._legend, self._variables)
            case ast.Call(args=[rows, *_]) if self._is_a_conversion(node):
                return self._rows(rows)
            case ast.BinOp(op=ast.Add()):
                joined = self._rows(node.left) + self._rows(node.right)
                check_size(len(joined), 1)
                return joined
            case ast.BinOp(op=ast.Mult(), right=ast.Constant(value=int(times))):
                repeated = self._rows(node.left)
                check_size(len(repeated) * times, 1)
                return repeated * times
        raise _not_written_out(node, "the map")

    @staticmethod
    def _is_a_conversion(node: ast.AST) -> bool:
        return _function_of(node) in ("array", "asarray", "list", "tuple")

    def _text(self, node: ast.expr) -> str:
        """An argument as it would be written out."""
        node = self._value(node)
        if isinstance(node, ast.Tuple | ast.List):
            return ", ".join(map(self._text, node.elts))
        return ast.unparse(node)

    def _keywords(self, node: ast.expr) -> dict[str, ast.expr]:
        """Of a call, or of a dictionary that is handed to one."""
        if isinstance(node, ast.Dict) and None not in node.keys:
            return self._entries(node)
        if not isinstance(node, ast.Call):
            raise _not_written_out(node, "the dictionary of arguments")
        given: dict[str, ast.expr] = {}
        for keyword in node.keywords:
            if keyword.arg is not None and keyword.arg != "kwargs":
                given[keyword.arg] = keyword.value
                continue
            more = self._value(keyword.value)
            if _function_of(more) not in ("", "dict"):
                raise _not_written_out(more, "the dictionary of arguments")
            given |= self._keywords(more)
        return given

    @staticmethod
    def _entries(table: ast.Dict) -> dict[str, ast.expr]:
        pairs = zip(table.keys, table.values, strict=True)
        return {str(key.value): value for key, value in pairs if isinstance(key, ast.Constant)}

    def _value(self, node: ast.expr) -> ast.expr:
        """What a name, or an entry of a dictionary, stands for where it is used."""
        if isinstance(node, ast.Name) and (changes := self._changes[node.id]):
            if not self._is_in_a_function_or_loop(node):
                used = self._statement_of(node)
                changes = [change for change in changes if _place(self._statement_of(change)) < _place(used)]
            elif len(changes) > 1:
                raise _not_written_out(node, node.id[:40])
            return self._value(self._assigned(node, changes)) if changes else node
        if isinstance(node, ast.Subscript) and isinstance(table := self._value(node.value), ast.Dict):
            entry = self._entries(table).get(self._text(node.slice).strip("'"))
            return self._value(entry) if entry else node
        return node

    def _assigned(self, name: ast.Name, changes: list[ast.Name | ast.arg]) -> ast.expr:
        """What the last of these changes gives to a name, if that is a plain assignment that is sure to be made."""
        last = max(changes, key=_place)
        statement = self._parents[last]
        is_sure = len(changes) == 1 or self._parents[statement] is self._tree
        if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value and is_sure:
            return statement.value
        raise InputError(
            f"line {last.lineno}: {name.id[:40]} is set by code, which is not run; set it once, written out in full"
        )

    def _is_changed(self, node: ast.expr) -> bool:
        """As `maze` is by `maze = …`, `maze[0][1] = …` and `maze.append(…)`."""
        parent = self._parents[node]
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            return True
        if isinstance(parent, ast.Subscript | ast.Attribute) and parent.value is node:
            return self._is_changed(parent)
        is_a_method = isinstance(node, ast.Attribute) and isinstance(parent, ast.Call) and parent.func is node
        return is_a_method and isinstance(self._parents[parent], ast.Expr)

    def _statement_of(self, node: ast.AST) -> ast.stmt:
        return node if isinstance(node, ast.stmt) else self._statement_of(self._parents[node])

    def _is_in_a_function_or_loop(self, node: ast.AST) -> bool:
        """There, a change further down may come first."""
        kinds = ast.FunctionDef | ast.Lambda | ast.For | ast.While | ast.ListComp | ast.DictComp | ast.GeneratorExp
        return node is not self._tree and (
            isinstance(node, kinds) or self._is_in_a_function_or_loop(self._parents[node])
        )


def _place(node: ast.stmt | ast.expr | ast.arg) -> tuple[int, int]:
    return node.lineno, node.col_offset
