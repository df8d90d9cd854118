"""Whatever form an answer has, it is read as it was meant, or not at all."""

import io
import os
import re

import numpy as np
import pandas as pd
import pytest
from gridworld_lab.model import change, check, load, make, save, solve
from gridworld_lab.model.files.gallery import gallery
from gridworld_lab.model.files.tables import SOLUTION_TABLES
from gridworld_lab.model.marking import Marker
from gridworld_lab.model.reports.solving import solution_report

from ..support.students import LAKE, OURS, written
from ..support.worlds import random_file
from .answers import RIGHT, all_marks, marked


@pytest.mark.parametrize("form", RIGHT)
def test_a_right_answer_in_any_form(tmp_path, form):
    mark = marked(tmp_path, RIGHT[form])
    assert mark.passed and mark.checked >= 9, mark.remark


@pytest.mark.parametrize(
    "form", ["{},{}\n{},{}", "{}: {}\n{}: {}", "V({}) = {}\nV({}) = {}", '{{"{}": "{}", "{}": "{}"}}']
)
@pytest.mark.parametrize(("high", "low"), [(6.13, 5.52), ("search", "recharge")])
def test_labels_decide_which_state_a_row_is_for(tmp_path, form, high, low):
    robot = load("recycling-robot")
    assert marked(tmp_path, form.format("Low", low, "High", high), robot)
    assert marked(tmp_path, form.format("low", high, "high", low), robot).verdict == "wrong"
    assert marked(tmp_path, form.format("full", high, "flat", low), robot).verdict == "unreadable"


@pytest.mark.parametrize(
    "text",
    [
        "state,value,action\n0,0.5,left\n1,1,right",
        "state,action,V\n0,right,99\n1,right,99",
        "state,V,left,down,right,up\n0,0.5,9,9,9,9\n1,1,9,9,9,9",
        '{"values": [0.5, 1, 0], "optimal_policy": [3, 3, 3]}',
        "Values:\n[[0.5 1.  0. ]]\nPolicy:\n[[3 3 3]]",
    ],
)
def test_every_part_of_an_answer_is_marked(tmp_path, command, text):
    save(make(["S.G"], gamma=0.5), tmp_path / "w.json")
    (tmp_path / "a.txt").write_text(text)
    marks = command("check", tmp_path / "w.json", tmp_path / "a.txt", "--json").json["marks"]
    assert sorted(mark["verdict"] for mark in marks) == ["right", "wrong"]


def test_a_row_for_each_state_and_action(tmp_path):
    rows = "state,action,q\nhigh,search,6.13\nhigh,wait,5.62\nlow,search,4.59\nlow,wait,5.07\nlow,recharge,5.52"
    assert marked(tmp_path, rows, load("recycling-robot")).kind == "q"
    assert marked(tmp_path, rows, load("recycling-robot"))


def test_an_array_header_that_claims_too_much(tmp_path):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)})
    assert "cannot hold" in marked(tmp_path, file.getvalue()).remark


