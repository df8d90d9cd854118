"""Reads and writes episodes, one to a line: state, reward, state, reward, with an action before a reward if wished.

A line that ends with a reward or a terminal state has ended. Any other is cut off. "B, 1 ×6" is six episodes, and
"V(D) = 8" or "Q(C, east) = 2" is an estimate to begin with.
"""

import math
import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ...basics.errors import InputError
from ...basics.numbers import counted, parse_number, quoted, short
from ...learning.environment import Step
from ...learning.experience import NO_ACTION, Trajectory
from ...learning.updates import Entry
from ...mdp import Problem
from ...mdp.landings import is_the_end, landings
from ...sampling import Episode
from ...world.limits import check_reward
from .names import Names, is_number

MOST_STEPS = 20_000  # in all
_REWARD_DIGITS = 10
_PIECE = re.compile(r'"(?:[^"\\]|\\.)*"|.', re.DOTALL)  # something in quotes, or one letter
_REPEATS = re.compile(r"(?:×|(?<=[^,\s])\s+[x*])\s*(\d{1,9})$")
_ESTIMATE = re.compile(r"([VUQ])\s*\((.*)\)\s*=([^=,]*)")


@dataclass
class Written:
    episodes: list[Trajectory] = field(default_factory=list)
    estimates: dict[Entry, float] = field(default_factory=dict)  # to begin with
    steps: int = 0
    # These go by the number of the line, from 1.
    errors: dict[int, str] = field(default_factory=dict)
    remarks: dict[int, str] = field(default_factory=dict)  # on the first step that the world could not make

    def add(self, episode: Trajectory, times: int) -> None:
        steps = self.steps + times * len(episode.steps)
        if steps > MOST_STEPS:
            raise InputError(f"it is past the limit of {counted(MOST_STEPS, 'step')} in all")
        self.episodes += [episode] * times
        self.steps = steps

    @property
    def has_actions(self) -> bool:
        return all(step.action != NO_ACTION for episode in self.episodes for step in episode.steps)


def read_episodes(problem: Problem, lines: Sequence[str]) -> Written:
    """A line that cannot be read is left out, so that the rest still count while it is being typed."""
    names, written = Names(problem), Written()
    for number, line in enumerate((each.lstrip("\ufeff").strip() for each in lines), 1):
        try:
            if estimate := _ESTIMATE.fullmatch(line):
                entry = _entry(problem, names, estimate[2], is_q=estimate[1] == "Q")
                written.estimates[entry] = _amount("the estimate", estimate[3].strip())
            elif line:
                repeats = _REPEATS.search(line)
                episode = _episode(problem, names, fields_of(line[: repeats.start()] if repeats else line))
                written.add(episode, times=int(repeats[1]) if repeats else 1)
                if remark := next(filter(None, (_remark_on(problem, step) for step in episode.steps)), ""):
                    written.remarks[number] = remark
        except InputError as error:
            written.errors[number] = str(error)
    return written


def write_episodes(problem: Problem, episodes: Sequence[Episode]) -> list[str]:
    """A line for each that has any steps, or for each run of equal ones."""
    names = Names(problem)
    lines = (_line(problem, names, episode) for episode in episodes if len(episode))
    runs = ((line, len(list(equal))) for line, equal in groupby(lines))
    return [line if count == 1 else f"{line} ×{count}" for line, count in runs]


def rewritten(line: str, state: Callable[[str], str], action: Callable[[str], str]) -> str:
    """With the fields of its states and actions changed. If none changes, or it cannot be read, it stays as typed."""
    text = line.strip()
    estimate, repeats = _ESTIMATE.fullmatch(text), _REPEATS.search(text)
    begin, end = estimate.span(2) if estimate else (0, len(text[: repeats.start()].rstrip()) if repeats else len(text))
    try:
        fields = fields_of(text[begin:end])
        changed, rest, is_a_state = list[str](), fields, True
        if estimate and len(fields) == (3 if estimate[1] == "Q" else 2):  # a cell's label shares the brackets
            label = state(f"({fields[0]}, {fields[1]})")
            changed, rest, is_a_state = fields_of(label[1:-1] if label[0] == "(" else label), fields[2:], False
        for written in rest:
            is_a_reward = not is_a_state and is_number(written) and not estimate
            changed.append(written if is_a_reward else state(written) if is_a_state else action(written))
            is_a_state = is_a_reward
    except InputError:
        return line
    return line if changed == fields else text[:begin] + ", ".join(changed) + text[end:]


