"""The command line: its output, its exit status and its exports."""

import csv
import io
import json
import sys
import xml.etree.ElementTree as ElementTree

import numpy as np
import pytest
from gridworld_lab.model import load, save
from gridworld_lab.model.commands import terminal
from gridworld_lab.model.files.gallery import gallery, lessons
from gridworld_lab.model.reports import Report
from PIL import Image

from .model.test_published import CASES
from .support.processes import run
from .support.worlds import world


def test_list(command):
    assert [line.split()[0] for line in command("list").out.splitlines()] == [*gallery(), *lessons()]
    assert {case["name"] for case in CASES} < {entry["name"] for entry in command("list", "--json").json["worlds"]}


def test_solve_prints_strict_json(command, tmp_path):
    save(world([".#SG"], gamma=1, rewards={"step": -1}), tmp_path / "w.json")
    printed = command("solve", tmp_path / "w.json", "--json").json
    assert printed["values"] == [["-inf", None, 1, 0]] and printed["start_value"] == 1
    assert printed["q"]["left"] == [["-inf", None, 0, None]]
    assert printed["best_actions"] == [[["up", "right", "down", "left"], None, ["right"], None]]
    assert printed["policy"] == [["up", None, "right", None]]
    assert "loop through (0, 0) costs 1 a step" in command("solve", tmp_path / "w.json").out


@pytest.mark.parametrize(
    "text", ["→ ↓\n→ G", "right,down\nright,", "[[1, 2], [1, 0]]", '{"policy": [["right", "down"], ["right", null]]}']
)
def test_a_policy_from_a_file(command, tmp_path, text):
    save(world(["S.", ".G"], gamma=0.5), tmp_path / "w.json")
    (tmp_path / "policy.txt").write_text(text, "utf-8")
    printed = command("solve", tmp_path / "w.json", "--policy", tmp_path / "policy.txt", "--json").json
    assert printed["values"] == [[0.5, 1], [1, 0]]


def test_what_solve_prints_can_be_read_back_as_a_policy(command, tmp_path):
    for name, policy in [("book-grid", "optimal"), ("discount-quiz", "softmax:2"), ("two-corners", "uniform")]:
        first = command("solve", name, "--policy", policy, "--json")
        (tmp_path / "p.json").write_text(first.out)
        again = command("solve", name, "--policy", tmp_path / "p.json", "--json").json
        assert again["start_value"] == pytest.approx(first.json["start_value"])


def test_rollout(command):
    printed = command("rollout", "frozen-lake-4x4", "--gamma", 1, "--episodes", 20_000, "--seed", 5, "--json").json
    assert printed["mean_return"] == pytest.approx(0.74, abs=4 * printed["standard_error"])
    assert sum(printed["outcomes"].values()) == 20_000 and printed["outcomes"]["truncated"] > 0
    assert command("rollout", "book-grid", "--json").json["outcomes"]["exit"] == 0  # leaving a goal is a goal
    assert (
        command("rollout", "pond").out == command("rollout", "pond").out != command("rollout", "pond", "--seed", 1).out
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("solve pnod", 'did you mean "pond"'),
        ("solve pond --gamma 2", "--gamma: gamma is 2"),
        ("solve pond --gamma nan", "not a number"),
        ("solve pond --sweeps -1", "0 or more"),
        ("solve pond --policy greedy", 'no policy "greedy"'),
        ("solve .", "cannot be read"),
        ("rollout pond --episodes 0", "from 1 to"),
        ("rollout pond --seed -1", "seed is -1"),
        ("export pond -o figure.bmp", "must name a format"),
        ("export pond -o /no/such/folder/v.csv", "cannot be written"),
        ("slove pond", "is not a command"),
    ],
)
def test_bad_input_is_a_message_and_status_2(command, arguments, message):
    ran = command(*arguments.split())
    assert (ran.status, ran.out) == (2, "") and message in ran.err


def test_with_nowhere_to_start_a_rollout_is_refused(command, tmp_path):
    save(world(["#G"]), tmp_path / "w.json")
    assert "nowhere to start" in command("rollout", tmp_path / "w.json").err


