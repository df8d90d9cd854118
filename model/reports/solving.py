"""The reports of `list`, `solve` and `rollout`."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..analysis.endings import Endings, ending_tags
from ..analysis.fates import LimitedFates
from ..basics.disk import read_bytes
from ..basics.notation import PLAIN, Book, Notation
from ..basics.numbers import DECIMALS, counted, exact_text, fixed, percent, shared_decimals, short, strict
from ..files.gallery import gallery, lessons, topic
from ..files.json_in import parse_json
from ..files.opening import built_in
from ..mdp import Problem
from ..policies.solution import Solution, policy_phrase
from ..sampling import TRUNCATED, Batch
from ..world import GLYPHS, AnyWorld, Position, TableWorld, World
from ..world.layer import has_layers
from . import Report, aligned, printable

_MOST_LISTED_ENDINGS = 10  # of each kind, in the text


def gallery_report() -> Report:
    worlds = [{"name": name, "title": built_in(name).name, "topic": topic(name)} for name in gallery()]
    course = list(map(_lesson_entry, lessons()))
    rows = [[world["name"], world["title"]] for world in worlds]
    rows += [[lesson["name"], f"{lesson['title']} ({counted(lesson['slides'], 'slide')})"] for lesson in course]
    return Report(lambda: aligned(rows, left=2), lambda: {"worlds": worlds, "lessons": course})


def _lesson_entry(name: str) -> dict[str, Any]:
    content = parse_json(read_bytes(lessons()[name]))  # its worlds and views are not needed
    return {"name": name, "title": content["name"], "slides": len(content["slides"])}


def heading(world: AnyWorld, *details: str) -> str:
    name = printable(world.name)
    return (f"{name}: " if name else "") + ", ".join([world.size_text, f"γ = {exact_text(world.gamma)}", *details])


def solution_report(solution: Solution, notation: Notation = PLAIN) -> Report:
    return Report(lambda: solution_text(solution, notation), lambda: _solution_data(solution))


def solution_text(solution: Solution, notation: Notation = PLAIN) -> str:
    world, sweeps = solution.world, solution.sweeps
    details = [policy_phrase(solution.policy_name)]
    if sweeps is not None:
        details.append(f"after {counted(sweeps, 'sweep')}")
    if world.remembers:
        counting = " with the steps left" if isinstance(world, TableWorld) else ""
        details.append(f"{solution.problem.mdp.size:,} states{counting}")
    layer = f", with {printable(words)}" if (words := solution.layer.in_words(world)) else ""
    # One large value must not cost the others the decimals that marking asks for.
    decimals = notation.decimals_or(max(shared_decimals(solution.values, 5), DECIMALS))
    value, title = ("utility", "Utilities") if notation.book is Book.RUSSELL_NORVIG else ("value", "Values")
    values = np.array([_value_text(number, decimals) for number in solution.values.ravel().tolist()], object)
    chosen = solution.laid_out(solution.result.table, 0.0).reshape(len(values), -1) > 0
    if isinstance(world, TableWorld):
        taken = (" or ".join(np.array(solution.actions)[row]) for row in chosen)
        body = [aligned([("state", "action", value), *zip(world.states, taken, values, strict=True)], 2)]
        body[0] = f"{title}{layer}\n{body[0]}" if layer else body[0]
    else:
        body = [
            f"{title}{layer}\n" + _grid(world, values),
            "Policy\n" + _grid(world, _policy_texts(solution, chosen, notation)),
        ]
    start = solution.start_value
    closing = "There is nowhere to start." if start is None else f"Value of the start: {notation.value(start, 8)}"
    return "\n\n".join([heading(world, *details), *body, "\n".join([closing, *solution.remarks])])


def _policy_texts(solution: Solution, chosen: NDArray[Any], notation: Notation) -> NDArray[Any]:
    """For each cell its actions, as arrows or by their compass names."""
    if notation.compass:
        names = np.array(solution.problem.action_names(notation))
        return np.array(["/".join(names[row]) for row in chosen], object)
    glyphs = np.where(chosen, [GLYPHS[action] for action in solution.actions], "").astype(object)
    return np.asarray(glyphs.sum(axis=1))  # adding texts joins them


def _value_text(value: float, decimals: int) -> str:
    return short(value, 7) if abs(value) >= 1e7 else fixed(value, decimals)


def _grid(world: World, texts: NDArray[Any]) -> str:
    """Texts by cell, with the cell's letter where there is none, or what stands on it."""
    rows = [["", *(str(world.labels.column(column)) for column in range(world.shape[1]))]]
    for index, (letters, row) in enumerate(zip(world.map, texts.reshape(world.shape).tolist(), strict=True)):
        cells = (text or _piece_at(world, (index, c)) or letters[c] for c, text in enumerate(row))
        rows.append([str(world.labels.row(index, world.shape)), *cells])
    return aligned(rows)


