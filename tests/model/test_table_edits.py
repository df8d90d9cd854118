"""An edit of a table changes only what was edited, and what is unfinished is a draft."""

import pytest
from gridworld_lab.model import InputError, load, make, save, solve
from gridworld_lab.model.world.table_edits import change_entry, remove_entry, starter

DICE = make(
    gamma=1,
    transitions=[
        {"from": "in", "action": "quit", "to": "out", "reward": 10},
        {"from": "in", "action": "roll", "to": "in", "p": "2/3", "reward": 4},
        {"from": "in", "action": "roll", "to": "out", "p": "1/3", "reward": 4},
    ],
    start={"in": 3},
    policies=[{"name": "Mine", "chances": [{"at": "in", "actions": {"quit": 0.25, "roll": 0.75}}]}],
)
MINE = 11  # v = 0.25 · 10 + 0.75 (4 + 2/3 v)


def test_retyping_an_action_row_by_row_keeps_its_chances_and_its_place_in_a_policy():
    half_way = change_entry(DICE, 1, action="throw")
    assert half_way.draft and [entry.p for entry in half_way.transitions] == [1, "2/3", "1/3"]
    assert half_way.lacks[0].sentence == 'the chances of "throw" in "in" sum to 2/3, so 1/3 is missing'
    done = change_entry(half_way, 2, action="throw")
    assert not done.draft and solve(done).start_value == pytest.approx(12)
    assert solve(done, "Mine").start_value == pytest.approx(MINE)


@pytest.mark.parametrize("backwards", [False, True])
def test_retyping_a_state_keeps_its_start_weight_and_its_policy(backwards):
    table = DICE
    for row, field in [(0, "source"), (1, "source"), (1, "to"), (2, "source")][:: -1 if backwards else 1]:
        table = change_entry(table, row, **{field: "playing"})
    assert table.start == {"playing": 3} and solve(table, "Mine").start_value == pytest.approx(MINE)


def test_a_chance_or_a_removal_changes_no_other_row():
    assert [entry.p for entry in change_entry(DICE, 1, p=0.9).transitions] == [1, 0.9, "1/3"]
    assert "which is 7/30 too much" in change_entry(DICE, 1, p=0.9).lacks[0].sentence
    assert remove_entry(DICE, 2).transitions == DICE.transitions[:2] and remove_entry(DICE, 2).draft


def test_a_draft_is_saved_and_opened_whole_but_never_solved(tmp_path):
    draft = change_entry(DICE, 3, source="out")
    save(draft, tmp_path / "draft.json")
    assert load(tmp_path / "draft.json") == draft
    with pytest.raises(InputError, match="draft: row 4 needs an action and a state to go to"):
        solve(draft)
    save(remove_entry(draft, 3), tmp_path / "done.json")
    assert "draft" not in (tmp_path / "done.json").read_text()
    with pytest.raises(InputError, match=r"sum to 0\.5"):
        make(transitions=[{"from": "a", "action": "go", "to": "b", "p": 0.5}])


def retyped(table, *edits):
    """One run of typing, as the editor makes it."""
    now = table
    for row, field, text in edits:
        now = change_entry(now, row, table, **{field: text})
    return now


def test_a_slip_that_is_corrected_leaves_no_trace():
    chain = make(
        transitions=[
            {"from": "a", "action": "go", "to": "b", "reward": 1},
            {"from": "b", "action": "go", "to": "c", "reward": 5},
        ],
        start={"a": 1},
    )
    assert retyped(chain, (0, "source", "b"), (0, "source", "a")) == chain
    stopping = retyped(DICE, (0, "action", "roll"), (0, "action", "stop"))
    assert stopping.policies[0].chances == {"in": {"stop": 0.25, "roll": 0.75}}


def test_typing_over_a_start_state_moves_its_weight_to_what_its_first_row_goes_from():
    assert retyped(starter(), (0, "source", "s"), (0, "to", "t"), (1, "source", "t"), (1, "to", "end")).start == {
        "s": 1
    }


def test_a_second_spelling_is_named_as_the_cause_of_a_wrong_sum():
    assert '"go." and "go" are spelt differently' in change_entry(starter(), 0, action="go.").lacks[0].sentence
