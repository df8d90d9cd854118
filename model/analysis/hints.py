"""Sentences that explain an odd result where it shows."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Ints
from ..basics.notation import Notation
from ..basics.numbers import counted
from ..world import Kind, World, as_grid
from ..world.geometry import positions
from ..world.kinds import GOALS, GROUND, TERMINAL, WALKABLE, among, nouns
from .obstacles import door_hints, goal_out_of_reach
from .study import Study


class LossHint(NamedTuple):
    """It holds a value, so it is put into words only once the notation is known."""

    at_start: float
    erring_states: int

    def in_words(self, notation: Notation) -> str:
        if not self.erring_states:
            return "This policy is optimal: it loses nothing anywhere."
        lost = notation.telling_apart(self.at_start, 0.0).value(self.at_start, 3)
        states = counted(self.erring_states, "state")
        return f"This policy loses {lost} from the start. It errs in {states}, which Loss marks in red."


Hint = str | LossHint


def world_hints(study: Study) -> list[Hint]:
    """The most pressing first."""
    world, hints = study.world, _policy_hints(study)
    can_start = len(study.problem.mdp.starts) > 0
    if not can_start:
        hints.append("There is nowhere to start: paint a start, or some floor.")
    if world.horizon and world.horizon > world.max_steps:
        hints.insert(
            0,
            f"The step limit cuts episodes off at {world.max_steps:,}, but values count on the horizon's "
            f"{world.horizon:,} steps. Raise the limit under More settings.",
        )
    if grid := as_grid(world):
        if can_start and grid.has_items:
            hints += door_hints(study.problem, grid)
        if grid.boxes or grid.targets:
            hints.insert(0, _puzzle_hint(study, grid))
        if can_start and not grid.boxes:
            hints += _map_hints(study, grid)
    return hints


def _policy_hints(study: Study) -> list[Hint]:
    reach, hints = study.reach, list[Hint](study.solution.remarks)
    if study.loss:
        hints.append(LossHint(study.loss.at_start or 0.0, int(study.loss.mistakes.any(axis=1).sum())))
    if len(study.problem.mdp.starts) and len(reach.loop) and reach.hopeful[reach.loop[0]]:
        through = study.problem.mention(int(reach.loop[0]))
        deed = "farms a reward on" if reach.loop_pays else "can get stuck on"
        policy = "This policy" if study.loss else "The optimal policy"
        remedy = " A coin would pay only once." if reach.loop_pays and _loop_has_a_painted_reward(study) else ""
        hints.append(f"{policy} {deed} a loop through {through}, and then never finishes.{remedy}")
    return hints


def _loop_has_a_painted_reward(study: Study) -> bool:
    if (world := as_grid(study.world)) is None:
        return False
    entries = world.cells.columns
    painted = entries.at[entries.reward > 0] @ (world.shape[1], 1)
    return bool(np.isin(study.problem.states.places()[study.reach.loop], painted).any())


def _puzzle_hint(study: Study, world: World) -> str:
    mdp = study.problem.mdp
    if not world.targets:
        return "Paint a target for the box to go to."
    if len(world.boxes) < len(world.targets):
        return "Paint another box: each target needs one."
    if not study.reach.hopeful[mdp.starts].any() and mdp.acting[mdp.starts].any():
        if world.horizon:
            return f"This puzzle cannot be solved within the horizon of {counted(world.horizon, 'step')}."
        return f"This puzzle cannot be solved: all its {mdp.size:,} states are dead ends."
    dead = np.count_nonzero(mdp.acting & ~study.reach.hopeful)
    return f"The agent and the boxes make {mdp.size:,} states, of which {dead:,} are dead ends, marked with a cross."


def _map_hints(study: Study, world: World) -> list[str]:
    mdp, reach, hints = study.problem.mdp, study.reach, []
    if not reach.hopeful[mdp.starts].all() and (reach.hopeful.any() or world.has(*GOALS)):
        start = int(mdp.starts[reach.hopeful[mdp.starts].argmin()])
        lost = ("the start at " if world.has(Kind.START) else "") + study.problem.states.place_name(start)
        hints.append(f"No goal can be reached from {lost}{goal_out_of_reach(study.problem, start)}.")
    if world.shaping.kind != "none":
        hints.append("Rewards and values include shaping, which the badges leave out.")
    entries = world.cells.columns
    ending = entries.has["teleport"] & np.isin(world.grid[tuple(entries.teleport_to.T)], TERMINAL)
    if ending.any() and world.reward_on == "enter":
        source = world.label(tuple(entries.at[ending.argmax()].tolist()))
        hints.append(f"The teleport from {source} ends the episode, and pays only its own reward, not its target's.")
    if len(cut_off := _cut_off_cells(study, world)):
        some = ", ".join(map(world.label, positions(cut_off[:4]))) + (", …" if len(cut_off) > 4 else "")
        hints.append(f"{counted(len(cut_off), 'cell')} cannot be reached from a start: {some}")
    if not reach.hopeful.any() and not world.has(*GOALS):
        hints.append("There is no goal here: the agent earns what it can along the way.")
    if not world.has(Kind.START):
        bare = " that holds nothing" if world.has_items else ""
        hints.append(f"There is no start, so an episode begins on any {nouns(GROUND, 'or')} cell{bare}.")
    return hints


def _cut_off_cells(study: Study, world: World) -> Ints:
    """Rows and columns. A horizon is meant to put cells out of reach, so then none is worth a word."""
    if world.horizon:
        return np.zeros((0, 2), np.int64)
    cut_off = among(world.grid, WALKABLE + TERMINAL if world.reward_on == "leave" else WALKABLE)
    cut_off.reshape(-1)[study.problem.states.places()[study.reach.reachable]] = False
    return np.column_stack(np.divmod(np.flatnonzero(cut_off), world.shape[1]))  # `argwhere` is slow


def state_hint(study: Study, state: int, notation: Notation) -> str:
    mdp, reach, result = study.problem.mdp, study.reach, study.solution.result
    steps_left = study.problem.states.steps_left(state)
    if not mdp.acting[state]:
        ended = "No steps are left" if steps_left == 0 else "The episode has ended here"
        return f"{ended}, so nothing more is earned: the value is 0."
    if np.isinf(value := result.values[state]):
        return f"From here the agent meets a loop that {'pays' if value > 0 else 'costs'} for ever at γ = 1."
    if not reach.hopeful[state] and reach.hopeful.any() and mdp.offered[state].sum() > 1:
        in_time = f" with {counted(steps_left, 'step')} left" if steps_left else ""
        return f"No goal can be reached from here{in_time}."
    if not reach.finishing[state] and reach.hopeful[state]:
        return "From here this policy never finishes."
    if mdp.gamma == 1 and result.given is None:
        idle = [
            study.problem.action_names(notation)[action]
            for action in np.flatnonzero(result.best[state] & (result.table[state] == 0)).tolist()
            if all(outcome.target == state for outcome in mdp.outcomes(state, action))
        ]
        if idle:
            return f"At γ = 1 these moves tie with the best, but never finish: {', '.join(idle)}."
    # Under a horizon, only a start is ever occupied with all the steps left.
    return "" if reach.reachable[state] or steps_left else "This cannot be reached from a start."
