"""The learners of chapters 8, 10 and 13: updates by hand, their insides, and what they learn."""

import math

import numpy as np
import pytest
from gridworld_lab.model import InputError, change, learn, load, make, solve
from gridworld_lab.model.analysis.learning_tasks import equation, task_for
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.numbers import short
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.learning import Learner, Settings, algorithm_named, train
from gridworld_lab.model.learning.algorithm import Change, When
from gridworld_lab.model.mdp import build

PLANNERS = ("dyna-q", "dyna-q-plus", "prioritized-sweeping")
LEARNERS = (*PLANNERS, "linear-q", "reinforce", "reinforce-baseline", "actor-critic")


def table(*steps):
    transitions = [dict(zip(("from", "action", "to", "reward", "p"), step, strict=False)) for step in steps]
    return make(transitions=transitions, gamma=0.5, start={"a": 1})


CHAIN = table(("a", "go", "b", 1), ("b", "go", "end", 8))
CHOICE = table(("a", "good", "end", 8), ("a", "bad", "end", -8))
FORK = table(("a", "go", "b", 1), ("b", "good", "end", 8), ("b", "bad", "end", -8))


def watch(world, name, count, **settings):
    """After each of the first updates: the learner, and the update in symbols and in numbers."""
    solved, algorithm = study(world, unwatched), algorithm_named(name)
    learner = Learner(task_for(solved, algorithm), Settings(algorithm, **settings))
    for _ in range(count):
        learner.advance(1)
        yield learner, *equation(solved.problem, learner.settings, learner.latest())


def value_of_start(world, policy):
    """By solving the Bellman equation directly."""
    mdp = build(world).mdp
    pairs = np.repeat(np.arange(policy.size), np.diff(mdp.first))
    sources, chances = pairs // len(mdp.actions), policy.ravel()[pairs] * mdp.chance
    moves = np.zeros((mdp.size, mdp.size + 1))
    np.add.at(moves, (sources, mdp.target), chances)
    rewards = np.bincount(sources, chances * mdp.reward, mdp.size)
    return mdp.start @ np.linalg.solve(np.eye(mdp.size) - mdp.gamma * moves[:, :-1], rewards)


def test_dyna_q_by_hand():
    """After one step the model has one pair, so both planned updates repeat it."""
    seen = [
        (in_symbols.split(":")[0], in_numbers, each.insides().model.planned, each.insides().model.next_states[:2, 0])
        for each, in_symbols, in_numbers in watch(CHAIN, "dyna-q", 4, alpha=0.5, planning=2)
    ]
    assert [(*rest, next_states.tolist()) for *rest, next_states in seen] == [
        ("From a real step", "Q(a, go) ← 0 + 0.5 [1 + 0.5 · 0 − 0] = 0.5", False, [1, -1]),
        ("Planned, from the last outcome seen", "Q(a, go) ← 0.5 + 0.5 [1 + 0.5 · 0 − 0.5] = 0.75", True, [1, -1]),
        ("Planned, from the last outcome seen", "Q(a, go) ← 0.75 + 0.5 [1 + 0.5 · 0 − 0.75] = 0.875", True, [1, -1]),
        ("From a real step", "Q(b, go) ← 0 + 0.5 [8 + 0.5 · 0 − 0] = 4", False, [1, 2]),
    ]


def test_the_model_keeps_the_last_outcome_and_says_so():
    coin = table(("a", "toss", "heads", 1, 0.5), ("a", "toss", "tails", -1, 0.5))
    rewards = [each.latest().reward for each, *_ in watch(coin, "dyna-q", 20, planning=1)]
    assert rewards[::2] == rewards[1::2] and set(rewards) == {1, -1}
    titles = [next(watch(world, "dyna-q", 1))[0].insides().listings[0].title for world in (coin, CHAIN)]
    assert titles == ["Model: takes the last outcome for certain, even a slip", "Model"]


