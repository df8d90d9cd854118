"""Seeded random worlds with items and horizons against an exact method, in every state."""

import random
from fractions import Fraction

import numpy as np
import pytest
from gridworld_lab.model import load, save, solve, state_distribution
from gridworld_lab.model.analysis.fates import fates
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.json_in import world_from_dict

from ..support import oracle, remembering
from ..support.remembering import State
from ..support.worlds import remembering_file
from .test_properties import assert_ties, transformed

SEEDS = range(100)


class Case:
    """A world solved by the product, and each of its states as the oracle knows it."""

    def __init__(self, file):
        self.file, self.rules, self.gamma = file, remembering.rules_of(file), oracle.discount(file)
        self.world = world_from_dict(file)
        self.solution = solve(self.world)
        self.mdp, self.states = self.solution.problem.mdp, self.solution.problem.states
        self.numbers = {self.meaning(number): number for number in np.flatnonzero(self.mdp.exists).tolist()}
        assert len(self.numbers) == self.mdp.exists.sum()
        self.starts = self.rules.starts()
        self.found = remembering.explored(self.rules, [*self.starts, *self.numbers])
        assert self.found.keys() == self.numbers.keys()
        self.table = remembering.as_table(self.found)

    def meaning(self, number):
        states, held = self.states, self.states.held(number)
        parts = map(frozenset, (held.keys, held.coins, states.boxes(number)))
        return State(states.key(number), *parts, states.steps_left(number))

    def policy_of(self, result):
        return {state: {self.mdp.actions[result.action[number]]: 1} for state, number in self.numbers.items()}

    def assert_matches(self, solution, exact):
        result, values = solution.result, {state: oracle.limit(value) for state, value in exact.items()}
        rewards = [abs(step.reward) for choices in self.found.values() for steps in choices.values() for step in steps]
        tolerance = 1e-8 * max([1, *rewards, *(abs(v) for v in values.values() if np.isfinite(v))])
        for state, qs in oracle.q_values(self.table, self.gamma, exact).items():
            number = self.numbers[state]
            assert result.values[number] == pytest.approx(values[state], abs=tolerance), state
            q = {a: x for a, x in zip(self.mdp.actions, result.q[number], strict=True) if not np.isnan(x)}
            assert q == pytest.approx({action: oracle.limit(x) for action, x in qs.items()}, abs=tolerance), state
            if qs:
                assert_ties(np.array(self.mdp.actions)[result.best[number]], qs, tolerance)
        start = oracle.limit(sum(p * exact[state] for state, p in self.starts.items())) if self.starts else None
        assert solution.start_value == pytest.approx(start, abs=tolerance)
        at_first = {self.states.place(s.at): value for s, value in values.items() if s == self.rules.first(s.at)}
        shown = {place: value for place, value in enumerate(solution.values.ravel()) if not np.isnan(value)}
        assert shown == pytest.approx(at_first, abs=tolerance)
        return values, tolerance

    def assert_goes_as(self, policy, given, result, t):
        """The chances of the endings, and of each place after t steps."""
        if not self.starts:
            return
        endings = fates(self.mdp, result.table, unwatched).endings
        assert ("horizon" in endings) == ("horizon" in self.file)
        for name, chance in endings.items():
            counting = remembering.as_table(self.found, lambda step, name=name: int(step.ending == name))
            counts = oracle.evaluate(counting, 1 if "horizon" in self.file else oracle.NEARLY_ONE, policy)
            exact = sum(p * (counts[s] if self.found[s] else name == "exit") for s, p in self.starts.items())
            assert chance == pytest.approx(float(exact), abs=1e-7), name
        acting = {state: chances if self.found[state] else {} for state, chances in policy.items()}
        expected = np.zeros(self.solution.values.shape)
        for at, chance in remembering.chances_after(self.found, self.starts, acting, t).items():
            expected.flat[self.states.place(at)] = chance
        assert np.asarray(state_distribution(self.world, t, given)) == pytest.approx(expected, abs=1e-12)


