"""What a heading, a key or a file's name suggests. It is only ever a hint: the entries decide."""

import re
from enum import StrEnum


class AnswerKind(StrEnum):
    VALUES = "values"
    Q = "q"
    POLICY = "policy"


_KIND_WORDS = {
    **dict.fromkeys(["v", "u", "value", "values", "utility", "utilities", "vstar", "vpi"], AnswerKind.VALUES),
    **dict.fromkeys(["q", "qs", "qtable", "qvalues", "qvalue", "qstar"], AnswerKind.Q),
    **dict.fromkeys(["policy", "pi", "π", "p", "action", "actions", "chances", "arrows"], AnswerKind.POLICY),
}
# These name how an answer was found, and not what it is.
_METHODS = re.compile(r"(?:value|policy|q)[ _-]*(?:iteration|evaluation|improvement|learning|gradient)")
_ACTION_VALUES = re.compile(r"(?<![a-z])(?:q|action)[ _-]*values?")
_OF_A_POLICY = re.compile(r"(?<![a-z])([vq])[ _^(]*(?:pi|π)")
_BETWEEN_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W\d_]+")
_CLAUSE = re.compile(r"\b(?:under|of|for|from|with|by|as|after|using)\b|\(")
_LONGEST_HEADING = 200  # characters; the rest of a line is not searched
_OTHER_THINGS = re.compile(
    r"(?:the )?(?:r|rewards?|deltas?|errors?|residuals?|visits?|counts?|returns?|steps|lengths|transitions?|history"
    r"|map|layout|desc|start|offered|cells?|shape|states|remarks|best_actions|boxes|targets|policies|P_\w+)"
    r"(?:[ _](?:grid|table|map|matrix|counts|history))?\W*",
    re.IGNORECASE,
)


def last_line(heading: str) -> str:
    return heading.rpartition("\n")[2].strip()


def kind_suggested(heading: str) -> AnswerKind | None:
    """Both "Policy iteration values" and "Values under the policy" suggest values. The last line counts most."""
    for line in reversed(heading.splitlines()):
        line = _BETWEEN_CAMEL_CASE.sub(" ", line[:_LONGEST_HEADING]).lower()
        line = _METHODS.sub("", line)
        line = _ACTION_VALUES.sub("q", line)
        line = _OF_A_POLICY.sub(r"\1", line)  # "V_pi" is V
        # The first clause that names a kind decides, by its last such word.
        for clause in _CLAUSE.split(line):
            kinds = [_KIND_WORDS[word] for word in _WORD.findall(clause) if word in _KIND_WORDS]
            if kinds:
                return kinds[-1]
    return None


def names_something_else(heading: str) -> bool:
    """Whether it announces rewards, a map or the like, which have the shape of an answer and are none."""
    return _OTHER_THINGS.fullmatch(last_line(heading)) is not None
