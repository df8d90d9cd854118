"""The rules of a move on a grid, compiled. docs/meaning.md states them in words."""

from typing import NamedTuple

import numpy as np

from ..basics.arrays import Floats, Ints, Letters
from ..basics.jit import borrowing_helper, kernel
from ..world.kinds import Effect
from .finite import OutcomeArrays, Tag

# Numba takes plain integers as constants.
WETS, WINS, LOSES = Effect.WETS.value, Effect.WINS.value, Effect.LOSES.value
BLOCKS, SENDS_BACK = Effect.BLOCKS.value, Effect.SENDS_BACK.value
BUMPED, WET, FELL = Tag.BUMP.value, Tag.WATER.value, Tag.CLIFF.value
TELEPORTED, BLOWN = Tag.TELEPORT.value, Tag.WIND.value
WON, LOST, EXITED = Tag.GOAL.value, Tag.HOLE.value, Tag.EXIT.value
SLIP_COUNT, STAY = 5, 4  # of `SLIPS`


class Ground(NamedTuple):
    effects: Letters  # rows × columns of `Effect`
    cell_reward: Floats  # by state
    bump_reward: float
    pay_on_leaving: bool


class Actions(NamedTuple):
    steps: Ints  # each direction as (down, across), and standing still last
    slipped: Ints  # moves × slips: which of `steps` is really taken
    slip_tags: Ints
    has_exit: bool


class CellSettings(NamedTuple):
    entry_of: Ints  # by state: its row in the other tables
    slips: Floats
    winds: Ints
    teleports: Ints  # the target, or −1 for none
    teleport_rewards: Floats
    exits: Floats  # the reward, or NaN for none


@kernel
def walk(effects: Letters, row: int, column: int, down: int, across: int) -> tuple[int, int, bool]:
    """Where a move by (down, across) stops, and whether the edge or a wall cut it short."""
    aim_row, aim_column = row + down, column + across
    # Most moves go to a neighbour, and need no loop.
    if abs(down) <= 1 and abs(across) <= 1 and 0 <= aim_row < effects.shape[0] and 0 <= aim_column < effects.shape[1]:
        blocked = effects[np.uint32(aim_row), np.uint32(aim_column)] == BLOCKS and (down != 0 or across != 0)
        return (row, column, True) if blocked else (aim_row, aim_column, False)
    last_row = min(max(aim_row, 0), effects.shape[0] - 1)
    last_column = min(max(aim_column, 0), effects.shape[1] - 1)
    while row != last_row or column != last_column:
        next_row, next_column = row + np.sign(last_row - row), column + np.sign(last_column - column)
        if effects[next_row, next_column] == BLOCKS:
            break
        row, column = next_row, next_column
    return row, column, row != aim_row or column != aim_column


@kernel
def ending_tag(effect: int) -> int:
    if effect == WINS:
        return WON
    return LOST if effect == LOSES else 0


@kernel
def arrival_tags(effect: int, pay_on_leaving: bool) -> int:
    if effect == WETS:
        return WET
    if pay_on_leaving:  # a goal or hole then ends the episode by its exit
        return 0
    return ending_tag(effect)


@borrowing_helper
def land(ground: Ground, row: int, column: int, down: int, across: int) -> tuple[int, float, int]:
    """The target, the reward and the tags of a move from a cell by (down, across), after slip and wind."""
    rows, columns = ground.effects.shape
    stop_row, stop_column, bumped = walk(ground.effects, row, column, down, across)
    stop, effect = stop_row * columns + stop_column, ground.effects[stop_row, stop_column]
    if effect == SENDS_BACK:
        restart = rows * columns + 1
        return restart, ground.cell_reward[stop], FELL
    paying_cell = row * columns + column if ground.pay_on_leaving else stop
    reward = ground.cell_reward[paying_cell] + (ground.bump_reward if bumped else 0.0)
    return stop, reward, (BUMPED if bumped else 0) | arrival_tags(effect, ground.pay_on_leaving)


@kernel
def write_outcomes(ground: Ground, actions: Actions, settings: CellSettings, out: OutcomeArrays) -> None:
    # Unpacked once: reading an array from a tuple inside the loop would count a reference to it each time.
    effects, cell_reward, _, pay_on_leaving = ground
    steps, slipped, slip_tags, has_exit = actions
    entry_of, slips, winds, teleports, teleport_rewards, exits = settings
    first, target, chance, reward, tags = out

    rows, columns = effects.shape
    moves, standing_still = len(slipped), len(steps) - 1
    end, ways_to_go = rows * columns, max(moves, 4)  # with two moves, the agent can still veer up or down
    # Several moves can slip into the same step, so where each step lands is worked out once for a cell.
    step_target, step_tags = np.empty(len(steps), np.int64), np.empty(len(steps), np.int64)
    step_reward = np.empty(len(steps), np.float64)
    # And most cells slip alike, so the slips that can happen are listed only when the entry changes.
    possible_slips, slip_count, listed_for = np.empty(SLIP_COUNT, np.uint32), 0, -1
    pair = count = 0  # the state-action pairs and the outcomes written so far
    for row in range(rows):
        for column in range(columns):
            state, effect = row * columns + column, effects[row, column]
            entry = entry_of[state]
            terminal = effect in (WINS, LOSES)
            if terminal or effect in (BLOCKS, SENDS_BACK):  # no move is offered
                for _ in range(moves):
                    first[pair] = count
                    pair += 1
            elif teleports[entry] >= 0:
                to = teleports[entry]
                for _ in range(moves):
                    first[pair], target[count], chance[count] = count, to, 1.0
                    reward[count] = teleport_rewards[entry]
                    tags[count] = TELEPORTED | arrival_tags(effects[to // columns, to % columns], pay_on_leaving)
                    pair, count = pair + 1, count + 1
            else:
                wind_down, wind_across = winds[entry, 0], winds[entry, 1]
                blown = BLOWN if wind_down != 0 or wind_across != 0 else 0
                possible_steps = ways_to_go + 1 if slips[entry, STAY] > 0 else ways_to_go
                for index in range(possible_steps):
                    step = index if index < ways_to_go else standing_still
                    down, across = steps[step, 0] + wind_down, steps[step, 1] + wind_across
                    step_target[step], step_reward[step], landing_tags = land(ground, row, column, down, across)
                    step_tags[step] = blown | landing_tags
                if entry != listed_for:
                    slip_count, listed_for = 0, entry
                    for slip in range(SLIP_COUNT):
                        possible_slips[slip_count] = slip
                        slip_count += slips[entry, slip] > 0
                for move in range(moves):
                    first[pair] = count
                    pair += 1
                    for index in range(slip_count):
                        slip = possible_slips[index]
                        taken, outcome = np.uint32(slipped[move, slip]), np.uint64(count + index)
                        target[outcome], chance[outcome] = step_target[taken], slips[np.uint32(entry), slip]
                        reward[outcome], tags[outcome] = step_reward[taken], step_tags[taken] | slip_tags[slip]
                    count += slip_count
            if has_exit:
                first[pair] = count
                pair += 1
                if (terminal and pay_on_leaving) or not np.isnan(exits[entry]):
                    target[count], chance[count] = end, 1.0
                    reward[count] = cell_reward[state] if terminal else exits[entry]
                    tags[count] = ending_tag(effect) if terminal else EXITED
                    count += 1
    first[pair] = count
