"""The Markov property, against the oracle's layers, sums by hand and a plain Q-learner."""

import random
import statistics
from collections import defaultdict
from functools import partial

import pytest

from .checking import checks
from .layers import ExactLayers, state
from .plain import with_other_seeds
from .test_worlds_that_remember import JAM, MILK, TEA

checks = partial(checks, "lesson-markov")
ROW_START, PRIZE = (0, 2), (0, 1)
START, PASSAGE, KEY, GOAL = (2, 2), (2, 1), (0, 0), (0, 6)
BANK = (2, 0)


def q_learning_lengths(file, settings, sees, seed):
    """The steps of each episode, where nothing slips. `sees` gives what the learner knows of a state."""
    rules, rng = ExactLayers(file), random.Random(seed)
    q, lengths = defaultdict(lambda: dict.fromkeys(["up", "right", "down", "left"], 0.0)), []
    for _ in range(settings["episodes"]):
        now, steps, ending = rules.start, 0, None
        while not ending and steps < file["max_steps"]:
            row = q[sees(now)]
            least = -1 if rng.random() < settings["epsilon"] else max(row.values())
            action = rng.choice([action for action, value in row.items() if value >= least])
            ((_, now, reward, ending, _),) = rules.steps[now][action]
            target = float(reward) + file["gamma"] * max(q[sees(now)].values())
            row[action] += settings["alpha"] * (target - row[action])
            steps += 1
        lengths.append(steps)
    return lengths


def last_lengths(slide, sees):
    settings = slide.still().view.learn.learner.values
    return [length for seed in range(4) for length in q_learning_lengths(slide.file(), settings, sees, seed)[-20:]]


@checks(1)
def test_a_painted_reward_is_farmed(slide):
    farmer = ExactLayers(slide.file())
    assert "right" not in farmer.best(farmer.start) and slide.route(2) == [ROW_START, PRIZE] * 3 + [ROW_START]
    assert farmer.v[farmer.start] == pytest.approx(2 / (1 - 0.9**2))
    slide.asks(5, slide.file()["cells"][0]["reward"], 0.9)
    slide.answers(1, [2])
    slide.answers(2, [farmer.v[farmer.start]])


@checks(2)
def test_a_coin_is_not(slide):
    row = ExactLayers(slide.file())
    assert slide.route(2) == [each.at for each in row.route()] == [(0, column) for column in (2, 1, 2, 3, 4, 5)]
    assert row.v[row.start] == pytest.approx(2 + 0.9**4 * 5)
    slide.answers(2, [2, 0.9, 4, 5, row.v[row.start]])


@checks(3)
def test_the_cell_does_not_tell_the_reward(slide):
    row = ExactLayers(slide.file())
    assert state((0, 0)) not in row.steps and state((0, 0), coins=[PRIZE]) in row.steps
    slide.answers(1, [row.steps[state(ROW_START, coins=taken)]["left"][0].reward for taken in ([], [PRIZE])])


@checks(4)
def test_one_cell_without_the_key_and_with_it(slide):
    errand, both = ExactLayers(slide.file()), [state(START), state(START, ["red"])]
    slide.answers(1, [*(" or ".join(errand.best(each)) for each in both), len(both)])
    slide.answers(2, [*(errand.v[each] for each in both), len({each.keys for each in errand.steps})])


@checks(5)
def test_the_values_change_as_the_key_is_taken(slide):
    errand = ExactLayers(slide.file())
    assert all(errand.v[state(each.at, ["red"])] > value for each, value in errand.v.items() if not each.keys)
    assert KEY not in slide.route(1) and slide.route(2) == [*slide.route(1), KEY]
    assert slide.route(3).count(START) == 2 and slide.route(3)[-1] == GOAL
    slide.answers(1, [10 * 0.9**13])
    slide.answers(2, [10 * 0.9**5])
    slide.answers(3, [len(errand.route()) - 1])


