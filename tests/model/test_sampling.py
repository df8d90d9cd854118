"""Sampled episodes and exact chances, each against the other and against fractions."""

from dataclasses import replace

import numpy as np
import pytest
from gridworld_lab.model import load, solve
from gridworld_lab.model.analysis.fates import fates, fates_within_limit
from gridworld_lab.model.analysis.statistics import histogram, running_mean
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.mdp import Tag, build
from gridworld_lab.model.policies.tables import uniform
from gridworld_lab.model.sampling import episodes, sample_batch, sample_episode

from ..support.worlds import random_file, world


def test_samples_agree_with_the_exact_figures():
    for seed in range(60):
        case = world_from_dict(random_file(seed) | {"max_steps": 20})
        mdp = build(case).mdp
        if len(mdp.starts):
            batch, exact = sample_batch(mdp, uniform(mdp), 4000, seed), fates_within_limit(mdp, uniform(mdp), unwatched)
            assert exact.discounted == pytest.approx(solve(case, "uniform", sweeps=20).start_value, abs=1e-9)
            assert batch.mean_return == pytest.approx(exact.discounted, abs=5 * batch.standard_error + 1e-3)
            assert batch.mean_steps == pytest.approx(exact.steps, abs=0.6)
            counts = [*batch.outcomes.values(), batch.count(Tag.WATER)]
            assert np.array(counts) / 4000 == pytest.approx(
                [*exact.endings.values(), exact.unfinished, exact.water], abs=0.04
            )


def test_chances_with_no_limit():
    solution = solve(load("frozen-lake-4x4").replace(gamma=1))
    found = fates(solution.problem.mdp, solution.result.table, unwatched)
    assert found.endings == pytest.approx({"goal": 14 / 17, "hole": 3 / 17, "exit": 0})
    # A fair walk from the middle of five cells: it lasts 2 · 2 moves, and half of all steps are moves.
    mdp = build(world(["GWS.H"])).mdp
    found = fates(mdp, uniform(mdp), unwatched)
    assert (found.steps, found.water, found.unfinished) == pytest.approx((8, 2 / 3, 0))


def test_any_episode_of_a_batch_replays_alone_however_the_work_is_chunked(monkeypatch):
    mdp = replace(build(load("cliff-walking")).mdp, max_steps=300)
    batch = sample_batch(mdp, uniform(mdp), 50, seed=3)
    monkeypatch.setattr(episodes, "_STEPS_A_CHUNK", 7)
    assert (sample_batch(mdp, uniform(mdp), 50, seed=3).totals == batch.totals).all()
    for number in (0, 17, 49):
        episode = sample_episode(mdp, uniform(mdp), 3, number)
        assert (len(episode), episode.totals[-1]) == (batch.lengths[number], batch.totals[number])
        assert (
            sample_episode(mdp, 0 * uniform(mdp), 3, number, actions=episode.actions.tolist()).states == episode.states
        ).all()


def test_the_band_is_students_interval():
    band = running_mean(np.array([1.0, 2, 3, 4, 10]))
    assert (band.mean[-1], band.margin[-1]) == pytest.approx((4, 2.776 * (12.5 / 5) ** 0.5), abs=1e-3)


def test_bars_hold_equal_numbers_of_whole_returns():
    bars = histogram(-np.arange(100.0))
    assert set(bars.counts[1:-1]) == {3} and bars.counts.sum() == 100