SQUARE = make(["S.", ".G"], gamma=0.5)  # worth 0.5, 1, 1 and 0
CORRIDOR = make(["S..G"], gamma=0.5)  # worth 0.25, 0.5, 1 and 0
VALUES, POLICY, Q = ("values", "right"), ("policy", "right"), ("q", "right")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1/2,1\n1,0", [VALUES]),
        ("½ 1\n1 0", [VALUES]),
        ("50%,100%\n100%,0%", [VALUES]),
        ("0.5 →,1 ↓\n1 →,G", [VALUES, POLICY]),
        ("0.5 → 1.0 ↓\n1.0 → G", [VALUES, POLICY]),
        ('"0.5\n→","1\n↓"\n"1\n→",0', [VALUES, POLICY]),
        ("right (0.5)\tdown (1)\nright (1)\t", [VALUES, POLICY]),
        ("{0: (0.5, 'right'), 1: (1.0, 'down'), 2: (1.0, 'right')}", [VALUES, POLICY]),
        (
            "State 0: value 0.5, action right\nState 1: value 1, action down\nState 2: value 1, action right",
            [VALUES, POLICY],
        ),
        ("(array([0.5, 1. , 1. , 0. ]), array([1, 2, 1, 0]))", [VALUES, POLICY]),
        ("Policy iteration values:\n[[0.5 1. ]\n [1.  0. ]]", [VALUES]),
        ("Policy\n0.5 1\n1 0", [VALUES]),
        ('{"V_pi": [0.5, 1, 1, 0], "deltas": [1, 0.5, 0.1, 0]}', [VALUES]),
        ("Rewards:\n0 0\n0 1\n\nValues:\n0.5 1\n1 0", [VALUES]),
        ("Sweep 1\n[[0. 1.]\n [1. 0.]]\nSweep 2\n[[0.5 1. ]\n [1.  0. ]]", [VALUES]),
        ("Random policy values\n0.2 0.4\n0.4 0\nOptimal values\n0.5 1\n1 0", [VALUES]),
        ("Policy (0=down, 1=up, 2=left, 3=right)\n3 0\n3 0", [POLICY]),
        ("[[['right', 'down'], ['down']], [['right'], []]]", [POLICY]),
        ("{0: <Action.RIGHT: 2>, 1: <Action.DOWN: 1>, 2: <Action.RIGHT: 2>}", [POLICY]),
        ("+---+---+\n| > | v |\n+---+---+\n| > |   |\n+---+---+", [POLICY]),
        ("tensor([[0.5000, 1.0000],\n        [1.0000, 0.0000]], grad_fn=<ViewBackward0>)", [VALUES]),
        ("\x1b[32m0.5\x1b[0m 1\n1 0", [VALUES]),
        ("<html><body><p>My values:</p><p>0.5&nbsp;1<br>1 0</p></body></html>", [VALUES]),
        ("Wert,Zustand\n1,s2\n0.5,s0\n1,s1", [VALUES]),
        ("1,0.5\n2,1\n3,1\n4,0", [VALUES]),
        ("Optimal state action values\n.25 .5 .5 .25\n.5 .5 1 .25\n.25 1 .5 .5\n0 0 0 0", [Q]),
        (
            "0: up=.25, right=.5, down=.5, left=.25\n"
            "1: up=.5, right=.5, down=1, left=.25\n2: up=.25, right=1, down=.5, left=.5",
            [Q],
        ),
    ],
)
def test_forms_that_students_print(text, expected):
    assert all_marks(SQUARE, text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0.5,1x\n1,0", r'"1x", for \(0, 1\), is not a number'),
        ("S ↓\n→ G", r'"S", for \(0, 0\), is not an action'),
        ("S.\n.G", "neither a number nor an action|is not a number"),
        ("[0.5, ..., 0]", "shortened"),
        ("[[0.5, 1], [1, 0]", "never closed"),
        ("{0: 0.5, 1: 1, 1: 2, 2: 1}", "given twice"),
        ("state,value\n0,0.5\n1,1\n1,3\n2,1", r"more than one row for \(0, 1\)"),
        ("state,value\n0,0.5\n1,1\n7,1", '"7" is not a state'),
        ("0.5 1\n1 0\nand another\n0.7 1\n1 0", "2 sets of values"),
        ("episode,t,state,action,reward\n0,0,0,right,0\n0,1,1,down,1", "steps of episodes"),
        ("I could not do it, sorry.", "no answer in it"),
        (b"%PDF-1.7", "PDF is not read"),
        (b"\x80\x04\x95", "pickles"),
    ],
)
def test_what_cannot_be_read_is_unreadable_and_says_why(tmp_path, text, cause):
    mark = marked(tmp_path, text, SQUARE)
    assert mark.verdict == "unreadable" and re.search(cause, mark.remark), mark


def test_a_part_that_cannot_be_read_is_not_passed_over():
    assert all_marks(SQUARE, "Values\n0.5 1\n1 0\nPolicy\n→ ↓ ↓\n→ ↓ ↓\n→ ↓ ↓") == [VALUES, ("", "unreadable")]


def test_ones_and_zeros_may_be_undiscounted_values_or_a_policy():
    assert all_marks(CORRIDOR, "1 1 1 0") == [("", "unreadable")]
    assert (
        all_marks(CORRIDOR, "1 1 1 0", name="values.txt") == all_marks(CORRIDOR, "V:\n1 1 1 0") == [("values", "wrong")]
    )
    assert (
        all_marks(CORRIDOR, "1 1 1 0", name="policy.txt") == all_marks(CORRIDOR, "1 1 1 0", kind="policy") == [POLICY]
    )
    assert all_marks(CORRIDOR, "0.25 0.5 1 0", kind="policy") == [("", "unreadable")]


def test_a_missing_state_is_wrong_only_if_nothing_was_left_unread():
    assert all_marks(SQUARE, "{0: 0.5, 1: 1}") == [("values", "wrong")]
    assert all_marks(SQUARE, "V(0) = 0.5\nV(1) = 1\nand at last\nV(2) = 1") != [("values", "wrong")]


def test_thousands_and_decimal_commas():
    assert all_marks(change(SQUARE, rewards={"goal": 2500}), "1,250\t2,500\n2,500\t0") == [VALUES]
    assert all_marks(change(SQUARE, rewards={"goal": 2.5}), "1,250\t2,500\n2,500\t0") == [VALUES]
    assert all_marks(load("recycling-robot"), "6,13\n5,52") == [VALUES]


