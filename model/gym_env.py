"""Any world as a Gymnasium environment. Importing this registers `GridworldLab-v0`."""

import math
import threading
from bisect import bisect
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from .basics.disk import PathLike
from .basics.errors import InputError
from .files.json_in import world_from_dict
from .files.maps import map_from_rows
from .files.opening import load
from .files.schema import VERSION
from .marking import action_order
from .mdp import build
from .mdp.finite import ENDS
from .picture.notebook import Camera
from .sampling.episodes import check_can_start
from .world import EXIT, AnyWorld, TableWorld, World
from .world.layer import everything_in

Step = tuple[float, int, float, bool]  # probability, next state, reward, terminated
_DRAWS = 256  # random numbers are fetched this many at a time
_latest = threading.local()  # what `_WorldSpec` needs to know of the environment that was just made


class GridWorldEnv(gymnasium.Env[int, int]):
    """Observations are states: on a grid, row × columns + column.

    Where a state is more than its place, it has the number that the exported arrays give it, so it is still Markov.
    `info` and `describe` then say what that stands for.

    Made directly, it is truncated at the world's `max_steps`. Made by `gymnasium.make`, it leaves that to the
    `TimeLimit` around it.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        world: AnyWorld | PathLike | dict[str, Any] | Sequence[str] = "frozen-lake-4x4",
        actions: Sequence[str] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.world = _world_from(world)
        _latest.max_steps = self.world.max_steps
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
        self._steps_left: float = mdp.max_steps
        self._draws: list[float] = []
        self._drawn_from: object = None
        self._remembers = self.world.remembers
        self._descriptions: dict[int, dict[str, Any]] = {}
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
        self.s, self._steps_left = self._start(), self._mdp.max_steps if self.spec is None else math.inf
        info = {"prob": 1.0, "action_mask": self._masks[self.s].copy()}
        return self.s, info | self.describe(self.s) if self._remembers else info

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
        info = {"prob": chance, "action_mask": mask.copy()}
        if self._remembers:
            info |= self.describe(state)
        return state, reward, ended, self._steps_left <= 0 and not ended, info

    def describe(self, observation: int) -> dict[str, Any]:
        """Its `place`; and where the world has them, the `keys` held, the `coins` taken, `boxes` and `steps_left`."""
        if observation not in self._descriptions:
            if not 0 <= observation < self._mdp.size:
                raise InputError(f"observation is {observation}; it must be from 0 to {self._mdp.size - 1:,}")
            states, there = self._problem.states, everything_in(self.world)
            held, boxes, steps_left = (
                states.held(observation),
                states.boxes(observation),
                states.steps_left(observation),
            )
            parts = {"keys": held.keys, "coins": held.coins, "boxes": boxes, "steps_left": steps_left}
            is_there = {"keys": there.keys, "coins": there.coins, "boxes": boxes, "steps_left": self.world.horizon}
            remembered = {name: part for name, part in parts.items() if is_there[name]}
            self._descriptions[observation] = {"place": states.key(observation), **remembered}
        return dict(self._descriptions[observation])

    def render(self) -> str | NDArray[np.uint8] | None:
        if self.render_mode == "rgb_array":
            return np.array(self._camera.picture(self.s))
        return self._as_text() if self.render_mode == "ansi" else None

    @cached_property
    def _camera(self) -> Camera:
        return Camera(self._problem)

    def _as_text(self) -> str:
        key, boxes = self._problem.states.key(self.s), self._problem.states.boxes(self.s)
        if isinstance(self.world, TableWorld) or isinstance(key, str):
            return f"{key}\n"
        rows = [list(row) for row in self.world.map]
        held = self._problem.states.layer(self.s)
        for (row, column), cell in self.world.cells.items():
            if (item := cell.holds) and not held.has_used(item, (row, column)):
                rows[row][column] = item.letter
        for sign, places in (("o", self.world.targets), ("$", boxes), ("@", [key])):
            for row, column in places:
                rows[row][column] = sign
        carried = f"keys: {', '.join(held.keys)}\n" if held.keys else ""
        return "".join("".join(row) + "\n" for row in rows) + carried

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


def _world_from(source: AnyWorld | PathLike | dict[str, Any] | Sequence[str]) -> AnyWorld:
    if isinstance(source, World | TableWorld):
        return source
    if isinstance(source, dict):
        return world_from_dict({"version": VERSION} | source)
    if isinstance(source, list | tuple | np.ndarray):
        return map_from_rows(source)
    return load(source)  # type: ignore[arg-type]  # it refuses anything else


class _WorldSpec(EnvSpec):
    """A spec whose default step limit is each world's own.

    `gymnasium.make` does not tell an environment whether `max_episode_steps` was given. It makes the environment,
    and then asks the spec for the default, which is the moment to answer with that of the world just made.
    """

    _chosen_limit: int | None = None

    @property
    def max_episode_steps(self) -> int | None:
        return self._chosen_limit or getattr(_latest, "max_steps", None)

    @max_episode_steps.setter
    def max_episode_steps(self, limit: int | None) -> None:
        self._chosen_limit = limit


gymnasium.registry["GridworldLab-v0"] = _WorldSpec("GridworldLab-v0", f"{__name__}:GridWorldEnv")
