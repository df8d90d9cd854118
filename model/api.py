"""The functions of `gridworld_lab.model` that only put others together for a notebook."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any

from .analysis.comparison import Comparison, compare_studies
from .analysis.learning_tasks import task_for
from .analysis.study import study, study_of
from .errors import InputError
from .files.json_in import world_from_dict
from .files.json_out import world_to_dict
from .files.schema import VERSION
from .learning import Algorithm, Settings, Training, train
from .marking import Mark, Marker, Rules, action_order, hand_ins
from .mdp import build
from .numbers import quoted
from .progress import Progress, part, unwatched
from .sampling import Batch, Episode, sample_batch, sample_episode
from .solution import PolicyLike, Solution, given_table, policy_table, solve, solve_problem
from .world import AnyWorld, Kind, PolicyChoice, Position, World, edits


def make(map: Sequence[str] | None = None, **keys: Any) -> AnyWorld:
    """A world from the keys of a world file, such as `make(["S.G"], slip={"forward": 0.8, "back": 0.2})`."""
    return world_from_dict({"version": VERSION, **({} if map is None else {"map": map}), **keys})


def change(world: AnyWorld, **keys: Any) -> AnyWorld:
    """A world with other values for some keys of its file. Rewards that are not named stay as they are."""
    content = world_to_dict(world)
    if isinstance(keys.get("rewards"), dict) and "rewards" in content:
        keys["rewards"] = content["rewards"] | keys["rewards"]
    return world_from_dict(content | keys)


def paint(world: World, cells: Iterable[Position], kind: str) -> World:
    """A world with these cells made "floor", "start", "goal", "hole", "wall", "water" or "cliff"."""
    if str(kind).upper() not in Kind.__members__:
        raise InputError(f"there is no kind {quoted(kind)}; choose from {', '.join(known.noun for known in Kind)}")
    return edits.paint(world, cells, Kind[kind.upper()]).world


def evaluate(
    world: AnyWorld, policy: PolicyLike, *, actions: Sequence[str] | None = None, progress: Progress = unwatched
) -> Solution:
    """The exact values of a policy: a name, a table, or a function from a state's number to action chances.

    `actions` is the order that its numbers go by, if that is not up, right, down, left.
    """
    problem = build(world)
    if not isinstance(policy, str | PolicyChoice):
        policy = given_table(problem, policy, action_order(problem, actions))
    return solve_problem(problem, policy, progress=progress)


def sample(
    world: AnyWorld,
    policy: PolicyLike = "optimal",
    *,
    episodes: int = 1000,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Batch:
    """Many episodes, with the return, length and ending of each."""
    problem = build(world)
    return sample_batch(problem.mdp, policy_table(problem, policy), episodes, seed, progress)


def rollout(world: AnyWorld, policy: PolicyLike = "optimal", *, seed: int = 0, number: int = 0) -> Episode:
    """One episode step by step: that of this number in `sample` with the same seed."""
    problem = build(world)
    return sample_episode(problem.mdp, policy_table(problem, policy), seed, number)


def learn(
    world: AnyWorld,
    algorithm: str = "q-learning",
    *,
    policy: PolicyLike = "optimal",
    progress: Progress = unwatched,
    **settings: Any,
) -> Training:
    """Train a learner, with any of `Settings`. `policy` is the one that "td0" and "monte-carlo" predict."""
    if algorithm not in tuple(Algorithm):
        raise InputError(f"there is no algorithm {quoted(algorithm)}; choose from {', '.join(Algorithm)}")
    if unknown := settings.keys() - (known := vars(Settings()).keys()):
        raise InputError(f"there is no setting {quoted(min(unknown))}; choose from {', '.join(list(known)[1:])}")
    chosen = Settings(Algorithm(algorithm), **settings)
    return train(task_for(study_of(build(world), policy, unwatched), chosen.algorithm), chosen, progress)


def compare(a: AnyWorld, b: AnyWorld, *, progress: Progress = unwatched) -> Comparison:
    """Two worlds, each under the policy that it has chosen."""
    return compare_studies(study(a, unwatched), study(b, unwatched), progress)


def check(
    world: AnyWorld,
    answer: Any,
    *,
    policy: PolicyLike = "optimal",
    sweeps: int | None = None,
    actions: Sequence[str] | None = None,
    tolerance: float | None = None,
    kind: str | None = None,
    earns: float | None = None,
    progress: Progress = unwatched,
) -> Mark:
    """Mark values, a Q table or a policy: an array, a dictionary or a file's path. Of several, the first not right."""
    solution = solve(world, policy, sweeps=sweeps, progress=part(progress, 0, 0.2))
    marker = Marker(solution, Rules(actions, tolerance, kind, earns), part(progress, 0.2, 1))
    marks = marker.mark_all(hand_ins([answer])) if isinstance(answer, str | PathLike) else marker.mark("answer", answer)
    return min(marks, key=lambda mark: mark.passed)
