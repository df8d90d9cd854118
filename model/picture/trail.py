"""What an episode leaves behind it: the way that the agent has come, and the returns as they are worked out."""

from collections.abc import Iterator

from ..basics.numbers import subscript
from ..mdp import Tag
from ..mdp.finite import SLIPPED
from .medium import Font
from .plane import Point
from .scene import Playhead, Scene
from .shapes import Line, Pen, Shape, Text
from .sheet import Sheet
from .tile import border

LONGEST_TRAIL = 60  # steps
_JUMPS = (Tag.CLIFF | Tag.TELEPORT).value


def trail(sheet: Sheet, head: Playhead, tip: Point | None) -> Iterator[Shape]:
    """A ribbon, pale enough to read numbers through, with each slip marked. `tip` is the end of the step under way."""
    episode, states, theme = head.episode, head.problem.states, sheet.theme
    first = max(head.step - LONGEST_TRAIL, 0)
    if (t := head.working_on) is not None:
        first = min(first, t)
    steps = range(first, min(first + LONGEST_TRAIL, head.step))
    spots = [sheet.placement.point(states.cell(head.state_after(t))) for t in range(first, steps.stop + 1)]
    tags = episode.mdp.tags[episode.outcomes[steps.start : steps.stop]].tolist()
    if tip is not None and steps.stop == head.step:
        spots[-1], tags[-1] = tip, 0
    runs, slips = [[spots[0]]], []
    for begin, end, tag in zip(spots, spots[1:], tags, strict=False):
        if tag & _JUMPS:
            runs.append([end])
        elif begin != end:
            runs[-1].append(end)
            if tag & SLIPPED.value:
                slips.append(tuple(sorted((begin, end))))  # there and back are one mark
    width, opacity = (sheet.cell * 0.2, 0.2) if sheet.text_size else (max(sheet.cell * 0.16, 2), 0.4)
    # One line, however often it crosses itself, is never darker than its own colour.
    for run in dict.fromkeys(tuple(run) for run in runs if len(run) > 1):
        yield Line(run, Pen(theme.accent, width, opacity))
    for begin, end in dict.fromkeys(slips):
        yield Line((begin.towards(end, 0.44), begin.towards(end, 0.56)), Pen(theme.slip, width, 0.45))


def returns_on_the_grid(sheet: Sheet, head: Playhead) -> Iterator[Shape]:
    """G_t on the cell of time t, beside the G_{t+1} that it comes from."""
    t, states = head.working_on, head.problem.states
    if t is None:
        return
    here, later = (states.cell(head.state_after(time)) for time in (t, t + 1))
    size = max(sheet.cell * 0.17, sheet.medium.type_size)
    yield sheet.stamps([here], border(sheet.theme.lit, 5))
    if later != here and t + 1 < len(head.episode):
        level = later[0] == here[0]  # then the two might overlap, so one goes below its number
        at = sheet.placement.point(later, 0.5, 0.84 if level else 0.16)
        yield from return_label(sheet.scene, sheet.font, head, t + 1, at, size * 0.9)
    yield from return_label(sheet.scene, sheet.font, head, t, sheet.placement.point(here, 0.5, 0.16), size)


def return_text(scene: Scene, head: Playhead, t: int) -> str:
    return f"G{subscript(t)} = {scene.notation.value(head.episode.returns_to_go[t])}"


def return_label(scene: Scene, font: Font, head: Playhead, t: int, at: Point, size: float) -> tuple[Shape, ...]:
    theme, text = scene.theme, return_text(scene, head, t)
    return font.pill(Text(at, text, size, theme.window), theme.lit if t == head.working_on else theme.muted)