def _line(problem: Problem, names: Names, episode: Episode) -> str:
    states = episode.states.tolist()
    fields = [names.of_state(states[0])]
    for t, action in enumerate(episode.actions.tolist()):
        fields += [names.of_action(action), short(episode.rewards[t], _REWARD_DIGITS)]
        if states[t + 1] != problem.mdp.end:
            fields.append(names.of_state(states[t + 1], before=states[t]))
    return ", ".join(fields)


def fields_of(text: str) -> list[str]:
    """Split at the commas, or a spreadsheet's tabs, that are in neither brackets nor quotes."""
    fields, depth, is_tabbed = [""], 0, not re.search(r",\s*\t|\t\s*,", text)
    for piece in _PIECE.findall(text.strip().rstrip(",;")):
        depth += (piece in "([") - (piece in ")]")
        if piece == '"':
            raise InputError("a quotation mark is not closed")
        if depth == 0 and (piece in ",;" or (piece == "\t" and is_tabbed)):
            fields.append("")
        else:
            fields[-1] += piece
    if depth:
        raise InputError("its brackets do not match")
    if not all(each.strip() for each in fields):
        raise InputError("there is nothing before one of its commas")
    return [each.strip() for each in fields]


def _episode(problem: Problem, names: Names, written: list[str]) -> Trajectory:
    mdp, fields = problem.mdp, deque(written)
    state, steps, next_action = names.state(fields.popleft()), list[Step](), None
    while fields:
        _check_acting(problem, state)
        action = NO_ACTION if is_number(fields[0]) else names.action(fields.popleft(), state)
        if not fields:
            next_action = action
            break
        if names.is_state(fields[0]) and not is_number(fields[0]):
            raise InputError(f"the reward comes before {quoted(fields[0])}: write state, action, reward, next state")
        reward = _amount("the reward", fields.popleft())
        next_state = names.state(fields.popleft(), before=state) if fields else mdp.end
        is_over = next_state == mdp.end or not mdp.acting[next_state]
        steps.append(Step(len(steps), state, action, reward, next_state, is_over))
        state = next_state
    if not steps:
        raise InputError("an episode needs a step: a state, and then a reward")
    return Trajectory(tuple(steps), next_action)


def _entry(problem: Problem, names: Names, inside: str, is_q: bool) -> Entry:
    """A cell's label may share the brackets of V."""
    fields = fields_of(inside)
    action = fields.pop() if is_q else None
    if not fields:
        raise InputError("Q needs a state and an action")
    state = names.state(fields[0] if len(fields) == 1 else f"({', '.join(fields)})")
    _check_acting(problem, state)
    return state if action is None else (state, names.action(action, state))


def _check_acting(problem: Problem, state: int) -> None:
    if not problem.mdp.acting[state]:
        raise InputError(f"the episode is over at {problem.mention(state)}, so nothing can follow")


def _amount(what: str, text: str) -> float:
    amount = float(parse_number(text))
    check_reward(what, amount)
    return amount


def _remark_on(problem: Problem, step: Step) -> str:
    """Empty if the world could make this step."""
    mdp, is_unsaid = problem.mdp, step.action == NO_ACTION
    actions = range(len(mdp.actions)) if is_unsaid else [step.action]
    rewards = [
        landing.reward
        for action in actions
        for landing in landings(mdp, step.state, action)
        if landing.target == step.next_state or (step.next_state == mdp.end and is_the_end(mdp, landing))
    ]
    if any(math.isclose(reward, step.reward, rel_tol=1e-6, abs_tol=1e-9) for reward in rewards):
        return ""
    way = f"from {problem.mention(step.state)} to {problem.mention(step.next_state)}"
    way += "" if is_unsaid else f" by {mdp.actions[step.action]}"
    if not rewards:
        return f"in this world no step leads {way}"
    paid = " or ".join(short(reward, 7) for reward in sorted(set(rewards))[:4])
    return f"in this world the step {way} pays {paid}, not {short(step.reward, 7)}"
