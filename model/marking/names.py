"""The actions that the words and numbers in an answer stand for."""

import re
from collections.abc import Mapping, Sequence, Set

from ..basics.errors import InputError
from ..basics.numbers import quoted
from ..mdp import Problem
from ..world import EXIT, FROZEN_LAKE_ORDER

Order = tuple[str, ...]  # the actions that 0, 1, 2… stand for

_SPELLINGS = {
    "up": "u ^ ⬆ ▲ ⇧ n north",
    "right": "r > ➡ ▶ ► ⇨ e east ->",
    "down": "d v ⬇ ▼ ⇩ s south",
    "left": "l < ⬅ ◀ ◄ ⇦ w west <-",
    "up-right": "ur ne northeast",
    "down-right": "dr se southeast",
    "down-left": "dl sw southwest",
    "up-left": "ul nw northwest",
    EXIT: "×",
}
# As in Q(up), Q(s, up), pi_up and Action.UP.
_AROUND_AN_ACTION = re.compile(r"^(?:q|pi|π|p|actions?)[ _.(\[]+(?:s, ?)?|[)\]]$")
# As in "0=up" or "0: up", and in "up=0".
_LEGEND = re.compile(r"(\d)\s*[=:]\s*([^\s,;()]+)|([^\s,;()=:]+)\s*=\s*(\d)")
_BETWEEN_TIES = re.compile(r"[/|,+\s\[\]{}]+(?:or\s+)?")
_EMOJI_SELECTOR = "\ufe0f"  # invisible, after an arrow that is to be shown in colour
_LONGEST_WORD = 200
_MOST_JOINED_LETTERS = 9


class ActionNames:
    def __init__(self, problem: Problem) -> None:
        self._actions = problem.mdp.actions
        self._spelt = {name.lower(): name for name in self._actions}
        glyphs = {name: problem.world.glyphs[name] for name in self._actions if name in problem.world.glyphs}
        for name, glyph in glyphs.items():
            for word in [glyph, *_SPELLINGS[name].split()]:
                self._spelt[word] = name
        for name in glyphs:
            for gap in ("", "_", " "):  # "upright", "up_right" and "up right"
                self._spelt[name.replace("-", gap)] = name
        self._has_glyphs = bool(glyphs)  # which can be written with nothing between them
        self._spelt |= {name: name for name in self._actions}

    def one(self, word: str) -> str | None:
        """The action that a word names, if it names exactly one."""
        if word in self._spelt:
            return self._spelt[word]
        plain = word[:_LONGEST_WORD].strip("'\" ").replace(_EMOJI_SELECTOR, "")
        folded = plain.lower()
        return self._spelt.get(plain) or self._spelt.get(folded) or self._spelt.get(_AROUND_AN_ACTION.sub("", folded))

    def tied(self, word: str) -> set[str]:
        """The actions in a cell: several where they tie, as in "↑→" or "up/left"."""
        cuts = [[word], word.split(" or "), _BETWEEN_TIES.split(word[:_LONGEST_WORD])]
        if self._has_glyphs and _may_be_joined_letters(word):
            cuts.append(list(word))
        for pieces in cuts:
            named = [self.one(piece) for piece in pieces if piece]
            if named and None not in named:
                return {name for name in named if name}
        return set()

    def legend_in(self, heading: str) -> Order | None:
        """The order that a heading gives, as in "0=up, 1=down, 2=left, 3=right", if it gives all of it."""
        by_number = {}
        for number_before, name_after, name_before, number_after in _LEGEND.findall(heading):
            by_number[int(number_before or number_after)] = self.one(name_after or name_before)
        order = tuple(name for number in range(len(by_number)) if (name := by_number.get(number)))
        names_them_all = {*order, EXIT} == {*self._actions, EXIT}  # it may leave out `exit`
        return order if names_them_all and len(order) > 1 else None


def _may_be_joined_letters(word: str) -> bool:
    """Such as "UR", "↑→" or "dl", where each character is an action; but no ordinary word, such as "news"."""
    if len(word) > _MOST_JOINED_LETTERS:
        return False
    return word.isupper() or not word.isalpha() or set(word) <= set("udlrv")


def action_order(problem: Problem, names: Sequence[str] | None) -> Order:
    """The user's action order, checked, with `exit` last if they left it out."""
    actions = problem.mdp.actions
    if names is None:
        return actions
    if isinstance(names, str | Set | Mapping) or not all(isinstance(name, str) for name in names):
        raise InputError(f"the action order must be a list of names, such as {list(actions[:9])}, not {quoted(names)}")
    known = ActionNames(problem)
    order = tuple(known.one(name) or name for name in names)
    if EXIT in actions and EXIT not in order:
        order += (EXIT,)
    if sorted(order) != sorted(actions):
        raise InputError(f"the action order must name each of {', '.join(actions)} once, not {quoted(','.join(names))}")
    return order


def usual_orders(problem: Problem) -> list[Order]:
    """The orders in which our own handouts number the actions. Actions that are named by numbers go by those first."""
    actions = problem.mdp.actions
    if set(problem.world.directions) == set(FROZEN_LAKE_ORDER):
        return [actions, (*FROZEN_LAKE_ORDER, *actions[4:])]
    if all(re.fullmatch(r"-?\d{1,9}", name) for name in actions):
        return list(dict.fromkeys([tuple(sorted(actions, key=int)), actions]))
    return [actions]
