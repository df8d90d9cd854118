"""The functions of `gridworld_lab.model` that only put others together for a notebook."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from io import TextIOBase
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np

from .analysis.cell_only import check_something_is_hidden
from .analysis.changing_world import changing_task, check_ends
from .analysis.comparison import Comparison, compare_studies
from .analysis.distribution import Flow, by_place, checked_time
from .analysis.learning_tasks import checked_preferences
from .analysis.study import Study, study, study_of
from .analysis.written.estimates import Estimating, estimates_from
from .analysis.written.text import read_episodes
from .basics.arrays import Floats
from .basics.disk import read_bytes, write_atomically
from .basics.errors import InputError, located
from .basics.numbers import quoted
from .basics.progress import Progress, part, unwatched
from .files.json_in import world_from_dict
from .files.json_out import world_to_dict
from .files.schema import VERSION
from .files.trajectories import trajectories_csv
from .learning import Settings, Training, When, algorithm_named, train
from .learning.setting import ALPHA
from .learning.tuning import Trial, Tuning, Varied, run_trial
from .learning.updates import Entry
from .mdp import Problem, build
from .policies.given import given_table, refuse_ambiguous_numbers
from .policies.solution import PolicyLike, Solution, policy_table, solve_problem
from .sampling import Batch, Episode, Episodes, sample_batch, sample_episode
from .world import AnyWorld, Kind, PolicyChoice, Position, World, edits
from .world.cells import ITEMS, Item
from .world.geometry import Box
from .world.item_edits import put_item

if TYPE_CHECKING:  # marking is slow to load, and so waits until it is needed
    from .marking import Mark
    from .notebook.picture import Picture

# Also what `check` takes: dictionaries, pandas tables, and a file's `Path`.
AnyPolicy = PolicyLike | Mapping[Any, Any] | PathLike[str]


def make(map: Sequence[str] | None = None, **keys: Any) -> AnyWorld:
    """A world from the keys of a world file, such as `make(["S.G"], slip={"forward": 0.8, "back": 0.2})`."""
    return world_from_dict({"version": VERSION, **({} if map is None else {"map": map}), **keys})


def change(world: AnyWorld, **keys: Any) -> AnyWorld:
    """A world with other values for some keys of its file. Rewards that are not named stay as they are."""
    content = world_to_dict(world)
    if isinstance(keys.get("rewards"), dict) and "rewards" in content:
        keys["rewards"] = content["rewards"] | keys["rewards"]
    return world_from_dict(content | keys)


def paint(world: World, cells: Iterable[Position], kind: Kind | str | None = None, **item: Any) -> World:
    """A world with these cells made a `Kind`, such as "wall"; or given one of `coin=5`, `key="red"` and `door="red"`.

    It warns of anything that had to be removed or left out.
    """
    if len(item) + (kind is not None) != 1 or item.keys() - set(ITEMS):
        raise InputError('paint one thing: a kind such as "wall", or coin=5, key="red" or door="red"')
    name = kind.name if isinstance(kind, Kind) else str(kind).upper()
    if name.lower() in ITEMS:
        raise InputError(f'a {kind} is no kind of cell; paint it with coin=5, key="red" or door="red"')
    if not item and name not in Kind.__members__:
        raise InputError(f"there is no kind {quoted(kind)}; choose from {', '.join(known.noun for known in Kind)}")
    if not isinstance(world, World):
        raise InputError(f"only a grid can be painted, and {quoted(world)} is none")
    listed: Any = cells if isinstance(cells, np.ndarray | Box) else list(cells)
    if not isinstance(listed, Box) and len(listed) and isinstance(listed[0], Integral):
        raise InputError(f"cells must be a list of positions, such as [{tuple(listed[:2])}]")
    edited = put_item(world, listed, Item.of(*item.popitem())) if item else edits.paint(world, listed, Kind[name])
    if edited.notice:
        warnings.warn(edited.notice, stacklevel=2)
    return edited.world


def solve(
    world: AnyWorld,
    policy: AnyPolicy = "optimal",
    *,
    sweeps: int | None = None,
    actions: Sequence[str] | None = None,
    progress: Progress = unwatched,
) -> Solution:
    """The optimal values, or those of `policy`; with `sweeps`, after so many synchronous sweeps from zero."""
    problem = build(world, part(progress, 0, 0.1))
    return solve_problem(problem, _policy_on(problem, policy, actions), sweeps, part(progress, 0.1, 1))


def evaluate(
    world: AnyWorld, policy: AnyPolicy, *, actions: Sequence[str] | None = None, progress: Progress = unwatched
) -> Solution:
    """The exact values of a policy. `actions` is the order that its numbers go by, if that is not ours."""
    return solve(world, policy, actions=actions, progress=progress)


def sample(
    world: AnyWorld,
    policy: AnyPolicy = "optimal",
    *,
    actions: Sequence[str] | None = None,
    episodes: int = 1000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Batch:
    """Many episodes, with the return, length and ending of each."""
    from .notebook.results import BatchInWorld

    problem = build(world)
    table = policy_table(problem, _policy_on(problem, policy, actions))
    return BatchInWorld(**vars(sample_batch(problem.mdp, table, episodes, seed, progress)), problem=problem)


def rollout(
    world: AnyWorld,
    policy: AnyPolicy = "optimal",
    *,
    actions: Sequence[str] | None = None,
    seed: int = 0,
    number: int = 0,
) -> Episode:
    """One episode step by step: that of this number in `sample` with the same seed."""
    from .notebook.results import EpisodeInWorld

    problem = build(world)
    table = policy_table(problem, _policy_on(problem, policy, actions))
    return EpisodeInWorld(**vars(sample_episode(problem.mdp, table, seed, number)), problem=problem)


def save_trajectories(
    world: AnyWorld,
    file: str | PathLike[str] | BinaryIO,
    policy: AnyPolicy = "optimal",
    *,
    actions: Sequence[str] | None = None,
    episodes: int = 1,
    seed: int = 0,
    progress: Progress = unwatched,
) -> None:
    """Write the episodes of `sample` as CSV, a row for each step, to a path or to a binary file such as a pipe."""
    if isinstance(file, TextIOBase):
        raise InputError('the file is open for text; open it with "wb", or give its path or its `buffer`')
    problem = build(world)
    table = policy_table(problem, _policy_on(problem, policy, actions))
    parts = trajectories_csv(problem, Episodes(problem.mdp, table, episodes, seed), progress)
    if isinstance(file, str | PathLike):
        write_atomically(file, parts)
    else:
        file.writelines(parts)


def state_distribution(
    world: AnyWorld,
    t: int,
    policy: AnyPolicy = "optimal",
    *,
    actions: Sequence[str] | None = None,
    progress: Progress = unwatched,
) -> Floats:
    """The exact chance of each cell after t steps, laid out like `values`. An ended episode stays in its last cell."""
    from .notebook.results import Chances

    steps, problem = checked_time(t), build(world)
    table = policy_table(problem, _policy_on(problem, policy, actions), part(progress, 0, 0.3))
    distribution = Flow(problem.mdp, table).after(steps, part(progress, 0.3, 1))
    return Chances.of(problem, steps, by_place(problem, distribution.sum(axis=0)))


def learn(
    world: AnyWorld,
    algorithm: str = "q-learning",
    *,
    policy: AnyPolicy = "optimal",
    actions: Sequence[str] | None = None,
    preferences: Mapping[tuple[Position | str, str], float] | None = None,
    changes: Mapping[int, AnyWorld] | None = None,
    cell_only: bool = False,
    checkpoints: int = 0,
    progress: Progress = unwatched,
    **settings: Any,
) -> Training:
    """Train a learner, with any of `Settings`. `policy` is the one that a learner such as "td0" predicts.

    `preferences` are the θ that a policy gradient starts from, such as `{((0, 0), "right"): 2}`.
    `changes` has the worlds to go on in, by the episodes before each, or with `timesteps` by the time steps.
    With `cell_only` it sees nothing of what the world remembers, such as a key or the steps left.
    """
    from .notebook.results import TrainingInWorld

    chosen = Settings(algorithm_named(algorithm), **settings).seeing_only_its_cell(cell_only)
    studies, ends = _worlds_of_run(world, changes or {}, chosen, lambda problem: _policy_on(problem, policy, actions))
    chosen = chosen.preferring(checked_preferences(studies[0].problem, preferences or {}))
    training = train(changing_task(studies, ends, chosen), chosen, progress, checkpoints)
    return TrainingInWorld(**vars(training), study=studies[-1])


def tune(
    world: AnyWorld,
    algorithm: str = "q-learning",
    *,
    measure: str | None = None,
    last: int | None = None,
    policy: AnyPolicy = "optimal",
    actions: Sequence[str] | None = None,
    changes: Mapping[int, AnyWorld] | None = None,
    cell_only: bool = False,
    progress: Progress = unwatched,
    **settings: Any,
) -> Tuning:
    """How well a learner does at each value of a setting that is given as a list; with two lists, at each pair."""
    from .notebook.results import TuningInNotebook

    lists = {name: list(given) for name, given in settings.items() if isinstance(given, Iterable)}
    if len(lists) not in (1, 2):
        raise InputError("give one or two settings as lists of values, such as alpha=[0.1, 0.5]")
    along, *family = (Varied(*given) for given in lists.items())
    chosen = Settings(algorithm_named(algorithm), **{name: settings[name] for name in settings.keys() - lists})
    chosen = chosen.seeing_only_its_cell(cell_only)
    studies, ends = _worlds_of_run(world, changes or {}, chosen, lambda problem: _policy_on(problem, policy, actions))
    trial = Trial(along, family[0] if family else None, measure, last)
    return TuningInNotebook(**vars(run_trial(changing_task(studies, ends, chosen), chosen, trial, progress)))


def _worlds_of_run(
    world: AnyWorld, changes: Mapping[int, AnyWorld], settings: Settings, policy_on: Callable[[Problem], PolicyLike]
) -> tuple[list[Study], list[When]]:
    """Each of them solved, and when each but the last ends."""
    if not isinstance(changes, Mapping) or not all(isinstance(after, Integral) for after in changes):
        raise InputError("changes must give each new world by when it comes, such as {100: other_world}")
    ends = [When(after, settings.duration.in_steps) for after in sorted(changes)]
    check_ends(ends, settings)
    problems = [build(world), *(build(changes[end.after]) for end in ends)]
    check_something_is_hidden(settings, [problem.world for problem in problems])
    return [study_of(problem, policy_on(problem), unwatched) for problem in problems], ends


def estimate(
    world: AnyWorld, episodes: str | Sequence[str], *, alpha: float | None = None, q: bool = False
) -> dict[str, dict[Any, float]]:
    """What each method makes of episodes such as "A, 0, B, 0": V by state, or with `q` Q by state and action."""
    problem = build(world)
    written = read_episodes(problem, episodes.splitlines() if isinstance(episodes, str) else episodes)
    for line, error in written.errors.items():
        raise InputError(f"line {line}: {error}")
    for line, remark in written.remarks.items():
        warnings.warn(f"line {line}: {remark}", stacklevel=2)
    if alpha is not None:
        ALPHA.check(alpha)

    def named(entry: Entry) -> Any:
        name = problem.states.name
        return (name(entry[0]), problem.mdp.actions[entry[1]]) if isinstance(entry, tuple) else name(entry)

    by_method = estimates_from(problem.mdp, written, Estimating(alpha, of_q=q))
    return {method: {named(entry): value for entry, value in each.items()} for method, each in by_method.items()}


def compare(a: AnyWorld, b: AnyWorld, *, progress: Progress = unwatched) -> Comparison:
    """Two worlds, each under the policy that it has chosen."""
    return compare_studies(study(a, unwatched), study(b, unwatched), progress)


def check(
    world: AnyWorld,
    answer: Any,
    *,
    policy: AnyPolicy = "optimal",
    sweeps: int | None = None,
    actions: Sequence[str] | None = None,
    tolerance: float | None = None,
    kind: str | None = None,
    earns: float | None = None,
    layer: Mapping[str, Any] | None = None,
    progress: Progress = unwatched,
) -> "Mark":
    """Mark values, a Q table or a policy: an array, a dictionary or a file's path. Of several, the first not right.

    `layer` says what a grid is for, if not the beginning, by the arguments of `Solution.on_layer`.
    """
    from .marking import Marker, Rules, hand_ins
    from .notebook.own import MarkInWorld

    solution = solve(world, policy, sweeps=sweeps, actions=actions, progress=part(progress, 0, 0.2))
    if layer is not None:
        if not isinstance(layer, Mapping) or layer.keys() - {"keys", "coins", "steps_left"}:
            raise InputError('layer is like {"keys": ["red"], "coins": [(0, 3)], "steps_left": 4}')
        solution = replace(solution, problem=solution.problem.seen_from(solution.on_layer(**layer).layer))
    marker = Marker(solution, Rules(actions, tolerance, kind, earns), part(progress, 0.2, 1))
    marks = marker.mark_all(hand_ins([answer])) if isinstance(answer, str | PathLike) else marker.mark("answer", answer)
    return MarkInWorld(**vars(min(marks, key=lambda mark: mark.passed)), problem=solution.problem)


def show(
    world: AnyWorld, values: Any = None, q: Any = None, policy: Any = None, actions: Sequence[str] | None = None
) -> "Picture":
    """A picture of your own values, Q table or policy on the world, each in any form that `check` reads.

    `actions` is the order that your action numbers or columns go by. Without it, the picture says what was assumed.
    """
    from .notebook.own import picture_of_given

    sources = {"values": values, "q": q, "policy": policy}
    given = {kind: source for kind, source in sources.items() if source is not None}
    return picture_of_given(build(world), given, actions)


def _policy_on(problem: Problem, policy: AnyPolicy, actions: Sequence[str] | None) -> PolicyLike:
    """A policy's name, or its table in the MDP's order of actions."""
    if isinstance(policy, str | PolicyChoice) and actions is None:
        return policy
    from .marking import action_order, policy_from

    order = action_order(problem, actions)
    if isinstance(policy, str | PolicyChoice):
        return policy
    if isinstance(policy, PathLike):
        with located(str(policy)):
            return policy_from(problem, read_bytes(policy), actions)
    if isinstance(policy, Mapping):
        refuse_ambiguous_numbers(problem, policy, actions is not None)
    if isinstance(policy, Mapping) or hasattr(policy, "to_dict"):
        return policy_from(problem, policy, actions)
    return given_table(problem, policy, order)
