"""Trajectories as CSV: what they hold, and that they are written as they are played."""

import codecs
import csv
import io
import subprocess
import tracemalloc

import pytest
from gridworld_lab.model import InputError, change, load, make, rollout, sample, save, save_trajectories
from gridworld_lab.model.basics.progress import Cancelled
from gridworld_lab.model.files import trajectories

from ..support.processes import MAIN

CLIFF = load("cliff-walking")
OF_THE_CLIFF = ["export", "cliff-walking", "--table", "trajectories", "--policy", "uniform", "--episodes"]


def written(world, *policy, **options):
    save_trajectories(world, file := io.BytesIO(), *policy, **options)
    return file.getvalue()


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_an_episode_worked_by_hand():
    assert written(make(["S.G"], gamma=0.5, rewards={"step": -1, "goal": 8})) == (
        b"episode,t,state,action,slip,next_state,reward,total,discounted_return,return_to_go,ending\r\n"
        b'0,0,"(0, 0)",right,forward,"(0, 1)",-1.0,-1.0,-1.0,3.0,\r\n'
        b'0,1,"(0, 1)",right,forward,"(0, 2)",8.0,7.0,3.0,8.0,goal\r\n'
    )


@pytest.mark.parametrize("name", ["cliff-walking", "book-grid", "recycling-robot"])
def test_the_rows_are_the_sampled_episodes_wherever_the_blocks_end(name, monkeypatch):
    world = change(load(name), gamma=0.9, max_steps=30)
    whole = written(world, "uniform", episodes=12, seed=3)
    monkeypatch.setattr(trajectories, "_ROWS_A_BLOCK", 7)
    assert written(world, "uniform", episodes=12, seed=3) == whole
    batch = sample(world, "uniform", episodes=12, seed=3)
    for number, length in enumerate(batch.lengths):
        rows = [row for row in rows_of(whole) if row["episode"] == str(number)]
        episode, rewards = rollout(world, "uniform", seed=3, number=number), [float(row["reward"]) for row in rows]
        assert [int(row["t"]) for row in rows] == list(range(length))
        assert [row["ending"] for row in rows] == [""] * (length - 1) + [episode.ending]
        assert [row["action"] for row in rows] == [episode.mdp.actions[action] for action in episode.actions]
        names = list(map(episode.problem.target_name, episode.states.tolist()))
        assert [row["state"] for row in rows] == names[:-1] and [row["next_state"] for row in rows] == names[1:]
        assert float(rows[-1]["total"]) == pytest.approx(batch.totals[number])
        assert float(rows[-1]["discounted_return"]) == pytest.approx(batch.returns[number])
        to_go = [sum(0.9**k * reward for k, reward in enumerate(rewards[t:])) for t in range(length)]
        assert [float(row["return_to_go"]) for row in rows] == pytest.approx(to_go)


def test_typed_names_stay_text_and_excel_is_told_of_accents():
    steps = [("=1+1", "@go", 'a "b", c'), ('a "b", c', "-on", "Łódź")]
    table = make(transitions=[{"from": a, "action": by, "to": b, "p": 1} for a, by, b in steps], start={"=1+1": 1})
    assert [(row["state"], row["action"], row["next_state"]) for row in rows_of(written(table))] == [
        ("'=1+1", "'@go", 'a "b", c'),
        ('a "b", c', "'-on", "Łódź"),
    ]
    grid = make(["S.G"], cells=[{"at": [0, 2], "name": "café"}])
    assert written(table).startswith(codecs.BOM_UTF8) and written(grid).count(codecs.BOM_UTF8) == 1


def test_ten_times_the_episodes_take_no_more_memory(tmp_path, monkeypatch):
    def peak(episodes):
        tracemalloc.start()
        try:
            save_trajectories(CLIFF, tmp_path / "t.csv", "uniform", episodes=episodes)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr(trajectories, "_ROWS_A_BLOCK", 500)
    written(CLIFF, "uniform")  # loads the kernels
    assert peak(50) < 1.5 * peak(5)


def test_cancelling_part_way_leaves_the_old_file_and_nothing_else(tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "t.csv").write_text("old")

    def stop_half_way(share):
        if share > 0.5:
            assert max(file.stat().st_size for file in folder.iterdir()) > 500_000
            raise Cancelled

    with pytest.raises(Cancelled):
        save_trajectories(CLIFF, folder / "t.csv", "uniform", episodes=60, progress=stop_half_way)
    assert [file.read_text() for file in folder.iterdir()] == ["old"]


def test_a_file_and_a_pipe_get_the_same_bytes(command, tmp_path):
    size = command(*OF_THE_CLIFF, 3, "-o", tmp_path / "t.csv", "--json").json["bytes"]
    expected = written(CLIFF, "uniform", episodes=3)
    assert (tmp_path / "t.csv").read_bytes() == expected and size == len(expected)
    assert command(*OF_THE_CLIFF, 3, "-o", "-").out.encode() == expected


def test_a_reader_gets_the_first_rows_of_billions_and_may_then_stop():
    arguments = [*MAIN, *OF_THE_CLIFF, "10000000", "-o", "-"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        try:
            first = running.stdout.read(500)
            running.stdout.close()
            assert running.wait(120) == 0 and running.stderr.read() == b""
        finally:
            running.kill()
    assert first == written(CLIFF, "uniform")[:500]


def test_what_is_refused_is_refused_before_any_row(command, tmp_path):
    save(make(["#G"]), tmp_path / "w.json")
    for world, option, message in [
        (tmp_path / "w.json", "--seed=0", "nowhere to start"),
        ("pond", "--episodes=0", "episodes is 0"),
        ("pond", "--json", "cannot go with --json"),
        ("pond", "--animate=crowd", "is a .gif"),
    ]:
        ran = command("export", world, "--table", "trajectories", "-o", "-", option)
        assert (ran.status, ran.out) == (2, "") and message in ran.err
    with pytest.raises(InputError, match="open for text"):
        save_trajectories(CLIFF, io.StringIO())