def test_csv_never_holds_a_formula(command, tmp_path):
    save(world(["S.G"], gamma=0.5, cells=[{"at": [0, 0], "name": "=cmd()"}]), tmp_path / "w.json")
    tables = {}
    for table in ("values", "q", "policy", "trajectories"):
        assert command("export", tmp_path / "w.json", "-o", tmp_path / "t.csv", "--table", table).status == 0
        tables[table] = next(csv.DictReader(io.StringIO((tmp_path / "t.csv").read_text("utf-8-sig"))))
        assert "'=cmd() (0, 0)" in tables[table].values()
    assert (tables["values"]["value"], tables["q"]["left"], tables["policy"]["action"]) == ("0.5", "0.25", "right")


def test_the_arrays_give_the_published_values(command, tmp_path):
    for name, start_value in [("cliff-walking", -13), ("four-by-three-3rd", 0.705)]:
        command("export", name, "-o", tmp_path / "m.npz")
        with np.load(tmp_path / "m.npz") as file:  # Windows replaces no file that is open
            arrays = dict(file)
        values = np.zeros(len(arrays["start"]))
        for _ in range(200):
            q = np.where(arrays["offered"], arrays["R"] + arrays["gamma"] * arrays["P"] @ values, -np.inf)
            values = np.where(arrays["offered"].any(axis=1), q.max(axis=1), 0)
        assert arrays["start"] @ values == pytest.approx(start_value, abs=5e-4)
        assert arrays["P"].sum(axis=2) == pytest.approx(1)
    save(world(["." * 40] * 40), tmp_path / "w.json")
    command("export", tmp_path / "w.json", "-o", tmp_path / "m.npz")
    assert len(np.load(tmp_path / "m.npz")["P_indptr"]) == 1600 * 4 + 1


def test_export_never_overwrites_its_source(command, tmp_path):
    (tmp_path / "map.csv").write_text("S,.,G")
    assert command("export", tmp_path / "map.csv", "-o", tmp_path / "map.csv").status == 2
    assert command("export", tmp_path / "map.csv", "-o", tmp_path / "map.json").status == 0
    assert load(tmp_path / "map.json") == load(tmp_path / "map.csv")


def test_pictures_need_no_display(tmp_path):
    save(world(["S.G"], name="a\x07<b>", gamma=0.5), tmp_path / "w.json")
    for name, *options in (["w.svg"], ["w.png", "--blank"], ["w.gif", "--animate", "value-iteration"]):
        assert run("export", tmp_path / "w.json", "-o", tmp_path / name, *options).returncode == 0
    assert "0.50" in {node.text for node in ElementTree.parse(tmp_path / "w.svg").iter()}
    assert Image.open(tmp_path / "w.png").width > 500 and Image.open(tmp_path / "w.gif").n_frames == 3


