"""What a notebook shows. Here, for a world or a solution: a picture of a grid, or the rows of a table.

`own` is for a student's numbers, and `results` for episodes and trainings. `drawing` says what goes into their
pictures, and `page` lays it out.

The drawing code is imported only when something is shown, because it is slow to load.
"""

from dataclasses import astuple

from ..basics.numbers import short
from ..policies.solution import Solution
from ..world import TableWorld, World
from ..world.display import MimeBundle, notebook_form


def show_in_notebooks() -> None:
    notebook_form.register(World, _picture)
    notebook_form.register(TableWorld, _rows)
    notebook_form.register(Solution, _solved_world)


def _solved_world(solution: Solution) -> MimeBundle:
    return notebook_form(solution.world, solution)


def _picture(world: World, solution: Solution | None = None) -> MimeBundle:
    from ..picture.notebook import png_of

    if solution is None:
        return {"image/png": png_of(world)}
    policy = solution.laid_out(solution.result.table, 0.0)
    return {"image/png": png_of(world, solution.values, policy, solution.actions, solution.layer)}


def _rows(world: TableWorld, solution: Solution | None = None) -> MimeBundle:
    from ..picture.notebook import table_html

    if solution is None:
        return {"text/html": table_html(("from", "action", "to", "p", "reward"), map(astuple, world.transitions))}
    rows = zip(world.states, map(short, solution.values), solution.policy, strict=True)
    return {"text/html": table_html(("state", "value", "action"), rows)}
