"""What a program hands to Python's functions is read as it was meant, or refused with the cause."""

import gymnasium
import numpy as np
import pytest
from gridworld_lab.model import InputError, evaluate, from_gymnasium, load, make, paint, solve
from gridworld_lab.model.files.gym_tables import ENVIRONMENT, gymnasium_lines
from gridworld_lab.model.world import OwnPolicy

CORRIDOR = make(["S.G"], gamma=0.5, slip={"forward": 1}, rewards={"step": 0, "goal": 1})


def table_of(*rows):
    return make(transitions=[dict(zip(("from", "action", "to", "reward"), row, strict=True)) for row in rows])


def test_numbers_that_could_be_names_or_the_environments_are_refused():
    table = table_of(("1", "x", "0", 1), ("1", "y", "2", 5), ("0", "x", "2", 10), ("0", "y", "2", 0))
    with pytest.raises(InputError, match="states' names or the environment's numbers"):
        evaluate(table, {0: "x", 1: "y"})
    assert evaluate(table, {"0": "x", "1": "y"}).values.tolist() == [5, 10, 0]
    shuffled = table_of(("s", "1", "end", 1), ("s", "0", "end", 5))
    with pytest.raises(InputError, match="actions could be names or the environment's numbers"):
        evaluate(shuffled, {"s": 0})
    assert evaluate(shuffled, {"s": 0}, actions=["1", "0"]).start_value == 1


def test_numbered_states_that_can_only_be_names_are_taken():
    table = table_of(("1", "x", "2", 1), ("1", "y", "3", 5), ("2", "x", "3", 10), ("2", "y", "3", 0))
    assert evaluate(table, {1: "y", 2: "x"}).values.tolist() == [5, 10, 0]


@pytest.mark.parametrize("word", ["RIGHT", "Right", "→"])
def test_a_list_may_spell_its_actions_as_people_do(word):
    assert evaluate(CORRIDOR, [word] * 3).start_value == 0.5


def test_an_untrained_q_table_ties_everywhere():
    assert evaluate(CORRIDOR, np.zeros((3, 4))).start_value == evaluate(CORRIDOR, "uniform").start_value


@pytest.mark.parametrize("actions", [{"up", "right", "down", "left"}, [0, 1, 2, 3], {0: "left"}, "left"])
def test_an_order_of_actions_must_be_a_list_of_names(actions):
    with pytest.raises(InputError, match="must be a list of names"):
        evaluate(CORRIDOR, [1, 1, 1], actions=actions)


def test_other_slips_are_told_their_cause():
    with pytest.raises(InputError, match=r"a list of positions, such as \[\(0, 1\)\]"):
        paint(CORRIDOR, (0, 1), "wall")
    with pytest.raises(InputError, match="actions has 2 names, but the environment has 4"):
        from_gymnasium(gymnasium.make("FrozenLake-v1"), actions=["a", "b"])
    with pytest.raises(InputError, match="draft"):
        gymnasium_lines(make(transitions=[{"from": "a", "action": "go", "to": "b", "p": 0.5}], draft=True))


def test_a_lifted_step_limit_does_not_come_back():
    world = load("pond").replace(max_steps=7)
    assert from_gymnasium(gymnasium.make(ENVIRONMENT, world=world, max_episode_steps=-1)).max_steps == 1000
    assert from_gymnasium(gymnasium.make(ENVIRONMENT, world=world)).max_steps == 7


@pytest.mark.parametrize("row", [{"a": 0.333, "b": 0.666}, {"a": 0.3332, "b": 0.6664}, {"a": "1/3", "b": "2/3"}])
def test_a_tables_own_chances_are_scaled_alike_however_they_are_typed(row):
    steps = [{"from": "s", "action": action, "to": "end", "reward": pay} for action, pay in (("a", 3), ("b", 6))]
    table = make(transitions=steps).replace(policies=(OwnPolicy("mine", chances={"s": row}),))
    assert solve(table, "mine").start_value == pytest.approx(5, rel=1e-12)
    with pytest.raises(InputError, match=r'policy "mine" at s: the chances sum to 1\.16'):
        OwnPolicy("mine", chances={"s": row | {"a": 0.5}})