@checks(6)
def test_each_item_doubles_the_states(slide):
    cells, items = sum(letter != "#" for row in slide.file()["map"] for letter in row), 3
    count = ExactLayers(slide.file()).count()
    assert count == cells * 2**items - items * 2 ** (items - 1) and 2**20 > 1_000_000
    slide.asks(cells)
    slide.answers(1, [2, items, 2**items, cells, cells * 2**items])
    slide.answers(2, [count, 20])


@checks(7)
def test_four_carts_at_the_crossing(slide):
    shop = ExactLayers(slide.file())
    visits = [each for each in shop.route() if each.at == START]
    carts = [set(), {MILK}, {MILK, JAM}, {MILK, JAM, TEA}]
    assert [each.coins for each in visits] == [set(layer.coins) for layer in slide.still().view.layers] == carts
    slide.asks(len(visits))
    slide.answers(1, [" or ".join(shop.best(each)) for each in visits])


@checks(8)
def test_only_the_learner_that_sees_the_key_learns(slide):
    optimum, limit = 10 * 0.9**13, slide.file()["max_steps"]
    plain_steps = statistics.mean(last_lengths(slide, lambda each: each))
    assert plain_steps == pytest.approx(16, abs=1)
    assert statistics.median(last_lengths(slide, lambda each: each.at)) == limit
    for still in with_other_seeds(slide.still(2)):
        seeing, blind = still.curves.trainings
        assert seeing.mean_lengths[-20:].mean() == pytest.approx(16, abs=0.5)
        assert 0.97 * optimum < seeing.checkpoints.mean_greedy_values[-1] < optimum + 1e-9
        assert blind.mean_returns.mean() < 10 * 0.2 and blind.checkpoints.mean_greedy_values[-1] < 0.005
    slide.asks(slide.still(2).curves.latest.settings.episodes)
    slide.answers(1, [16, optimum])
    slide.answers(2, [limit, 0])


@checks(9)
def test_no_arrows_lead_to_the_goal(slide):
    """Every way of drawing them is tried: an arrow is chosen when the agent first comes to its cell."""
    errand = ExactLayers(slide.file())

    def can_finish(now, arrows, seen, by=lambda each: each.at):
        for action in [arrows[by(now)]] if by(now) in arrows else errand.steps[now]:
            (step,) = errand.steps[now][action]
            drawn = arrows | {by(now): action}
            if step.ending or (step.to not in seen and can_finish(step.to, drawn, seen | {step.to}, by)):
                return True
        return False

    assert not can_finish(errand.start, {}, {errand.start})
    assert can_finish(errand.start, {}, {errand.start}, by=lambda each: each)
    assert (errand.best(state(PASSAGE)), errand.best(state(PASSAGE, ["red"]))) == ({"left"}, {"right"})


@checks(10)
def test_the_time_that_is_left(slide):
    bridge = ExactLayers(slide.file())
    times = [layer.steps_left or slide.file()["horizon"] for layer in slide.still().view.layers]
    spare, short, hopeless = (state(BANK, left=left) for left in times)
    assert [bridge.best(each) for each in (spare, short, hopeless)] == [{"up"}, {"right"}, {"up", "down", "left"}]
    assert bridge.v[hopeless] == 0
    slide.asks(len(bridge.route()) - 1, len(slide.file()["map"][2]) - 1, *times)
    slide.answers(1, [times[0], bridge.v[spare], times[1], bridge.v[short], times[2]])


@checks(11)
def test_one_more_step(slide):
    hurried, calm = ExactLayers(slide.file()), ExactLayers(slide.file(2))
    forward = slide.file()["cells"][0]["slip"]["forward"]
    assert hurried.chance("goal") == pytest.approx(forward**3) and calm.best(calm.start) == {"up"}
    slide.asks(slide.still().view.crowd.count, hurried.start.left, round(1 / (1 - forward)))
    slide.answers(1, [forward, 3, hurried.chance("goal")])
    slide.answers(2, [hurried.start.left + 1])
    slide.answers(3, [calm.chance("goal")])


@checks(12)
def test_a_shop_that_closes(slide):
    assert ExactLayers(slide.file() | {"horizon": 15}).route()[-1].coins == {MILK, JAM}
    slide.asks(15)
    slide.answers(1, [15])
