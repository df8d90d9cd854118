"""Any world as a Gymnasium environment. Importing this registers `GridworldLab-v0`."""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from .errors import InputError
from .files.disk import PathLike
from .files.json_in import world_from_dict
from .files.opening import load
from .marking import action_order
from .mdp import build
from .mdp.finite import ENDS
from .picture import image_of, image_of_state
from .sampling.episodes import check_can_start
from .world import EXIT, AnyWorld, TableWorld, World

Step = tuple[float, int, float, bool]  # probability, next state, reward, terminated
_DRAWS = 256  # random numbers are fetched this many at a time


class GridWorldEnv(gymnasium.Env[int, int]):
    """Observations are states: on a grid, row × columns + column. It is truncated at the world's `max_steps`."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        world: AnyWorld | PathLike | dict[str, Any] = "frozen-lake-4x4",
        actions: Sequence[str] | None = None,
        render_mode: str | None = None,
    ) -> None:
        world = world_from_dict(world) if isinstance(world, dict) else world
        self.world = world if isinstance(world, World | TableWorld) else load(world)
        self._problem = build(self.world)
        mdp = self._mdp = self._problem.mdp
        check_can_start(mdp, 0)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise InputError(f"render_mode is {render_mode}; it must be ansi or rgb_array")
        self.render_mode = render_mode
        self.actions = action_order(self._problem, actions)
        self._order = [mdp.actions.index(name) for name in self.actions]
        masks = mdp.offered[:, self._order]
        # Under "leave", a goal or hole offers nothing but its exit, and there every action stands for that.
        self._leaving = np.zeros(mdp.size, np.bool_)
        if isinstance(self.world, World):
            self._leaving = mdp.acting & ~mdp.offered[:, 0]
            self.nrow, self.ncol = self.world.shape
            self.desc = np.array([row.replace(".", "F") for row in self.world.map], "c")
            if not self.world.cells.uses("exit"):
                masks = masks[:, [name != EXIT for name in self.actions]]
                self.actions = tuple(name for name in self.actions if name != EXIT)
        self._masks = (masks | self._leaving[:, None]).astype(np.int8)
        self.observation_space = gymnasium.spaces.Discrete(mdp.size)  # type: ignore[assignment]
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))  # type: ignore[assignment]
        self.initial_state_distrib = mdp.start
        self.s = int(mdp.starts[0])
        self._start_bounds = mdp.start[mdp.starts].cumsum()[:-1].tolist()
        self._steps_left = mdp.max_steps
        self._draws: list[float] = []
        self._drawn_from: object = None
        self._known: dict[tuple[int, int], tuple[list[float], list[tuple[float, int, float, bool, Any]]]] = {}

    @cached_property
    def P(self) -> dict[int, dict[int, list[Step]]]:
        def spread(steps: list[Step]) -> list[Step]:
            starts = self._mdp.starts.tolist() if any(to == self._mdp.restart for _, to, _, _ in steps) else []
            fall = [(float(self._mdp.start[start]), start) for start in starts]
            return [
                (chance * share, state, reward, ended)
                for chance, to, reward, ended in steps
                for share, state in (fall if to == self._mdp.restart else [(1.0, to)])
            ]

        actions = range(len(self.actions))
        return {
            state: {action: spread(self._steps(state, action)) for action in actions} for state in range(self._mdp.size)
        }

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if self._drawn_from is not self.np_random:
            self._draws, self._drawn_from = [], self.np_random
        self.s, self._steps_left = self._start(), self._mdp.max_steps
        return self.s, {"prob": 1.0, "action_mask": self._masks[self.s].copy()}

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        try:
            bounds, steps = self._known[self.s, action]
        except (KeyError, TypeError):
            bounds, steps = self._learn(int(action))
        chance, state, reward, ended, mask = steps[bisect(bounds, self._draws.pop() if self._draws else self._draw())]
        if mask is None:
            state = self._start()
            mask = self._masks[state]
        self.s = state
        self._steps_left -= 1
        return state, reward, ended, self._steps_left <= 0 and not ended, {"prob": chance, "action_mask": mask.copy()}

    def render(self) -> str | NDArray[np.uint8] | None:
        key, boxes = self._problem.states.key(self.s), self._problem.states.boxes(self.s)
        if self.render_mode is None:
            return None
        if isinstance(self.world, TableWorld) or isinstance(key, str):
            return f"{key}\n" if self.render_mode == "ansi" else np.array(image_of_state(str(key)))
        if self.render_mode == "rgb_array":
            return np.array(image_of(self.world, agent=key, boxes=boxes))
        rows = [list(row) for row in self.world.map]
        for sign, places in (("o", self.world.targets), ("$", boxes), ("@", [key])):
            for row, column in places:
                rows[row][column] = sign
        return "".join("".join(row) + "\n" for row in rows)

    def _steps(self, state: int, action: int) -> list[Step]:
        mdp = self._mdp
        number = mdp.actions.index(self.actions[action])
        outcomes = mdp.outcomes(state, number if mdp.offered[state, number] else int(mdp.stand_in[state]))
        steps = [(p, state if to == mdp.end else to, reward, bool(tags & ENDS)) for p, to, reward, tags in outcomes]
        return steps or [(1.0, state, 0.0, True)]

    def _learn(self, action: int) -> tuple[list[float], list[tuple[float, int, float, bool, Any]]]:
        if not 0 <= action < len(self.actions):
            raise InputError(f"action is {action}; it must be from 0 to {len(self.actions) - 1}")
        steps = self._steps(self.s, action)
        masked = [(*step, None if step[1] == self._mdp.restart else self._masks[step[1]]) for step in steps]
        self._known[self.s, action] = list(accumulate(step[0] for step in steps))[:-1], masked
        return self._known[self.s, action]

    def _draw(self) -> float:
        self._draws = self._draws or self.np_random.random(_DRAWS).tolist()
        return self._draws.pop()

    def _start(self) -> int:
        return int(self._mdp.starts[bisect(self._start_bounds, self._draw())])


gymnasium.register("GridworldLab-v0", f"{__name__}:GridWorldEnv")
