"""Maps in."""

import pytest
from gridworld_lab.model import InputError, Kind, load, solve
from gridworld_lab.model.files.opening import open_content

from ..support.worlds import world

CLEAN = world(["#S.W", "#.H.", "C..G"])
FORMS = {
    "letters": "#S.W\n#.H.\nC..G\n",
    "spaced": "# S . W\n# . H .\nC . . G",
    "lower case, indented": "  #s.w\n  #.h.\n  c..g",
    "empty rows and a title": "My little pond\n\n#S.W\n\n#.H.\nC..G\n\n",
    "a comment for a title": "# Lesson three\n#S.W\n#.H.\nC..G",
    "list": "desc = [\n  '#S.W',  # top\n  \"#.H.\",\n  'C..G',\n]",
    "nested list": "[['#','S',' ','W'], ['#','_','H','.'], ['C','.','.','G']]",
    "json list": '["#S.W", "#.H.", "C..G"]',
    "csv": "#,S,.,W\n#,.,H,.\nC,.,.,G\n",
    "blank floor": "#,S,,W\n#,,H,\nC,,,G\n",
    "semicolons": 'sep=;\nPond;;;;\n;;;;\n"#";"S";".";"W";\n#;.;H;.;\n;;;;\nC;.;.;G;\n',
    "tabs": "#\tS\t\tW\n#\t\tH\t\nC\t\t\tG",
    "numbered": ",0,1,2,3\n0,#,S,.,W\n1,#,.,H,.\n2,C,.,.,G",
    "lettered": ",A,B,C,D\n1,#,S,.,W\n2,#,.,H,.\n3,C,.,.,G",
    "remarks": "#S.W   (S: start)\n#.H.   (H: hole, fatal)\nC..G",
    "words": "wall,start,floor,water\nwall,floor,hole,floor\ncliff,floor,floor,goal",
    "markdown": "| # | S | . | W |\n|---|---|---|---|\n| # | . | H | . |\n| C | . | . | G |",
}


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_world(tmp_path, form, encoding):
    (tmp_path / "map.txt").write_bytes(FORMS[form].replace("\n", "\r\n").encode(encoding))
    assert load(tmp_path / "map.txt") == CLEAN


def test_only_a_map_written_with_f_is_a_frozen_lake():
    lake = open_content('["SFFF", "FHFH", "FFFH", "HFFG"]')
    assert lake.world.replace(gamma=0.99, max_steps=100).same_dynamics(load("frozen-lake-4x4"))
    assert "FrozenLake" in lake.notice
    assert open_content('["S.", "HG"]').world == world(["S.", "HG"])


def test_a_lake_that_is_not_slippery():
    assert open_content('gym.make("FrozenLake-v1", desc=["SF", "HG"], is_slippery=False)').world.slip.forward == 1


def test_a_maze_drawn_with_spaces():
    assert open_content("#####\n#S  #\n# #G#\n#####").world.map == ["#####", "#S..#", "#.#G#", "#####"]


def test_blank_edges_that_could_be_floor_are_mentioned():
    assert "empty rows or columns" in open_content("S\t\t#\n\t\tG\n\t\t\n").notice


def test_a_number_is_a_terminal_cell_with_that_reward():
    grid = open_content("_ _ _ 0.5\n_ # S -100").world
    assert grid.map == ["...G", ".#SH"] and (grid.reward((0, 3)), grid.reward((1, 3))) == (0.5, -100)
    assert solve(grid).start_value == pytest.approx(0.45)
    assert open_content("_;_;_;0,5\n_;#;S;-100").world == grid


@pytest.mark.parametrize("text", ["0 1\n0 2", "01\n02", "[[0, 1], [0, 2]]", "0,1\n0,2"])
def test_bare_numbers_are_never_guessed(text):
    with pytest.raises(InputError, match="legend"):
        open_content(text)
    assert open_content(text, {"0": Kind.FLOOR, "1": Kind.WALL, "2": Kind.GOAL}).world.map == [".#", ".G"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S.X.\n...G", 'line 1, cell 3: "X" is not a kind of cell'),
        ("Sxx\n...\n..G", 'line 1, cell 2: "X"'),
        ("S.. top row\n...\n..G", "line 2 has 3 cells but line 1|line 1, cell 1"),
        ("S...\n..G", "line 2 has 3 cells but line 1 has 4"),
        ("S..\n...G", "line 2 has 4 cells but line 1 has 3"),
        ("S,,\n,,\n,,G", "line 2 is empty"),
        ("S . 1e13", "past the limit"),
        ("['S.', '.G'", "never closed"),
        ("." * 1001, "limit of 1000 × 1000"),
        ("", "no map"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        open_content(text)


def test_a_map_on_a_sheet_of_a_workbook(tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    book.active.append(["Notes on this map, and no map"])
    for row in ([], [None, "S", None, "#"], [None, "wall", None, "G"]):
        (book["Map"] if "Map" in book else book.create_sheet("Map")).append(row)
    book.save(tmp_path / "map.xlsx")
    assert load(tmp_path / "map.xlsx").map == ["S.#", "#.G"]
