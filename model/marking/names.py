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
_LEGEND = re.compile(r"(\d)\s*[=:]\s*([^\s,;()]+)|([^\s,;()=:]+)\s*=\s*(\d)")


class ActionNames:
    def __init__(self, problem: Problem) -> None:
        self._actions = problem.mdp.actions
        self._spelt = {name.lower(): name for name in self._actions}
        glyphs = {name: problem.world.glyphs[name] for name in self._actions if name in problem.world.glyphs}
        self._spelt |= {word: name for name, glyph in glyphs.items() for word in [glyph, *_SPELLINGS[name].split()]}
        self._spelt |= {name.replace("-", gap): name for name in glyphs for gap in ("", "_", " ")}
        self._has_glyphs = bool(glyphs)  # which can be written with nothing between them
        self._spelt |= {name: name for name in self._actions}

    def one(self, word: str) -> str | None:
        if word in self._spelt:
            return self._spelt[word]
        plain = word[:200].strip("'\" ").replace("\ufe0f", "")
        folded = plain.lower()
        return self._spelt.get(plain) or self._spelt.get(folded) or self._spelt.get(_AROUND_AN_ACTION.sub("", folded))

    def tied(self, word: str) -> set[str]:
        """The actions in a cell: several where they tie, as in "↑→" or "up/left"."""
        cuts = [[word], word.split(" or "), re.split(r"[/|,+\s\[\]{}]+(?:or\s+)?", word[:200])]
        if self._has_glyphs and len(word) <= 9 and (word.isupper() or not word.isalpha() or set(word) <= set("udlrv")):
            cuts.append(list(word))
        for pieces in cuts:
            named = [self.one(piece) for piece in pieces if piece]
            if named and None not in named:
                return {name for name in named if name}
        return set()

    def legend_in(self, heading: str) -> Order | None:
        """The order that a heading gives, as in "0=up, 1=down, 2=left, 3=right", if it gives all of it."""
        pairs = {
            int(first or last): self.one(after or before) for first, after, before, last in _LEGEND.findall(heading)
        }
        order = tuple(name for number in range(len(pairs)) if (name := pairs.get(number)))
        return order if sorted({*order, EXIT}) == sorted({*self._actions, EXIT}) and len(order) > 1 else None


def action_order(problem: Problem, names: Sequence[str] | None) -> Order:
    """The user's action order, checked, with `exit` last if they left it out."""
    actions = problem.mdp.actions
    if names is None:
        return actions
    if isinstance(names, str | Set | Mapping) or not all(isinstance(name, str) for name in names):
        raise InputError(f"the action order must be a list of names, such as {list(actions[:9])}, not {quoted(names)}")
    known = ActionNames(problem)
    order = tuple(known.one(name) or name for name in names)
    order += (EXIT,) if EXIT in actions and EXIT not in order else ()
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