def test_states_and_actions_that_are_numbers_go_by_their_number():
    steps = [("2", "1", "0", 4.5), ("2", "0", "0", 1), ("1", "1", "2", 0), ("1", "0", "2", 2.5)]
    chain = make(
        gamma=1, transitions=[dict(zip(("from", "action", "to", "reward"), step, strict=True)) for step in steps]
    )
    assert check(chain, [0, 7, 4.5]).remark == "" and check(chain, [0, 7, 4.5])
    assert check(chain, [[0, 0], [7, 4.5], [1, 4.5]]) and check(chain, [0, 0, 1], kind="policy")
    assert "order of the exported arrays" in check(chain, [4.5, 7, 0]).remark
    assert check(chain, [7, 4.5, 0]).verdict == "wrong"


def test_a_workbook_with_several_sheets_and_tables_side_by_side():
    def write(file):
        with pd.ExcelWriter(file) as book:
            pd.DataFrame([["Homework 2"]]).to_excel(book, sheet_name="Cover", header=False, index=False)
            for column, grid in ((1, [[0.5, 1], [1, 0]]), (4, [["→", "←"], ["→", None]])):
                pd.DataFrame(grid).to_excel(
                    book, sheet_name="Work", startrow=2, startcol=column, header=False, index=False
                )

    assert all_marks(SQUARE, written(write)) == [VALUES, ("policy", "wrong")]


@pytest.mark.parametrize("name", gallery())
def test_all_that_we_write_is_right(command, tmp_path, name):
    for options in ([], ["--policy", "uniform"]):
        for table in ("values", "q", "policy"):
            command("export", name, "-o", tmp_path / f"{table}.csv", "--table", table, *options)
        for more in ([], ["--sweeps", 3]):
            (tmp_path / "all.json").write_text(command("solve", name, "--json", *options, *more).out, "utf-8")
            (tmp_path / "all.txt").write_text(command("solve", name, *options, *more).out, "utf-8")
            ran = command("check", name, tmp_path / ("all.*" if more else "*.*"), "--json", *options, *more)
            kinds = [mark["kind"] for mark in ran.json["marks"]]
            assert ran.status == 0 and kinds.count("values") == 3 - bool(more), (options, more, ran.out)
            assert options or kinds.count("policy") == 3 - bool(more), (more, ran.out)


@pytest.mark.parametrize("labels", ["row-column", "xy-top", "xy-bottom", "state-0", "state-1"])
@pytest.mark.parametrize("goal", [1e-4, 1, 12345678912])
def test_the_print_out_of_solve_is_right_under_any_labels_and_scale(command, tmp_path, labels, goal):
    world = make(
        ["S...#W", ".H..##", "...G.."],
        gamma=0.99,
        labels=labels,
        rewards={"goal": goal, "water": -10 * goal, "hole": 0},
    )
    save(world, tmp_path / "w.json")
    assert all_marks(world, command("solve", tmp_path / "w.json").out) == [VALUES, POLICY]


@pytest.mark.parametrize(
    "name", ["book-grid", "discount-quiz", "cliff-walking", "frozen-lake-8x8", "one-box", "recycling-robot"]
)
def test_answers_from_our_arrays_and_our_script_are_right(command, tmp_path, name):
    world = change(load(name), gamma=0.9)
    save(world, tmp_path / "w.json")
    for ending in ("npz", "py"):
        command("export", tmp_path / "w.json", "-o", tmp_path / f"w.{ending}")
    arrays, script = dict(np.load(tmp_path / "w.npz")), {}
    exec((tmp_path / "w.py").read_text("utf-8"), script)
    env = script["env"].unwrapped
    chance, reward = np.zeros((len(env.P), len(env.actions), len(env.P))), np.zeros((len(env.P), len(env.actions)))
    for state, action in np.ndindex(reward.shape):
        for p, to, r, ended in env.P[state][action]:
            chance[state, action, to] += p * (not ended)
            reward[state, action] += p * r
    for p, r, order in ((arrays["P"], arrays["R"], OURS), (chance, reward, LAKE)):
        q = np.zeros(r.shape)
        for _ in range(300):
            q = r + 0.9 * p @ q.max(axis=1)
        assert check(world, q.max(axis=1)) and check(world, q.argmax(axis=1), kind="policy") and check(world, q)
        if name not in ("recycling-robot", "discount-quiz"):  # whose actions have only one order
            assert ",".join(order) in check(world, q).remark
            assert not check(world, q, actions=LAKE if order == OURS else OURS)
    assert all_marks(world, (tmp_path / "w.npz").read_bytes()) == [("", "unreadable")]


