"""Design A beside design B, in words and as a table."""

import numpy as np

from ..analysis.comparison import Comparison, Design
from ..basics.notation import Notation
from ..basics.numbers import counted, percent, short
from ..world.layer import has_layers


def headers_of(comparison: Comparison) -> tuple[str, ...]:
    return ("", "start value", *_endings(comparison), "never ends", "water", "steps")


def _endings(comparison: Comparison) -> list[str]:
    """The horizon is among them if either design has one."""
    return list(comparison.a.fates.endings | comparison.b.fates.endings)


def verdict_on(comparison: Comparison) -> str:
    if comparison.differing is None:
        verdict = "A and B have different states, so their policies cannot be laid over each other."
    elif count := int(np.count_nonzero(comparison.differing)):
        verdict = f"The policies differ in {counted(count, 'lit state')}{_on_which_layers(comparison)}."
    elif np.any(comparison.differing_in_a):
        verdict = "The policies differ only on layers that B does not have."
    else:
        verdict = "The policies are the same."
    for name, design in (("A", comparison.a), ("B", comparison.b)):
        if design.study.reach.farms:
            verdict += f" {name} farms a reward on the loop that is drawn, and never finishes."
    return verdict


def _on_which_layers(comparison: Comparison) -> str:
    """The picture has only one of them, so it may have fewer cells lit."""
    problem = comparison.b.study.problem
    if comparison.differing is None or not has_layers(problem.world):
        return ""
    at_first = np.count_nonzero(comparison.differing & problem.states.in_layout())
    return f" over all the layers, of which {at_first:,} with {problem.layer_in_words}"


def comparison_rows(comparison: Comparison, notation: Notation) -> list[list[str]]:
    a, b = comparison.a, comparison.b
    notation = notation.telling_apart(a.study.solution.start_value or 0.0, b.study.solution.start_value or 0.0)
    return [_figures(name, design, _endings(comparison), notation) for name, design in (("A", a), ("B", b))]


def _figures(name: str, design: Design, endings: list[str], notation: Notation) -> list[str]:
    fates, value = design.fates, design.study.solution.start_value
    chances = (*(fates.endings.get(ending, 0.0) for ending in endings), fates.unfinished, fates.water)
    return [
        name,
        "" if value is None else notation.value(value),
        *(percent(chance) for chance in chances),
        short(fates.steps),
    ]
