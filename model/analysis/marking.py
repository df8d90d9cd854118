"""Mark a student's values, Q table or policy, and say what went wrong when it is a well-known thing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, normalised
from ..errors import InputError, LabError
from ..files.disk import PathLike, read_bytes
from ..files.sheet import Sheet
from ..files.sheets import sheets_of
from ..numbers import short
from ..progress import Progress, unwatched
from ..solution import Solution, solve
from ..solvers import solve_mdp
from ..world import World
from .answers import Answer, by_state, fit, in_action_order, policy_weights, read_answers
from .names import action_order, actions_in

KINDS = ("values", "q", "policy")
# What a sensible stopping rule leaves: this share of the spread of the values, and a little of their size.
_ITERATION_SLACK, _LEAST_SLACK = 1e-3, 1e-6
_MOST_ROUNDING = 0.1  # of the largest value: past this, few decimals would excuse anything
_MOST_BACKUPS = 20_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Mark:
    name: str
    kind: str = ""  # one of `KINDS`; empty if the answer could not be read
    wrong: Bools | None = None  # by state
    checked: int = 0
    remark: str = ""

    @property
    def mistakes(self) -> int:
        return 0 if self.wrong is None else int(self.wrong.sum())

    @property
    def verdict(self) -> str:
        return "unreadable" if self.wrong is None else "wrong" if self.mistakes else "right"

    @property
    def passed(self) -> bool:
        return self.verdict == "right"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"<Mark: {self.kind} {self.verdict}. {self.remark}>"


class Marker:
    """Marks against a solution. A policy can only be marked against the optimal one."""

    def __init__(
        self,
        solution: Solution,
        actions: Sequence[str] | None = None,
        tolerance: float | None = None,
        kind: str | None = None,
        progress: Progress = unwatched,
    ) -> None:
        if tolerance is not None and not tolerance >= 0:
            raise InputError(f"tolerance is {tolerance:g}; it must be 0 or more")
        if kind not in (None, *KINDS):
            raise InputError(f"kind is {kind}; it must be one of {', '.join(KINDS)}")
        self._solution, self._problem, self._tolerance, self._kind = solution, solution.problem, tolerance, kind
        self._mdp, self._order, self._progress = solution.problem.mdp, action_order(solution.problem, actions), progress
        layout, values = self._problem.states.layout(), solution.result.values
        finite = values[np.isfinite(values) & (self._mdp.offered.sum(axis=1) > isinstance(solution.world, World))]
        self._scale = float(np.abs(values[np.isfinite(values)]).max(initial=0.0)) or 1.0
        self._slack = _ITERATION_SLACK * float(np.ptp(finite) if len(finite) else 0) + _LEAST_SLACK * self._scale
        self._asked = np.isin(np.arange(self._mdp.size), layout) & self._mdp.acting

    def mark_file(self, path: PathLike) -> list[Mark]:
        try:
            return self.mark(str(path), read_bytes(path))
        except InputError as error:
            return [Mark(str(path), remark=str(error))]

    def mark(self, name: str, data: Any) -> list[Mark]:
        """One mark for each answer in a file's content, or in arrays and dictionaries, even one that is unreadable."""
        try:
            if isinstance(data, bytes | str):
                answers = read_answers(self._problem, data, self._order)
            else:
                sheets = [Sheet.of_array(data)] if isinstance(data, np.ndarray) else sheets_of(_plain(data))
                answers = [answer for sheet in sheets for answer in fit(self._problem, [sheet], self._order)]
            return [replace(self._mark(answer), name=name) for answer in answers]
        except LabError as error:
            return [Mark(name, remark=str(error))]

    def _mark(self, answer: Answer) -> Mark:
        # Small whole numbers may be values or actions, and rows that sum to 1 may be Q or chances.
        kinds = self._kinds(answer)
        if self._solution.result.given is not None and not (kinds := [kind for kind in kinds if kind != "policy"]):
            raise InputError(f"it is a policy, but the values of the {self._solution.policy_name} policy are asked for")
        marks = [self._judge(answer, kind) for kind in kinds]
        if (right := next((mark for mark in marks if mark.passed), None)) and not answer.transposed:
            return right
        for mark in marks:
            if cause := next(self._causes(answer, mark.kind), ""):
                return replace(mark, wrong=mark.wrong if mark.mistakes else self._asked, remark=cause)
        return marks[0] if marks[0].mistakes else replace(marks[0], wrong=self._asked, remark="Its shape is wrong.")

    def _kinds(self, answer: Answer) -> list[str]:
        numbers = by_state(self._problem, answer.sheet.numbers)[self._asked]
        table, known = numbers.ndim == 2, numbers[~np.isnan(numbers)]
        if stated := self._kind or answer.sheet.kind:
            if stated != "policy" and table != (stated == "q"):
                raise InputError(f"the answer does not have the shape of {'a Q table' if stated == 'q' else 'values'}")
            return [stated]
        if table:
            chances = (known >= 0).all() and np.allclose(np.nansum(numbers, axis=1), 1, atol=0.021)
            return ["policy", "q"] if chances else ["q"]
        words = by_state(self._problem, answer.sheet.words)[self._asked][np.isnan(numbers)]
        if len(known) < len(numbers) / 2:
            return ["policy" if any(actions_in(self._problem, word) for word in set(words)) or len(known) else "values"]
        if not known.any():
            return ["values", "policy"]
        return ["policy", "values"] if np.isin(known, range(len(answer.actions))).all() else ["values"]

    def _judge(self, answer: Answer, kind: str, against: Solution | None = None) -> Mark:
        if kind == "policy":
            return self._judge_policy(answer)
        result = (against or self._solution).result
        given, allowed = self._figures(answer)
        exact = result.values[:, None] if kind == "values" else result.q
        if kind == "q" and result.q.shape != given.shape:  # the other timing has an exit more, or less
            exact = np.column_stack([exact, np.full(len(exact), np.nan)])[:, : given.shape[1]]
        forced = (self._mdp.offered.sum(axis=1) == 1) & isinstance(self._problem.world, World)
        # What stands in a goal or hole is a matter of habit, so there a blank will do, or for Q anything.
        asked = (
            self._asked[:, None]
            & ~np.isnan(exact)
            & ~(forced[:, None] & (np.isnan(given) | (kind == "q") | bool(against)))
        )
        with np.errstate(invalid="ignore"):
            off = np.where(asked & (given != exact), np.nan_to_num(np.abs(given - exact), nan=np.inf), 0.0)
        wrong, remark = np.asarray((off > allowed).any(axis=1)), ""
        if wrong.any():
            state, column = np.unravel_index(np.argmax(off * (off > allowed).clip(1e-300)), off.shape)
            place = self._problem.states.name(int(state)) + (f", {self._mdp.actions[column]}," if kind == "q" else "")
            found = "no number" if np.isnan(given[state, column]) else short(given[state, column], 6)
            remark = f"The worst is at {place} with {found} for {short(exact[state, column], 6)}"
            remark += f", where {short(allowed[state, column], 2)} off is allowed."
        return Mark("", kind, wrong, int(asked.any(axis=1).sum()), remark)

    def _figures(self, answer: Answer) -> tuple[Floats, Floats]:
        """States × actions, or states × 1: the numbers that were given, and how far off each may be."""
        given, rounding = answer.sheet.numbers, answer.sheet.rounding
        if given.ndim == 2:
            given, rounding = (in_action_order(self._problem, answer, part, np.nan) for part in (given, rounding))
        given, rounding = (by_state(self._problem, part.reshape(len(part), -1)) for part in (given, rounding))
        if self._tolerance is not None:
            return given, np.full(given.shape, self._tolerance + 1e-9 * self._scale)
        return given, np.minimum(np.nan_to_num(rounding), _MOST_ROUNDING * self._scale) + self._slack

    def _judge_policy(self, answer: Answer) -> Mark:
        mdp, optimum, name = self._mdp, self._solution.result, self._problem.states.name
        weights = by_state(self._problem, policy_weights(self._problem, answer)).clip(0)
        choosing = self._asked & (mdp.offered.sum(axis=1) > 1)
        slack = (
            1e-6 * np.abs(np.nan_to_num(optimum.values, posinf=0, neginf=0))
            if self._tolerance is None
            else self._tolerance
        )
        good = optimum.best | (optimum.q > (optimum.values - slack)[:, None])
        wrong = choosing & (((weights > 0) & ~good).any(axis=1) | ~weights.any(axis=1))
        if wrong.any():
            state = int(wrong.argmax())
            best = " or ".join(np.array(mdp.actions)[optimum.best[state]])
            return Mark("", "policy", wrong, int(choosing.sum()), f"At {name(state)} the best is {best}.")
        table = optimum.table.copy()
        table[choosing] = normalised(weights[choosing])
        earned = solve_mdp(mdp, table, progress=self._progress).values
        wrong = choosing & (earned < optimum.values - max(self._tolerance or 0, self._slack))
        if (blamed := wrong & (table != optimum.table).any(axis=1)).any():
            state = int(blamed.argmax())
            remark = f"Each action is as good as the best for one step, but not together: from {name(state)} they earn "
            return Mark(
                "",
                "policy",
                blamed,
                int(choosing.sum()),
                f"{remark}{short(earned[state])}, not {short(optimum.values[state])}.",
            )
        return Mark("", "policy", blamed, int(choosing.sum()))

    def _causes(self, answer: Answer, kind: str) -> Iterator[str]:
        """The well-known mistakes that would make this answer right."""
        world, numbered = self._problem.world, not answer.named and not np.isnan(answer.sheet.numbers).all()
        if isinstance(world, World):
            cells = np.arange(world.grid.size)
            arrangements = {
                "It is transposed: rows and columns are swapped.": cells.reshape(world.shape[::-1]).T,
                "It is upside down: row 0 is the top one.": cells.reshape(world.shape)[::-1],
                "It is mirrored: column 0 is the left one.": cells.reshape(world.shape)[:, ::-1],
            }
            for cause, entries in arrangements.items():
                if self._judge(replace(answer, sheet=answer.sheet[entries.ravel()]), kind).passed:
                    yield cause
        if kind != "values" and numbered:
            for order in self._other_orders(answer.actions):
                if self._judge(replace(answer, actions=order), kind).passed:
                    yield f"It is right for another order of actions: {','.join(order)}."
        if kind != "policy":
            if (other := self._other_timing) and self._judge(answer, kind, other).passed:
                assert isinstance(other.world, World)
                yield f"It uses the other reward timing: paid on {other.world.reward_on.removesuffix('e')}ing a cell."
            yield from self._stopped_early(answer)

    @staticmethod
    def _other_orders(actions: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        frozen_lake = ("left", "down", "right", "up")
        orders = sorted(permutations(actions[:4]), key=lambda order: order != frozen_lake)
        return ((*order, *actions[4:]) for order in orders)

    @cached_property
    def _other_timing(self) -> Solution | None:
        world = self._problem.world
        if not isinstance(world, World) or world.boxes or world.targets or self._solution.policy_name == "given":
            return None
        other = world.replace(reward_on="enter" if world.reward_on == "leave" else "leave")
        return solve(other, self._solution.policy_name, progress=self._progress)

    def _stopped_early(self, answer: Answer) -> Iterator[str]:
        from ..solvers.horizon import back_up_states

        mdp, result = self._mdp, self._solution.result
        given, allowed = self._figures(answer)
        asked = self._asked & ~np.isnan(given).all(axis=1)
        if not asked.any():
            return
        taken = (
            np.nan_to_num(np.where(mdp.offered, given, np.nan)[asked], nan=-np.inf)
            if given.shape[1] > 1
            else given[asked]
        )
        aim = (
            taken.max(axis=1)
            if result.given is None or given.shape[1] == 1
            else (taken.clip(-1e300) * result.given[asked]).sum(axis=1)
        )
        allowed, states = allowed[asked].max(axis=1), np.flatnonzero(mdp.acting)
        for in_place in (False, True):
            values = np.zeros(mdp.size)
            for sweep in range(1, min(_MOST_BACKUPS // len(states), 3000)):
                self._progress(0.5)
                back_up_states(mdp, result.given, states, values if in_place else values.copy(), values)
                if (np.abs(values[asked] - result.values[asked]) <= allowed).all():
                    break
                if (np.abs(values[asked] - aim) <= allowed).all() and values.any():
                    yield f"It stopped too early: these are the values after {sweep} sweeps{' in place' * in_place}."


def _plain(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _plain(part) for key, part in data.items()}
    return (
        [_plain(part) for part in data]
        if isinstance(data, list | tuple)
        else data.tolist()
        if hasattr(data, "tolist")
        else data
    )
