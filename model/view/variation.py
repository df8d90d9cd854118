"""How the optimum depends on one parameter: as charts, as a table and on the world."""

import numpy as np

from ..analysis.comparison import differing
from ..analysis.figures import Figures
from ..analysis.study import Study
from ..analysis.sweep import Sweep, changes_text, point_text, sweep, title_of, varied
from ..basics.notation import Notation
from ..basics.numbers import counted, short
from ..basics.progress import Progress
from ..mdp import build
from ..picture.scene import Marks
from ..solvers import solve_mdp
from .listing import Listing
from .plot import Guide, Plot, Series
from .settings import Swept
from .showing import Preview

_ENDING_COLOURS = {"goal": 2, "hole": 3, "exit": 0, "horizon": 4, "never ends": 5}  # of the theme's series


def sweep_of(study: Study, swept: Swept, progress: Progress) -> Sweep:
    return sweep(study.world, swept.parameter, swept.begin, swept.end, progress=progress)


def sweep_in_words(found: Sweep, goes_on: bool = False) -> str:
    changes = f"{counted(len(found.breakpoints), 'change')} of policy"
    if found.searched_to is None:
        return f"{changes}."
    if _is_coarse(found):
        return "Working out the curves, and then the changes of policy…" if goes_on else "Stopped before the search."
    reached = f"about {short(found.searched_to, 4)}"
    return f"Searching… {changes} so far, up to {reached}." if goes_on else f"Stopped at {reached}, after {changes}."


def _is_coarse(found: Sweep) -> bool:
    return not found.is_finished and found.searched_to == found.points[0].x


def changes_listing(found: Sweep | None, notation: Notation) -> Listing:
    changes = found.breakpoints if found else []
    return Listing(
        ("at", "change"),
        len(changes),
        lambda index: (point_text(changes[index]), changes_text(changes[index], notation)),
    )


def preview_at(present: Study, parameter: str, at: float, notation: Notation, progress: Progress) -> Preview:
    problem = build(varied(present.world, parameter, at), progress)
    optimum = solve_mdp(problem.mdp, progress=progress)
    figures = Figures.exact(problem, optimum)
    lit = differing(Figures.exact(present.problem, present.optimum), figures)
    caption = (
        f"At {title_of(parameter)} = {short(at, 6)} the start is worth {notation.value(optimum.start_value or 0.0)}. "
        "Lit states act otherwise than in your world, which is unchanged."
    )
    return Preview(figures, caption, Marks(lit=lit))


def _guides(found: Sweep) -> list[Guide]:
    guides = [Guide("the policy changes", change.at, vertical=True, faint=True) for change in found.breakpoints]
    if found.searched_to is not None and not _is_coarse(found):
        guides.append(Guide("searched to here", found.searched_to, vertical=True))
    return guides


def values_plot(found: Sweep) -> Plot:
    x = np.array([point.x for point in found.points])
    values = np.array([point.start_value for point in found.points], np.float64)
    curve = Series("value of the start", x, values, dots=_is_coarse(found))
    return Plot(title_of(found.parameter), "value of the start", [curve], _guides(found))


def endings_plot(found: Sweep) -> Plot:
    x = np.array([point.x for point in found.points])
    chances = [point.fates.endings | {"never ends": point.fates.unfinished} for point in found.points]
    curves = [
        Series(ending, x, np.array([point.get(ending, 0.0) for point in chances]), colour, dots=_is_coarse(found))
        for ending, colour in _ENDING_COLOURS.items()
    ]
    curves = [curve for curve in curves if curve.y.any()]
    return Plot(title_of(found.parameter), "chance of ending", curves, _guides(found), y_range=(0, 1))
