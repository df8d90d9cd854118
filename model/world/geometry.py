"""Positions and directions on a grid."""

Position = tuple[int, int]  # (row, column) from 0 at the top left

# In the order that arrays use. Each group of four turns clockwise.
DIRECTIONS: dict[str, Position] = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
}
EXIT = "exit"
GLYPHS = dict(zip([*DIRECTIONS, EXIT], "↑→↓←↗↘↙↖x", strict=True))


def veered(direction: Position, slip: str) -> Position:
    """The way that a move in `direction` really goes under the named slip."""
    rows, columns = direction
    return {
        "forward": (rows, columns),
        "left": (-columns, rows),
        "right": (columns, -rows),
        "back": (-rows, -columns),
        "stay": (0, 0),
    }[slip]


def line(begin: Position, end: Position) -> list[Position]:
    """The cells of a straight line, both ends included."""
    rows, columns = end[0] - begin[0], end[1] - begin[1]
    steps = max(abs(rows), abs(columns), 1)
    cells = (
        (begin[0] + round(rows * step / steps), begin[1] + round(columns * step / steps))
        for step in range(steps + 1)
    )
    return list(dict.fromkeys(cells))