def test_dyna_q_plus_plans_with_a_bonus_for_an_action_that_it_has_never_tried():
    """Both actions pay nothing. After one step, the other has waited 1 step, and is taken to stay at a."""
    idle = table(("a", "left", "end", 0), ("a", "right", "end", 0))
    updates = watch(idle, "dyna-q-plus", 20, alpha=0.5, kappa=2, planning=19)
    learner, in_symbols, in_numbers = next(each for each in updates if each[0].latest().new)
    assert in_symbols.startswith("Planned, as if this untried action did nothing")
    assert in_numbers.endswith("← 0 + 0.5 [0 + 2 √1 + 0.5 · 0 − 0] = 1")
    assert learner.latest().next_state == 0 and sorted(learner.insides().amounts.numbers[0]) == [0, 1]


def test_the_bonus_grows_with_the_root_of_the_time_through_all_episodes():
    tried_at, longest = {}, 0
    for learner, *_ in watch(FORK, "dyna-q-plus", 60, kappa=2, planning=2):
        update = learner.latest()
        time, pair = 2 * update.episode + update.step + 1, (update.state, update.action)
        if not learner.insides().model.planned:
            tried_at[pair] = time
        tau = time - tried_at.get(pair, 0)
        assert update.target == pytest.approx(update.reward + 2 * math.sqrt(tau) + 0.5 * update.onward)
        longest = max(longest, tau)
    assert longest > 3


def test_prioritized_sweeping_works_backwards_until_the_threshold():
    line = table(("a", "go", "b", 0), ("b", "go", "c", 0), ("c", "go", "end", 8))
    seen = [
        (in_numbers, each.insides().listings[0].rows)
        for each, _, in_numbers in watch(line, "prioritized-sweeping", 2, alpha=1, threshold=3)
    ]
    assert seen == [
        ("At priority 8: Q(c, go) ← 0 + 1 [8 + 0.5 · 0 − 0] = 8", [((1, 0), [4], False, None)]),
        ("At priority 4: Q(b, go) ← 0 + 1 [0 + 0.5 · 8 − 0] = 4", []),
    ]


