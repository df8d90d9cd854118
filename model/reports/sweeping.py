"""The report of `sweep`."""

from typing import Any

from ..analysis.sweep import Sweep, changes_text, point_text
from ..basics.numbers import short, strict
from ..world import AnyWorld
from . import Report, aligned
from .solving import heading


def sweep_report(world: AnyWorld, result: Sweep) -> Report:
    def text() -> str:
        span = f"{result.parameter} from {short(result.points[0].x, 8)} to {short(result.points[-1].x, 8)}"
        rows = [(point_text(found), changes_text(found)) for found in result.breakpoints]
        table = aligned([(result.parameter, "the optimal policy changes"), *rows], left=2)
        if result.searched_to is not None:
            stopped = f"Stopped at about {short(result.searched_to, 4)}. No change beyond that has been looked for."
            return "\n\n".join([heading(world, span), *([table] if rows else []), stopped])
        return f"{heading(world, span)}\n\n{table if rows else 'The optimal policy is the same throughout.'}"

    def data() -> dict[str, Any]:
        return {
            "parameter": result.parameter,
            **({} if result.is_finished else {"searched_to": result.searched_to}),
            "breakpoints": [
                {"at": at, "changes": [c._asdict() for c in changes]} for at, changes in result.breakpoints
            ],
            "points": [
                {"at": x, "start_value": strict(value), **fates.endings, "unfinished": fates.unfinished}
                for x, value, fates in result.points
            ],
        }

    return Report(text, data, interrupted=not result.is_finished)