def _piece_at(world: World, at: Position) -> str:
    """$ for a box, and such as "coin+5" or "red-key" for an item. No space, so that a cell stays one word."""
    if item := world.cells.at(at).holds:
        return f"{item.colour}-{item.kind}" if item.colour else f"coin{short(item.amount, signed=True)}"
    return "$" if at in world.boxes else ""


def _solution_data(solution: Solution) -> dict[str, Any]:
    world = solution.world

    def by_action(figures: NDArray[Any]) -> dict[str, Any]:
        return {name: world.by_place(strict(figures[..., index])) for index, name in enumerate(solution.actions)}

    data = {
        "gamma": world.gamma,
        "states": int(solution.problem.mdp.exists.sum()),
        "values": world.by_place(strict(solution.values)),
        "q": by_action(solution.q),
        "best_actions": world.by_place(solution.best_actions.tolist()),
        "policy": world.by_place(solution.policy.tolist()),
        "start_value": strict(solution.start_value),
        "error_bound": solution.result.error_bound,
        "remarks": solution.remarks,
    }
    if has_layers(world):
        data["layer"] = asdict(solution.layer) | {"steps_left": solution.layer.steps_in(world)}
    if (given := solution.result.given) is not None:
        data["chances"] = by_action(solution.laid_out(np.where(solution.problem.mdp.offered, given, np.nan), np.nan))
    return data


def forecast_text(problem: Problem, exact: LimitedFates) -> str:
    """What the figures of `rollout` come to, with ever more episodes."""
    rows = [
        ["Expected discounted return", short(exact.discounted, 6)],
        ["Expected total reward", short(exact.total, 6)],
        ["Expected steps", short(exact.steps, 6)],
    ]
    chances = {**exact.endings, TRUNCATED: exact.unfinished}
    rows += [[_ended_by(name, problem.world), percent(chance)] for name, chance in chances.items()]
    return f"{heading(problem.world, 'exact figures')}\n\n{aligned(rows, left=2)}"


def _ended_by(ending: str, world: AnyWorld) -> str:
    return f"Cut off at {world.max_steps:,} steps" if ending == TRUNCATED else f"Ended by {ending}"


def rollout_report(problem: Problem, policy_name: str, batch: Batch, seed: int) -> Report:
    world, count, error = problem.world, len(batch.returns), batch.standard_error
    endings = list(Endings.of(problem, ending_tags(problem.mdp), batch.last_states[batch.ended]))
    data = {
        "episodes": count,
        "seed": seed,
        "mean_return": batch.mean_return,
        "standard_error": error,
        "mean_total": float(batch.totals.mean()),
        "mean_steps": batch.mean_steps,
        "outcomes": batch.outcomes,
        "endings": [{"at": ending.at, "outcome": ending.how, "episodes": ending.episodes} for ending in endings],
    }
    spread = "" if error is None else f"± {short(error, 2)} (standard error)"
    rows = [
        ["Mean discounted return", short(batch.mean_return, 6), spread],
        ["Mean total reward", short(float(batch.totals.mean()), 6), ""],
        ["Mean steps", short(batch.mean_steps, 6), ""],
    ]
    for name, ended in batch.outcomes.items():
        rows.append([_ended_by(name, world), f"{ended:,}", f"{ended / count:.1%}"])
        commonest = sorted((ending for ending in endings if ending.how == name), key=lambda ending: -ending.episodes)
        for ending in commonest[:_MOST_LISTED_ENDINGS]:
            rows.append([f"  at {printable(ending.name)}", f"{ending.episodes:,}", f"{ending.episodes / count:.1%}"])
        if elsewhere := sum(ending.episodes for ending in commonest[_MOST_LISTED_ENDINGS:]):
            rows.append(["  elsewhere", f"{elsewhere:,}", f"{elsewhere / count:.1%}"])
    title = heading(world, policy_phrase(policy_name), counted(count, "episode"), f"seed {seed}")
    return Report(lambda: f"{title}\n\n{aligned(rows, left=3)}", lambda: data)