def test_solve_loads_no_qt_and_suits_an_ascii_terminal():
    ran = run("solve", "book-grid", PYTHONIOENCODING="ascii", PYTHONPROFILEIMPORTTIME="1")
    assert "gamma = 0.9" in ran.stdout and ">  >  >  x" in ran.stdout and "PySide6" not in ran.stderr
    assert "model.marking" not in ran.stderr  # which is slow to load
    assert json.loads(run("solve", "teleport-grid", "--json", PYTHONIOENCODING="ascii").stdout)["values"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_editor_says_that_it_needs_a_display():
    ran = run()
    assert ran.returncode == 2 and "needs a display" in ran.stderr


def test_export_never_overwrites_its_policy(command, tmp_path):
    command("export", "pond", "-o", tmp_path / "p.csv", "--table", "policy")
    before = (tmp_path / "p.csv").read_bytes()
    assert command("export", "pond", "--policy", tmp_path / "p.csv", "-o", tmp_path / "." / "p.csv").status == 2
    assert (tmp_path / "p.csv").read_bytes() == before


def test_a_blank_worksheet_is_still_a_worksheet(tmp_path):
    for name, *options in (["plain.pdf"], ["blank.pdf", "--blank"]):
        assert run("export", "book-grid", "-o", tmp_path / name, "--sheet", "worksheet", *options).returncode == 0
    assert (tmp_path / "plain.pdf").stat().st_size == (tmp_path / "blank.pdf").stat().st_size
    assert run("export", "book-grid", "-o", tmp_path / "k.pdf", "--sheet", "answer-key", "--blank").returncode == 2


def test_a_pipe_loses_no_name_and_no_direction(tmp_path):
    """Windows gives a pipe an old code page, as the C locale does here."""
    for name in ("Łukasz.csv", "Zoë.csv"):
        (tmp_path / name).write_text("0.5,1,0\n")
    (tmp_path / "w.txt").write_text("S.G")
    script = "import sys; sys.stdout.reconfigure(encoding='cp1252'); from gridworld_lab.main import main; main()"
    piped = run("-c", script, "check", "w.txt", ".", program=[sys.executable], cwd=tmp_path).stdout
    assert "Łukasz" in piped and "Zoë" in piped
    assert "\\u0141ukasz" in run("check", "w.txt", ".", cwd=tmp_path, PYTHONIOENCODING="ascii").stdout
    (tmp_path / "king.json").write_text(
        '{"version": 1, "map": ["...", ".G.", "..."], "moves": 8, "slip": {"forward": 1}}'
    )
    words = run("solve", "king.json", cwd=tmp_path, PYTHONIOENCODING="ascii").stdout.split()
    assert [word for word in words if word in ("NE", "SE", "SW", "NW")] == ["SE", "SW", "NE", "NW"]


@pytest.mark.parametrize(
    ("arguments", "needed", "slow"),
    [
        (["--version"], "commands.options", ["commands.exporting", "commands.grading", "numba"]),
        (["export", "maze", "-o", "v.csv"], "numba", ["commands.handouts", "algorithms.sarsa", "PySide6"]),
    ],
)
def test_only_what_is_needed_is_loaded(arguments, needed, slow, tmp_path):
    imports = run(*arguments, cwd=tmp_path, PYTHONVERBOSE="1").stderr
    assert [name for name in (needed, *slow) if f"{name}' #" in imports] == [needed]


def test_a_curve_is_printed_as_the_very_numbers_that_it_holds():
    curves = {"mixed": [0.1 + 0.2, 1e-7, 1e22, -3.0], "flat": [2.5] * 25_000 + [1], "none": [], "lost": [np.inf] * 2}
    rng = np.random.default_rng(0)
    curves["counts"], curves["large counts"] = (rng.integers(-n, n, 25_000).astype(float).tolist() for n in (9, 10**6))
    curves["repeating"], curves["never repeating"] = (
        rng.choice([0.1, -2, 3e-9], 25_000).tolist(),
        rng.random(999).tolist(),
    )
    arrays = {name: np.array(curve) for name, curve in (curves | {"gap": [1.0, np.nan, -np.inf]}).items()}
    printed = "".join(Report(str, lambda: arrays | {'a "name"': "x,y"}).json())
    expected = curves | {"lost": ["inf"] * 2, "gap": [1, None, "-inf"], 'a "name"': "x,y"}
    assert json.loads(printed, parse_constant=pytest.fail) == expected


def test_rollout_tells_the_exact_figures_before_a_sample_that_would_take_hours(command, tmp_path, monkeypatch):
    def interrupt_on_reading(remark):
        told.append(" ".join(remark.split()))
        raise KeyboardInterrupt

    told = []
    monkeypatch.setattr(terminal, "tell", interrupt_on_reading)
    trapped = world(["SG#S"], gamma=0.5, rewards={"step": -1, "goal": -1}, max_steps=10**6)
    save(trapped, tmp_path / "w.json")
    assert command("rollout", tmp_path / "w.json", "--episodes", 4).status == 0 and not told
    assert command("rollout", tmp_path / "w.json", "--episodes", 1000, "--json")[:2] == (130, "")
    assert "Expected discounted return −1.5 " in told[0] and "Cut off at 1,000,000 steps 50%" in told[0]
