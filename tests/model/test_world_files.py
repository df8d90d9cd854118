"""Reading and writing world files."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest
from gridworld_lab.model import InputError, load, save
from gridworld_lab.model.files.gallery import RESOURCES, gallery
from gridworld_lab.model.files.json_out import world_to_json
from gridworld_lab.model.files.schema import json_schema

from ..support.worlds import world

DATA = Path(__file__).parents[1] / "data"
WORLD_FIXTURES = [
    DATA / f"version-1-{kind}.json" for kind in ("boxes", "draft", "grid", "items", "parameters", "positions", "table")
]


def file(**keys):
    return json.dumps({"version": 1, "map": ["S.", "#G"]} | keys)


def cell(**keys):
    return file(cells=[{"at": [0, 0]} | keys])


# From 3.13 on, Python names this cause itself.
TRAILING_COMMA = (
    "line 2, column 14: not valid JSON (Illegal trailing comma"
    if sys.version_info >= (3, 13)
    else "line 3, column 1: JSON allows no comma before a closing bracket"
)
REFUSALS = [
    (file(gama=0.5), 'unknown key "gama"; did you mean "gamma"?'),
    (file(version=2), "version is 2"),
    (file(version=True), "version"),
    ('{"map": ["S"]}', 'the key "version" is missing'),
    (file(gamma=float("nan")), "gamma is NaN"),
    (file(gamma=1.01), "gamma is 1.01"),
    (file(gamma=True), "gamma: should be a number, not true"),
    (file(map=["S.", "G"]), "map row 1 has 1 cells but row 0 has 2"),
    (file(map=["S?"]), 'map row 0, column 1: unknown letter "?"'),
    (file(map=[]), "map is 0 × 0"),
    (file(map=["." * 1001]), "limit of 1000 × 1000"),
    (file(slip={"forward": 0.8, "left": 0.1}), "slip: the chances sum to 0.9, not 1"),
    (file(slip={"forward": 1.2, "left": -0.2}), "slip.forward: 1.2 is not a chance"),
    (file(slip={"forward": "1/0"}), 'slip.forward: "1/0" divides by zero'),
    (file(slip={"forward": "1e999999999"}), "slip.forward"),
    (file(rewards={"goal": 2e12}), "rewards.goal is 2e+12, past the limit"),
    (file(rewards={"goal": 10**400}), "rewards.goal"),
    (file(moves=6), "moves: should be 2, 4 or 8, not 6"),
    (file(max_steps=0), "max_steps is 0"),
    (file(policy="mine"), 'there is none named "mine"'),
    (cell(at=[2, 0], reward=1), "cells, at [2, 0]: the position is off the 2 × 2 grid"),
    (cell(at=[-1, 10**30], reward=1), "off the 2 × 2 grid"),
    (cell(at=[5, 5]), "off the grid"),
    (cell(at=[0]), "cells[0].at: it needs two numbers"),
    (cell(at=[1, 0], reward=1), "a wall cell takes no reward"),
    (cell(at=[1, 1], exit=1), "a goal cell takes no exit"),
    (cell(at=[0, 1], start_weight=1), "a floor cell takes no start_weight"),
    (cell(start_weight=0), "cells[0]: start_weight is 0"),
    (cell(teleport={"to": [1, 0]}), "the teleport's target is a wall or a cliff"),
    (cell(wind=[0.5, 0]), "cells[0].wind[0]: should be a whole number"),
    (cell(colour="red"), 'cells[0]: unknown key "colour"'),
    (file(cells=[{"at": [0, 0]}] * 2), "cells[1]: [0, 0] already has an entry"),
    (file(cells=[{}] * 250_001), "past the limit of 250,000"),
    ('{"version": 1, "map": ["S"], "map": ["G"]}', 'the key "map" is given twice'),
    ('{"version": 1,\n "map": ["S"],\n}', TRAILING_COMMA),
    ('{"version": 1, "slip": {"forward": 1/3}}', 'a fraction needs quotes, like "1/3"'),
    ("{'version': 1}", "straight double quotes"),
    ('{"map": ' + "[" * 100_000, "nested too deeply"),
    ('{"gamma": ' + "9" * 5000 + "}", "thousands of digits"),
]


@pytest.mark.parametrize(("text", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_a_refusal_names_place_and_cause(tmp_path, text, message):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(InputError) as refusal:
        load(tmp_path / "bad.json")
    assert message in str(refusal.value) and "bad.json" in str(refusal.value)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.json").open("wb") as huge:
        huge.truncate(65 * 2**20)
    with pytest.raises(InputError, match="64 MB"):
        load(tmp_path / "huge.json")


def test_ordinary_input_is_accepted_and_saved_as_typed():
    typed = world(["sf", "hg"], slip={"forward": 0.333, "left": 0.333, "right": "1/3"})
    assert typed.map == ["S.", "HG"] and sum(typed.slip.chances) == pytest.approx(1, abs=1e-15)
    assert '"forward": 0.333, "left": 0.333, "right": "1/3"' in world_to_json(typed).decode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(tmp_path, encoding):
    text = gallery()["teleport-grid"].read_text("utf-8").replace("\n", "\r\n")
    (path := tmp_path / "leçon à moi.json").write_bytes(text.encode(encoding))
    assert load(path) == load("teleport-grid")


@pytest.mark.parametrize("path", [*gallery().values(), *WORLD_FIXTURES], ids=lambda path: path.stem)
def test_load_then_save_changes_no_byte(path):
    assert world_to_json(load(path)) == path.read_bytes()


def test_the_version_1_fixtures_use_every_key():
    text = "".join(path.read_text("utf-8") for path in WORLD_FIXTURES)
    keys = {key for shape in json_schema()["$defs"].values() for key in shape.get("properties", ())}
    assert {key for key in keys if f'"{key}":' not in text} == set()


def test_the_shipped_schema_is_current():
    assert json.loads((RESOURCES / "world.schema.json").read_bytes()) == json_schema()


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_save_that_fails_half_way_leaves_the_old_file(tmp_path, monkeypatch, step):
    def full_disk(*arguments):
        raise OSError(28, "No space left on device")

    save(load("maze"), tmp_path / "world.json")
    monkeypatch.setattr(os, step, full_disk)
    with pytest.raises(InputError, match="No space left"):
        save(load("pond"), tmp_path / "world.json")
    assert load(tmp_path / "world.json") == load("maze") and len(list(tmp_path.iterdir())) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs Unix's links, permissions and pipes")
def test_saving_keeps_links_and_permissions_and_spares_what_is_no_file(tmp_path):
    real, link, pipe = tmp_path / "real.json", tmp_path / "link.json", tmp_path / "pipe.json"
    save(load("maze"), real)
    real.chmod(0o600)
    link.symlink_to(real)
    save(load("pond"), link)
    assert link.is_symlink() and load(real) == load("pond") and stat.S_IMODE(real.stat().st_mode) == 0o600
    os.mkfifo(pipe)
    with pytest.raises(InputError, match="not an ordinary file"):
        save(load("pond"), pipe)


def test_a_read_only_file_is_not_replaced(tmp_path, monkeypatch):
    save(load("maze"), tmp_path / "world.json")
    monkeypatch.setattr(os, "access", lambda *_: False)  # tests may run as root, who can write anything
    with pytest.raises(InputError, match="read-only"):
        save(load("pond"), tmp_path / "world.json")
