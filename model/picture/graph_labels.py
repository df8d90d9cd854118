"""What a graph's labels say, and which of them are shown when there is no room for all."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..basics.numbers import fixed, short
from ..world import TableWorld
from ..world.chances import exact
from ..world.table_terms import term_in
from .colours import WHITE, Theme
from .graph_figures import GraphFigures
from .graph_layout import GraphLayout
from .graph_parts import Dot, Part
from .graph_search import Search, Spot, Wanted
from .medium import Font, Medium
from .plane import Point, Rect
from .scene import Overlay
from .shapes import LEFT, Line, Pen, Shape, Text

_LONGEST_LINE, _LONGEST_NAME = 9, 12  # before a name is broken, and before it is cut; in units of the type size
_LONGEST_FRACTION = 7  # letters
_SMALLER, _LEAST_SIZE = 0.85, 9
_FULLEST = 0.16  # the share of a picture that labels can cover and still be told apart
_MOST_LABELS = 70


class Chip(NamedTuple):
    """A few words on a ground of their own."""

    text: str
    size: float
    ink: str
    ground: str

    def pill(self, font: Font, left: Point, scale: float) -> tuple[Shape, ...]:
        return font.pill(Text(left, self.text, self.size_at(scale), self.ink, align=LEFT), self.ground)

    def size_at(self, scale: float) -> float:
        return max(self.size * scale, min(self.size, _LEAST_SIZE))


Label = Sequence[Sequence[Chip]]  # its lines


class Attention(NamedTuple):
    """Whose labels come first."""

    focus: str | None
    chosen: frozenset[Part]  # the actions of the policy on show


class Placed(NamedTuple):
    spots: Mapping[Part, Spot]
    scale: float  # of the type
    bare: frozenset[Part]  # the actions that lack some of their labels


def outcome_label(table: TableWorld, row: int, theme: Theme, medium: Medium) -> Label:
    """A chance of 1 and a reward of 0 go without saying."""
    entry, reward, size, chips = table.transitions[row], float(table.numbers.reward[row]), medium.type_size, []
    if (chance := _chance_text(entry.p)) != "1":
        chips.append(Chip(_cut(chance, medium), 0.92 * size, theme.text, theme.canvas))
    if (term := term_in(entry.reward)) or reward:
        paid = _cut(term.typeset, medium) if term else short(reward, 3, signed=True)
        chips.append(Chip(paid, 0.88 * size, WHITE, theme.reward_colour(reward)))
    return [chips] if chips else []


def _chance_text(chance: float | str) -> str:
    """Never 1 unless it is so."""
    if term := term_in(chance):
        return term.typeset
    if isinstance(chance, str) and "/" in chance and len(chance) <= _LONGEST_FRACTION and exact(chance) != 1:
        return chance
    number = float(exact(chance))
    return ">0.999" if 0.999 < number < 1 else short(number, 3)


def action_label(dot: Dot, figures: GraphFigures, medium: Medium) -> Label:
    """Its name, and below that its figures."""
    scene, action, size = figures.scene, figures.speaker(dot), medium.type_size
    names, taken = name_lines(action, medium) or ["?"], figures.chance(dot.state, action)
    if len(dot.actions) > 1:
        names[-1] += f" (and {len(dot.actions) - 1} like it)"
    numbers = [f"π {short(taken, 2)}"] if 0 < taken < 1 else []
    pair = figures.pair(dot.state, action) if figures.shown(dot.state) is not None else None
    if pair and scene.figures and scene.shading and Overlay.Q in scene.overlays:
        qs = scene.figures.q[pair[0]].tolist()
        decimals = scene.q_decimals(qs, scene.figures.best[pair[0]].tolist())[pair[1]]
        if number := fixed(qs[pair[1]], decimals):  # there may be no estimate
            numbers.append(f"{scene.notation.q()} {number}")
    ink, ground = scene.theme.accent if taken else scene.theme.muted, scene.theme.canvas
    label = [[Chip(line, size, ink, ground)] for line in names]
    return [*label, [Chip("  ".join(numbers), 0.92 * size, ink, ground)]] if numbers else label


def name_lines(name: str, medium: Medium) -> list[str]:
    """A long name takes two lines, as nearly alike in length as its words allow."""
    words = name[:200].split()
    if len(words) > 1 and medium.font.width(" ".join(words), True) > _LONGEST_LINE:
        halves = ([" ".join(words[:cut]), " ".join(words[cut:])] for cut in range(1, len(words)))
        fitting = [lines for lines in halves if medium.font.width(lines[0], True) <= _LONGEST_NAME]
        if fitting:
            return [_cut(line, medium) for line in min(fitting, key=lambda lines: max(map(len, lines)))]
    return [_cut(name, medium)] if words else []


def _cut(name: str, medium: Medium) -> str:
    return medium.font.shortened(name, 1, _LONGEST_NAME, bold=True)


def label_shapes(label: Label, spot: Spot, font: Font, scale: float) -> Iterator[Shape]:
    y = spot.rect.top
    for line in label:
        sizes = [_measured(chip.text, chip.size_at(scale), font) for chip in line]
        x, height = spot.rect.centre.x - sum(width for width, _ in sizes) / 2, max(height for _, height in sizes)
        for chip, (width, _) in zip(line, sizes, strict=True):
            yield from chip.pill(font, Point(x, y + height / 2), scale)
            x += width
        y += height


def leader(spot: Spot, theme: Theme) -> Iterator[Shape]:
    if spot.anchor:
        yield Line((spot.anchor, spot.rect.nearest(spot.anchor)), Pen(theme.text, 1, 0.7, dashes=(1, 2.5)))


def placed(
    layout: GraphLayout, labels: Mapping[Part, Label], reserved: tuple[Rect, ...], attention: Attention, font: Font
) -> Placed:
    """All of them, in smaller type if need be. Failing that, fewer."""
    for scale in (1.0, _SMALLER):
        wanted = tuple(Wanted(part, *_size_of(label, font, scale)) for part, label in labels.items())
        if (spots := _all_placed(layout, wanted, reserved)) is not None:
            return Placed(spots, scale, frozenset())
    spots = _some_placed(layout, wanted, reserved, attention)
    bare = frozenset(part.whole_action for part in labels if part not in spots and part.action is not None)
    return Placed(spots, _SMALLER, bare)


def _size_of(label: Label, font: Font, scale: float) -> tuple[float, float]:
    lines = [[_measured(chip.text, chip.size_at(scale), font) for chip in line] for line in label]
    return max(sum(width for width, _ in line) for line in lines), sum(max(tall for _, tall in line) for line in lines)


@lru_cache(maxsize=2048)
def _measured(text: str, size: float, font: Font) -> tuple[float, float]:
    rect = font.pill(Text(Point(), text, size, ""), "")[0].rect
    return rect.width, rect.height


@lru_cache(maxsize=8)
def _all_placed(layout: GraphLayout, wanted: tuple[Wanted, ...], reserved: tuple[Rect, ...]) -> dict[Part, Spot] | None:
    """It pays no heed to the pointer or the policy, so that labels stay put while those change."""
    covered = sum(label.width * label.height for label in wanted)
    if len(wanted) > _MOST_LABELS or covered > _FULLEST * layout.area.width * layout.area.height:
        return None
    if not wanted:
        return {}
    search, strays = Search(layout, wanted, reserved), []
    for index in range(len(wanted)):
        if not search.place(index):
            strays.append(index)
            if len(strays) > 1 + len(wanted) // 16:
                return None
    if not all(search.place(index, may_stray=True) for index in strays):
        return None
    return {wanted[index].part: spot for index, spot in search.spots.items()}


@lru_cache(maxsize=8)
def _some_placed(
    layout: GraphLayout, wanted: tuple[Wanted, ...], reserved: tuple[Rect, ...], attention: Attention
) -> dict[Part, Spot]:
    """Those of states, those of the state in focus, those of the chosen actions, and then the other actions' names."""
    urgent, chosen, names = list[Wanted](), dict[Part, list[Wanted]](), list[Wanted]()
    for label in wanted:
        if label.part.action is None or label.part.state == attention.focus:
            urgent.append(label)
        elif label.part.whole_action in attention.chosen:
            chosen.setdefault(label.part.whole_action, []).append(label)
        elif label.part.row is None and len(layout.dots) <= _MOST_LABELS // 2:
            names.append(label)
    tried = [*urgent, *(label for own in chosen.values() for label in own), *names]
    if not tried:
        return {}
    search, index = Search(layout, tried, reserved), {label: number for number, label in enumerate(tried)}
    for stray in [label for label in urgent if not search.place(index[label])]:
        search.place(index[stray], may_stray=True)
    for name, *outcomes in chosen.values():
        if search.place(index[name]):
            search.place_all(index[label] for label in outcomes)
    for label in names:
        search.place_all([index[label]])
    return {tried[number].part: spot for number, spot in search.spots.items()}
