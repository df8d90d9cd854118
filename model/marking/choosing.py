"""Which of several sets of figures in one file are the answer. Headings may rule some out; the rest must agree."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from ..policies.solution import Solution
from .answer import Answer
from .headings import last_line

Item = TypeVar("Item")

_COUNTER = r"iter(?:ation)?s?|sweeps?|steps?|episodes?|rounds?"
# As in "Iteration 3", "k = 3", "V_3" and "after 3 sweeps".
_SWEEP_NUMBER = re.compile(
    rf"(?:{_COUNTER}|\b[ktvq])[\W_]{{0,3}}(\d{{1,9}})\b|\b(\d{{1,9}}) (?:{_COUNTER})", re.IGNORECASE
)
_STEPS_LEFT = re.compile(
    r"\b(\d{1,9}) (?:steps? )?(?:left|to go|remaining)|(?:left|to[ _]go|remaining)[\W_]{0,3}(\d{1,9})\b", re.IGNORECASE
)
_TIME = re.compile(r"\b(?:t|time)[\W_]{0,3}(\d{1,9})\b", re.IGNORECASE)
_RESULT_WORDS = re.compile(r"final|converge|optimal|(?:value|policy)[ _]iteration|learn", re.IGNORECASE)
_FINAL = re.compile(r"final|converged", re.IGNORECASE)
_INITIAL = re.compile(r"(?<!f)init", re.IGNORECASE)  # as in "Initial values" and "V_init", but not "infinite horizon"
_WORD = re.compile(r"[^\W\d_]{2,}")  # two letters or more
_POLICY_WORDS = {"optimal": r"optimal|[vq]\*", "uniform": r"uniform|random|equiprobable"}


def candidates(items: Sequence[Item], answer_of: Callable[[Item], Answer], solution: Solution) -> list[Item]:
    """Of figures of one kind, in the file's order, those that may be the answer to this solution's question."""
    answers = [answer_of(item) for item in items]
    kept = (
        _of_the_sweep_asked_for(answers, solution.sweeps)
        or _with_all_steps_left(answers, solution.world.horizon)
        or _without_the_log(answers)
    )
    # A rule that would leave nothing is not applied.
    kept = [index for index in kept if not _is_initial(answers[index].heading)] or kept
    kept = [index for index in kept if not _names_another_policy(answers[index].heading, solution.policy_name)] or kept
    # Bare print-outs before one that is called final are its history.
    if len(kept) > 1 and _FINAL.search(answers[kept[-1]].heading):
        kept = [index for index in kept if answers[index].heading]
    return [items[index] for index in kept]


def is_numbered(heading: str) -> bool:
    return _sweep_number(heading) is not None


def _sweep_number(heading: str) -> int | None:
    found = _SWEEP_NUMBER.findall(heading)
    if not found:
        return None
    after_the_word, before_the_word = found[-1]
    return int(after_the_word or before_the_word)


def _of_the_sweep_asked_for(answers: list[Answer], sweeps: int | None) -> list[int]:
    if sweeps is None:
        return []
    numbers = [_sweep_number(answer.heading) for answer in answers]
    # A loop that counts from 0 has already made one sweep when it prints "Iteration 0".
    counts_from_zero = 0 in numbers and np.nan_to_num(answers[numbers.index(0)].numbers).any()
    wanted = sweeps - 1 if counts_from_zero else sweeps
    return [index for index, number in enumerate(numbers) if number == wanted]


def _with_all_steps_left(answers: list[Answer], horizon: int | None) -> list[int]:
    """Under a horizon, "t = 0" and "5 steps left" may head the beginning, and come first as well as last."""
    if horizon is None:
        return []
    headings = [last_line(answer.heading) for answer in answers]
    counts = [[int(before or after) for before, after in _STEPS_LEFT.findall(heading)] for heading in headings]
    if any(counts):
        return [index for index, count in enumerate(counts) if horizon in count]
    # If t counts the steps left, the values at 0 are all zeros.
    times = [int(found[1]) if (found := _TIME.search(heading)) else None for heading in headings]
    if 0 not in times:
        return []
    wanted = 0 if np.nan_to_num(answers[times.index(0)].numbers).any() else horizon
    return [index for index, time in enumerate(times) if time == wanted]


def _without_the_log(answers: list[Answer]) -> list[int]:
    """Of those under "Iteration 1", "Iteration 2" and so on, only the last counts, and only if nothing follows it."""
    kept: list[int] = []
    later_wordings = set()
    for index in reversed(range(len(answers))):
        heading = answers[index].heading
        if _sweep_number(heading) is not None:
            wording = _wording(heading)
            is_superseded = wording in later_wordings or (bool(kept) and not _RESULT_WORDS.search(heading))
            later_wordings.add(wording)
            if is_superseded:
                continue
        kept.append(index)
    return kept[::-1]


def _wording(heading: str) -> str:
    """The words of its last line, without the numbers: the same for all the headings that one loop prints."""
    words = _WORD.findall(last_line(heading).lower())
    return " ".join(dict.fromkeys(words))


def _is_initial(heading: str) -> bool:
    return _INITIAL.search(heading) is not None


def _names_another_policy(heading: str, policy_name: str) -> bool:
    named = {name for name, words in _POLICY_WORDS.items() if re.search(words, heading, re.IGNORECASE)}
    return bool(named) and policy_name not in named