@pytest.mark.parametrize("seed", range(int(os.environ.get("MARKING_WORLDS", 24))))
def test_all_that_we_write_is_right_on_worlds_that_use_every_rule(seed):
    world = make(**random_file(seed, largest=5))
    solution = solve(world)
    report = solution_report(solution)
    has_choices = np.isfinite(solution.q[..., 0]).any() or np.isinf(solution.q[..., 0]).any()
    for content in [report.text(), "".join(report.json()), *(table(solution) for table in SOLUTION_TABLES.values())]:
        marks = Marker(solution).mark("answer", content)
        assert all(marks) if has_choices else "wrong" not in [mark.verdict for mark in marks], (content, marks)


GOOD, BAD, FIRST = "0.5 1\n1 0", "0.9 1\n1 0", "0 1\n1 0"
UNREADABLE = [("", "unreadable")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Expected optimal values\n{GOOD}\nMy output\n{BAD}", UNREADABLE),
        (f"Value iteration\n{GOOD}\nQ-learning, final estimate\n{BAD}", UNREADABLE),
        ("Optimal policy\n> v\n> G\nLearned policy\n< <\n< G", UNREADABLE),
        (
            f"Value iteration converged at iteration 20\n{BAD}\nPolicy iteration converged at iteration 3\n{GOOD}",
            UNREADABLE,
        ),
        (f"After 1 iterations:\n{FIRST}\nAfter 100 iterations:\n{GOOD}", [VALUES]),
        (f"Value iteration, sweep 1\n{FIRST}\nValue iteration, sweep 2\n{BAD}", [("values", "wrong")]),
        ('{"V": [0.5, 1, 1, 0], "V_initial": [0, 0, 0, 0]}', [VALUES]),
        ("state,k=1,k=2,k=3,final\n0,0,0.4,0.5,0.5\n1,1,1,1,1\n2,1,1,1,1", UNREADABLE),
        (
            "Q for action up:\n.25 .5\n.25 0\nQ for action down:\n.5 1\n.5 0\nleft:\n.25 .25\n.5 0\nright:\n.5 .5\n1 0",
            [Q],
        ),
        (",0,1,2,3\nup,.25,.5,.25,0\ndown,.5,1,.5,0\nleft,.25,.25,.5,0\nright,.5,.5,1,0", [Q]),
        (
            "\\begin{tabular}{rrr}\n\\hline\n & 0 & 1 \\\\\n\\hline\n0 & 0.5 & 1 \\\\\n1 & 1 & 0 \\\\\n\\end{tabular}",
            [VALUES],
        ),
        ("      0    1\n--  ---  ---\n 0  0.5    1\n 1  1      0", [VALUES]),
        ("V = [0.5 1; 1 0];", [VALUES]),
        ("[ 0.5][ 1.0]\n[ 1.0][ 0.0]", [VALUES]),
        ("\n".join(f"INFO:root:The value of state {s} is {v}" for s, v in enumerate([0.5, 1, 1])), [VALUES]),
        (
            "\n".join(
                f"State {s}: V={v}, best action: {a}" for s, v, a in [(0, 0.5, "down"), (1, 1, "down"), (2, 1, "right")]
            ),
            [VALUES, POLICY],
        ),
        (written(pd.Series({(0, 0): 0.5, (0, 1): 1, (1, 0): 1, (1, 1): 0}).to_excel), [VALUES]),
    ],
    ids=lambda item: item[:30] if isinstance(item, str) else "",
)
def test_files_with_several_blocks_or_other_layouts(text, expected):
    assert all_marks(SQUARE, text) == expected


def test_sweeps_picks_the_block_of_that_sweep():
    def verdict(text):
        return Marker(solve(SQUARE, sweeps=1)).mark("log", text)[0].verdict

    assert (
        verdict(f"Iteration 1\n{FIRST}\nIteration 2\n{GOOD}")
        == verdict(f"V_1\n{FIRST}\nFinal values\n{GOOD}")
        == "right"
    )
    assert verdict(f"Iteration 0\n{FIRST}\nIteration 1\n{GOOD}") == "right"
    assert verdict(f"Iteration 1\n0 0\n0 0\nIteration 2\n{FIRST}") == "wrong"


def test_actions_counted_from_one_and_a_history_of_values():
    lake = load("frozen-lake-4x4")
    assert check(lake, np.add([0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0], 1)).verdict == "right"
    assert check(lake, np.array([solve(lake, sweeps=count).values for count in (1, 10, 100, 2000)])).verdict == "right"
