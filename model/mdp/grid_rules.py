"""The rules of a move on a grid, compiled. docs/meaning.md states them in words."""

import numpy as np

from ..basics.arrays import Floats, Ints, Letters
from ..basics.jit import kernel
from ..world import Kind
from .finite import Tag

# Numba takes plain integers as constants.
WALL, WATER, CLIFF = Kind.WALL.value, Kind.WATER.value, Kind.CLIFF.value
GOAL, HOLE = Kind.GOAL.value, Kind.HOLE.value
BUMPED, WET, FELL = Tag.BUMP.value, Tag.WATER.value, Tag.CLIFF.value
TELEPORTED, BLOWN = Tag.TELEPORT.value, Tag.WIND.value
WON, LOST, EXITED = Tag.GOAL.value, Tag.HOLE.value, Tag.EXIT.value


@kernel
def walk(grid: Letters, row: int, column: int, down: int, across: int) -> tuple[int, int, bool]:
    """Where a move by (down, across) stops, and whether the edge or a wall cut it short."""
    aim_row, aim_column = row + down, column + across
    last_row = min(max(aim_row, 0), grid.shape[0] - 1)
    last_column = min(max(aim_column, 0), grid.shape[1] - 1)
    while row != last_row or column != last_column:
        next_row = row + (last_row > row) - (last_row < row)
        next_column = column + (last_column > column) - (last_column < column)
        if grid[next_row, next_column] == WALL:
            break
        row, column = next_row, next_column
    return row, column, row != aim_row or column != aim_column


@kernel
def arrival_tags(kind: int, pay_on_leaving: bool) -> int:
    if kind == WATER:
        return WET
    if pay_on_leaving:  # a goal or hole then ends the episode by its exit
        return 0
    return WON if kind == GOAL else LOST if kind == HOLE else 0


@kernel
def write_outcomes(
    grid: Letters,
    cell_reward: Floats,
    bump_reward: float,
    pay_on_leaving: bool,
    steps: Ints,
    slipped: Ints,  # moves × slips: which of `steps` is really taken
    slip_tags: Ints,
    has_exit_action: bool,
    entry_of: Ints,  # each cell's row in the five tables that follow
    slips: Floats,
    winds: Ints,
    teleports: Ints,  # −1 for none
    teleport_rewards: Floats,
    exits: Floats,  # NaN for none
    first: Ints,
    target: Ints,
    chance: Floats,
    reward: Floats,
    tags: Ints,
) -> int:
    """Fill the last five arrays as `MDP` describes them, and return the number of outcomes."""
    rows, columns = grid.shape
    moves = len(slipped)
    end, restart = rows * columns, rows * columns + 1
    # Moves share their landings, so each is worked out once for a cell.
    step_target, step_tags = np.empty(len(steps), np.int64), np.empty(len(steps), np.int64)
    step_reward = np.empty(len(steps), np.float64)
    pair = count = 0
    for row in range(rows):
        for column in range(columns):
            state, kind = row * columns + column, grid[row, column]
            entry = entry_of[state]
            terminal = kind in (GOAL, HOLE)
            if terminal or kind in (WALL, CLIFF):
                for _ in range(moves):
                    first[pair] = count
                    pair += 1
            elif teleports[entry] >= 0:
                to = teleports[entry]
                for _ in range(moves):
                    first[pair], target[count], chance[count] = count, to, 1.0
                    reward[count] = teleport_rewards[entry]
                    tags[count] = TELEPORTED | arrival_tags(grid[to // columns, to % columns], pay_on_leaving)
                    pair, count = pair + 1, count + 1
            else:
                wind_down, wind_across = winds[entry, 0], winds[entry, 1]
                blown = BLOWN if wind_down != 0 or wind_across != 0 else 0
                for index in range(moves + (slips[entry, 4] > 0)):
                    step = index if index < moves else len(steps) - 1
                    down, across = steps[step, 0] + wind_down, steps[step, 1] + wind_across
                    stop_row, stop_column, bumped = walk(grid, row, column, down, across)
                    stop, stop_kind = stop_row * columns + stop_column, grid[stop_row, stop_column]
                    if stop_kind == CLIFF:
                        step_target[step], step_reward[step] = restart, cell_reward[stop]
                        step_tags[step] = blown | FELL
                    else:
                        step_target[step] = stop
                        step_reward[step] = cell_reward[state if pay_on_leaving else stop] + bumped * bump_reward
                        step_tags[step] = blown | bumped * BUMPED | arrival_tags(stop_kind, pay_on_leaving)
                for move in range(moves):
                    first[pair] = count
                    pair += 1
                    for slip in range(5):
                        if slips[entry, slip] > 0:
                            step = slipped[move, slip]
                            target[count], chance[count] = step_target[step], slips[entry, slip]
                            reward[count], tags[count] = step_reward[step], step_tags[step] | slip_tags[slip]
                            count += 1
            if has_exit_action:
                first[pair] = count
                pair += 1
                if (terminal and pay_on_leaving) or exits[entry] == exits[entry]:
                    target[count], chance[count] = end, 1.0
                    reward[count] = cell_reward[state] if terminal else exits[entry]
                    tags[count] = WON if kind == GOAL else LOST if kind == HOLE else EXITED
                    count += 1
    first[pair] = count
    return count