def test_under_slip_the_queue_is_in_order_and_has_every_pair_that_leads_to_a_change():
    world = load("pond")
    for learner, *_ in watch(world, "prioritized-sweeping", 600, alpha=0.5, planning=2, threshold=0, epsilon=1):
        update, outcomes = learner.latest(), learner.run._memory.model.outcomes
        waiting = learner.insides().amounts.numbers
        best = np.nanmax(learner.estimates().q[update.state])
        for pair in zip(*np.nonzero(outcomes["next_state"] == update.state), strict=True):
            needed = abs(outcomes["reward"][pair] + 0.95 * best - learner.estimates().q[pair])
            assert waiting[pair] >= needed - 1e-12
        queue = learner.run._memory.queue
        heap = queue.priorities[queue.heap[: queue.length[0]]]
        assert len(heap) == np.count_nonzero(waiting) and (heap[1:] <= heap[np.arange(len(heap))[:-1] // 2]).all()


def test_with_no_step_size_a_sweep_is_an_expected_update_over_the_outcomes_counted():
    coin = table(("a", "toss", "heads", 4, 0.5), ("a", "toss", "tails", -2, 0.5))
    for learner, in_symbols, in_numbers in watch(coin, "prioritized-sweeping", 12):
        times = {row.numbers[2]: row.numbers[0] for row in learner.insides().listings[1].rows}
        mean = (4 * times.get(4, 0) - 2 * times.get(-2, 0)) / (learner.latest().episode + 1)
        assert learner.latest().new == pytest.approx(mean)
        assert "Σ p r" in in_symbols and f"Q(a, toss) ← {short(mean)} + 0.5 · 0" in in_numbers
    assert len(times) == 2


@pytest.mark.parametrize("name", ["book-grid", "recycling-robot"])
def test_expected_sweeps_near_the_exact_values(name):
    world = change(load(name), max_steps=50)
    learned = learn(world, "prioritized-sweeping", epsilon=1, episodes=3000).learned
    np.testing.assert_allclose(learned.values, solve(world).values.ravel(), rtol=0.03, atol=0.03)


def test_linear_q_by_hand():
    """One step moves four weights by 0.125 · −8. Each cell moves by as many of them as it shares."""
    world = make(["S..", "...", "..H"], gamma=0.5, rewards={"step": -8})
    ((learner, _, in_numbers),) = watch(world, "linear-q", 1, alpha=0.125)
    shared = [4, 3, 2, 3, 2, 0, 2, 0, np.nan]
    np.testing.assert_equal(-learner.estimates().q[:, learner.latest().action], shared)
    np.testing.assert_equal(learner.insides().amounts.numbers, shared)
    assert [row.numbers[1] for row in learner.insides().listings[0].rows] == [-1, -1, -1, -1, -4]
    assert in_numbers.startswith("w ← w + 0.125 [−8 + 0.5 · 0 − 0] x = w − 1 x, so Q((0, 0), ")
    assert in_numbers.endswith("goes from 0 to −4")


def test_reinforce_with_baseline_by_hand():
    """At t = 1, δ is 8 − 4 or −8 − 4, and α γ δ is what the action taken gains on the other."""
    said = set()
    for seed in range(6):
        *_, (learner, in_symbols, in_numbers) = watch(
            FORK, "reinforce-baseline", 2, alpha=0.5, beta=0.25, initial=4, seed=seed
        )
        assert in_symbols == "δ = G₁ − V(s);  V(s) ← V(s) + β δ;  θ ← θ + α γᵗ δ ∇ ln π(a | s)"
        said.add((in_numbers, *learner.insides().amounts.numbers[1, 1:].tolist()))
    start = "θ ← θ + 0.5 · 0.5 ·"
    assert said == {
        (f"δ = 8 − 4 = 4;  V(b) ← 5;  {start} 4 ∇ = θ + 1 ∇, so π(good | b) goes from 0.5 to 0.7311", 0.5, -0.5),
        (f"δ = −8 − 4 = −12;  V(b) ← 1;  {start} (−12) ∇ = θ − 3 ∇, so π(bad | b) goes from 0.5 to 0.04743", 1.5, -1.5),
    }


def test_actor_critic_by_hand():
    """δ = 3 + 0.5 · 4 − 4 = 1, before the episode is over."""
    world = table(("a", "left", "b", 3), ("a", "right", "b", 3), ("b", "go", "end", 0))
    ((learner, _, in_numbers),) = watch(world, "actor-critic", 1, alpha=1, beta=0.25, initial=4)
    assert in_numbers.startswith("δ = 3 + 0.5 · 4 − 4 = 1;  V(a) ← 4.25;  θ ← θ + 1 · 1 · 1 ∇ = θ + 1 ∇")
    assert learner.estimates().table[0, learner.latest().action] == pytest.approx(1 / (1 + math.exp(-1)))
    assert [row.numbers for row in learner.insides().listings[1].rows] == [[4.25], [4]]


def test_with_an_entropy_bonus_the_policy_nears_the_softmax_of_q():
    """Σ π q + 16 H(π) is highest at π ∝ exp(q / 16)."""
    learned = learn(CHOICE, "actor-critic", alpha=0.001, entropy=16, episodes=5000).learned
    assert learned.table[0, 0] == pytest.approx(1 / (1 + math.exp(-1)), abs=0.03)


def test_the_entropy_bonus_is_a_tenth_of_the_prize_in_a_long_discounted_run():
    bonuses = [
        learn(load(name), "reinforce-baseline", episodes=episodes).settings.values["entropy"]
        for name, episodes in (("pond", 3000), ("dyna-maze", 3000), ("pond", 500), ("two-corners", 3000))
    ]
    assert bonuses == [1, 0.1, 0, 0]


def test_starting_preferences_can_be_given():
    learned = learn(CHOICE, "reinforce", alpha=0, episodes=1, preferences={("a", "bad"): math.log(3)}).learned
    assert learned.table[0] == pytest.approx([0.25, 0.75])


@pytest.mark.parametrize(
    ("given", "message"),
    [({("z", "bad"): 1}, "no state"), ({("a", "up"): 1}, "no action"), ({("a", "bad"): math.inf}, "must be")],
)
def test_a_bad_preference_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        learn(CHOICE, "reinforce", preferences=given)


@pytest.mark.parametrize(
    ("planning", "runs", "mean", "standard_error"), [(0, 300, 208.1, 3.8), (5, 300, 21.0, 0.26), (50, 60, 17.37, 0.27)]
)
def test_dyna_q_agrees_with_an_independent_plain_implementation(planning, runs, mean, standard_error):
    """Its steps an episode, over episodes 4 to 10 of Figure 8.2."""
    maze = change(load("dyna-maze"), max_steps=1_000_000)
    lengths = learn(maze, "dyna-q", alpha=0.1, planning=planning, episodes=10, runs=runs).mean_lengths
    assert lengths[3:].mean() == pytest.approx(mean, abs=6 * standard_error)


@pytest.mark.parametrize("name", PLANNERS)
@pytest.mark.parametrize("world", ["cliff-walking", "teleport-grid", "discount-quiz"])
def test_planners_near_the_exact_values(name, world):
    world, exact = change(load(world), max_steps=200), {"dyna-q-plus": {"kappa": 0}}.get(name, {})
    learned = learn(world, name, alpha=1, epsilon=0.5, episodes=300, planning=10, **exact).learned
    mdp = build(world).mdp
    assert mdp.start[mdp.starts] @ learned.values[mdp.starts] == pytest.approx(solve(world).start_value, abs=0.01)


def test_linear_q_nears_the_exact_q_of_a_table():
    q = learn(FORK, "linear-q", alpha=0.1, epsilon=1).learned.q
    np.testing.assert_allclose(q[:2], [[5, np.nan, np.nan], [np.nan, 8, -8]], atol=1e-6)


@pytest.mark.parametrize("name", LEARNERS)
def test_they_can_be_watched_on_every_kind_of_world(name):
    cliff = make(["S..S", "CCCG"], gamma=0.9, reward_on="leave")
    for world in (cliff, *map(load, ("book-grid", "teleport-grid", "recycling-robot", "one-box"))):
        offered = build(world).mdp.offered
        for learner, _, in_numbers in watch(change(world, max_steps=30), name, 12):
            assert offered[learner.latest().state, learner.latest().action] and "nan" not in in_numbers
            assert learner.insides().listings
        assert np.isfinite(learn(change(world, max_steps=30), name, episodes=20).mean_errors).all()


def maze(gaps):
    """Of Examples 8.2 and 8.3, as a table, so that the states are the same wherever the gaps are."""
    steps = []
    for row, column in np.ndindex(6, 9):
        for action, (down, across) in {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}.items():
            to = (row + down, column + across)
            is_open = 0 <= to[0] < 6 and 0 <= to[1] < 9 and (to[0] != 3 or to[1] in gaps)
            steps.append(((row, column), action, to if is_open else (row, column), int(to == (0, 8))))
    keys = ("from", "action", "to", "reward")
    moves = [dict(zip(keys, (str(s), a, str(to), r), strict=True)) for s, a, to, r in steps if s != (0, 8)]
    return make(transitions=moves, gamma=0.95, start={"(5, 3)": 1})


def last_lengths(name, before, after, at, **settings):
    """The steps an episode, long after the gaps have changed."""
    algorithm = algorithm_named(name)
    first, second = (task_for(study(maze(gaps), unwatched), algorithm) for gaps in (before, after))
    moved = Change(When(at, in_steps=True), second, second.mdp.exists, np.empty((0, 2), np.int64))
    chosen = Settings(algorithm, alpha=1, episodes=300, runs=10, **settings)
    return train(first._replace(changes=(moved,), last_mdp=second.mdp), chosen, unwatched).mean_lengths[-20:].mean()


def test_only_dyna_q_plus_finds_the_shortcut():
    """Figure 8.5. The old way has 16 steps, and the new one 10."""
    assert last_lengths("dyna-q", [0], [0, 8], 3000, planning=50) > 16
    assert last_lengths("dyna-q-plus", [0], [0, 8], 3000, planning=50, kappa=0.001) < 15


@pytest.mark.parametrize("name", ["dyna-q", "dyna-q-plus"])
def test_they_find_the_way_round_a_block(name):
    """Figure 8.4. The old way has 10 steps, and the new one 16."""
    assert 16 < last_lengths(name, [8], [0], 1000, planning=10) < 30