def check_optimum(seed):
    case = Case(remembering_file(seed))
    result = case.solution.result
    values, tolerance = case.assert_matches(case.solution, oracle.optimal(case.table, case.gamma))
    policy = case.policy_of(result)
    earned = oracle.evaluate(case.table, case.gamma, policy)
    assert {state: oracle.limit(value) for state, value in earned.items()} == pytest.approx(values, abs=tolerance)
    assert result.best[case.mdp.acting, result.action[case.mdp.acting]].all()
    case.assert_goes_as(policy, "optimal", result, t=seed % 7)


def check_given_policy(seed):
    """Even seeds choose by state, and odd ones by place."""
    case, rng = Case(remembering_file(seed)), random.Random(seed)
    actions, by_place = case.mdp.actions, seed // 10 % 2
    given = np.zeros((*(case.solution.values.shape if by_place else [case.mdp.size]), len(actions)))
    policy, chosen = {}, {}
    for state, number in case.numbers.items():
        policy[state] = {}
        if offered := list(case.found[state]):
            row = case.states.place(state.at) if by_place else number
            picks = chosen.setdefault(row, rng.choices(offered, k=rng.choice([1, 1, 4])))
            policy[state] = {action: Fraction(picks.count(action), len(picks)) for action in picks}
            given.reshape(-1, len(actions))[row] = [policy[state].get(action, 0) for action in actions]
    solution = solve(case.world, given)
    case.assert_matches(solution, oracle.evaluate(case.table, case.gamma, policy))
    case.assert_goes_as(policy, given, solution.result, t=seed % 7)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_optimum_is_exact_in_every_state_and_its_policy_earns_it(seed):
    check_optimum(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_policy_is_evaluated_exactly_in_every_state(seed):
    check_given_policy(seed)


def check_first_grid(seed):
    """It has every cell that can be reached, given time, with nothing taken; and no cell that holds something."""
    file = remembering_file(seed, 5)
    if "map" in file:
        rules = remembering.rules_of({key: value for key, value in file.items() if key != "horizon"})
        values = solve(world_from_dict(file)).values
        for state in remembering.explored(rules, rules.starts()):
            assert state != rules.first(state.at) or not np.isnan(values[state.at])
        assert all(np.isnan(values[at]) for at, entry in rules.entries.items() if remembering.ITEMS & entry.keys())


def test_the_grid_of_results_is_for_nothing_taken():
    for seed in range(40):
        check_first_grid(seed)


def test_a_horizon_gives_the_values_of_so_many_sweeps():
    for seed in SEEDS:
        file, horizon = remembering_file(seed, 5) | {"shaping": {"kind": "none"}}, 1 + seed % 6
        world = world_from_dict({key: value for key, value in file.items() if "map" in file or key != "shaping"})
        swept, timed = solve(world.replace(horizon=None), sweeps=horizon), solve(world.replace(horizon=horizon))
        assert timed.values == pytest.approx(swept.values, abs=1e-10, nan_ok=True), seed
        assert timed.q == pytest.approx(swept.q, abs=1e-10, nan_ok=True), seed


def check_turning(seed, mirror):
    file = remembering_file(seed, 6)
    if "map" not in file or "boxes" in file or (file["moves"] == 2 and not mirror):
        return
    other, arrange, renamed = transformed(file, mirror)
    before, after = solve(world_from_dict(file)), solve(world_from_dict(other))
    assert after.values == pytest.approx(arrange(before.values), rel=1e-8, abs=1e-7, nan_ok=True), seed
    every_value = [np.sort(solution.result.values) for solution in (before, after)]
    assert every_value[1] == pytest.approx(every_value[0], rel=1e-8, abs=1e-7, nan_ok=True), seed
    for old, new in zip(arrange(before.best_actions).flat, after.best_actions.flat, strict=True):
        assert {renamed[action] for action in old or ()} == set(new or ()), seed


@pytest.mark.parametrize("mirror", [False, True])
def test_turning_or_mirroring_a_world_does_the_same_to_its_answer(mirror):
    for seed in range(60):
        check_turning(seed, mirror)


def test_load_after_save_is_the_same_world(tmp_path):
    for seed in SEEDS:
        world = world_from_dict(remembering_file(seed, 6))
        save(world, tmp_path / "world.json")
        assert load(tmp_path / "world.json") == world
