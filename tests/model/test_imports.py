"""Maps in."""

import gymnasium
import openpyxl
import pytest
from gridworld_lab.model import InputError, Kind, change, from_gymnasium, load, save, solve
from gridworld_lab.model.files.map_symbols import NeedsLegend, parse_legend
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


def test_a_number_is_a_terminal_cell_with_that_reward():
    grid = open_content("_ _ _ 0.5\n_ # S -100").world
    assert grid.map == ["...G", ".#SH"] and (grid.reward((0, 3)), grid.reward((1, 3))) == (0.5, -100)
    assert solve(grid).start_value == pytest.approx(0.9**2 * 0.5)  # CS188 pays on the exit, a step after arriving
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
    book = openpyxl.Workbook()
    book.active.append(["Notes on this map, and no map"])
    for row in ([], [None, "S", ".", "#"], [None, "wall", ".", "G"]):
        (book["Map"] if "Map" in book else book.create_sheet("Map")).append(row)
    book.save(tmp_path / "map.xlsx")
    assert load(tmp_path / "map.xlsx").map == ["S.#", "#.G"]


@pytest.mark.parametrize(
    ("text", "legend", "rows"),
    [
        ("S  # \n## # \nG    ", None, ["S..#.", "##.#.", "G...."]),
        ("S  #\n## #\nG", None, ["S..#", "##.#", "G..."]),
        (" #  G\n # # \nS  # ", None, [".#..G", ".#.#.", "S..#."]),
        ("A maze\n\nS# \n   \n #G\n", None, ["S#.", "...", ".#G"]),
        ("S   G", None, ["S...G"]),
        ("# # # # #\n# S   G #\n# # # # #", None, ["#####", "#S.G#", "#####"]),
        ("    #####  \n    #S G#\n\n    #####", None, ["#####", "#S.G#", "#####"]),
        ("S # G\n# # #", None, ["S#G", "###"]),
        ("XXXXX\nXS GX\nXXXXX", "X=wall", ["#####", "#S.G#", "#####"]),
        ("%%%%%\n%P .%\n%%%%%", "%=wall,P=start,.=goal", ["#####", "#S.G#", "#####"]),
        ("+-+-+\n|S G|\n+-+-+", "+=wall,-=wall,|=wall", ["#####", "#S.G#", "#####"]),
        ("####\n#@$#\n####", "@=start,$=goal", ["####", "#SG#", "####"]),
        ("2,4\nS..#\n#..F", "F=goal", ["S..#", "#..G"]),
        ("2 3\n0 1 0\n2 0 3", "0=floor,1=wall,2=start,3=goal", [".#.", "S.G"]),
        ("S,0,1\n1,0,G", "0=floor,1=wall", ["S.#", "#.G"]),
        ("type octile\nheight 2\nwidth 4\nmap\n..@.\n....", "@=wall", ["..#.", "...."]),
    ],
)
def test_mazes_as_they_are_drawn(text, legend, rows):
    assert open_content(text, legend and parse_legend(legend)).world == world(rows)


@pytest.mark.parametrize(
    "text",
    [
        "S,0,1\n1,0,G",
        "S01\n10G",
        "S,,1\n1,,G",
        "S 0 -1\n-1 0 G",
        "S.1\n1.1\n1.2",
        "S..F",
        "XXXX\nXS X\nX GX\nXXXX",
        "#P.#",
    ],
)
def test_symbols_that_could_mean_anything_need_a_legend(text):
    with pytest.raises(NeedsLegend, match="legend"):
        open_content(text)


def test_a_legend_that_leaves_a_number_out_is_not_enough():
    with pytest.raises(NeedsLegend, match="what 1 stand"):
        open_content("S,0,1\n0,0,G", parse_legend("0=floor"))


def test_the_book_grid_of_cs188_has_its_published_value():
    grid = open_content("[[' ',' ',' ',+1],[' ','#',' ',-1],['S',' ',' ',' ']]").world
    noisy = change(grid, slip={"forward": 0.8, "left": 0.1, "right": 0.1})
    assert solve(noisy).start_value == pytest.approx(0.49, abs=0.005)


@pytest.mark.parametrize(
    "arguments",
    [
        "success_rate=0.8, reward_schedule=(10, -5, -1)",
        "success_rate=1.0/2.0,\n  # is_slippery=False,\n  max_episode_steps=7",
        "is_slippery=False, success_rate=0.5, reward_schedule=[1, -1, 0]",
    ],
)
def test_a_pasted_frozen_lake_is_the_one_that_gymnasium_makes(arguments):
    call = f'gym.make("FrozenLake-v1", desc=["SFH", "FFG"], {arguments})'
    theirs, ours = eval(call, {"gym": gymnasium}), open_content(f"env = {call}").world
    assert solve(ours).start_value == pytest.approx(solve(from_gymnasium(theirs)).start_value)
    assert ours.max_steps == (7 if "max_episode_steps" in arguments else 1000)


def test_an_argument_that_is_not_written_out_is_refused():
    with pytest.raises(InputError, match="success_rate"):
        open_content('gym.make("FrozenLake-v1", desc=["SF", "HG"], success_rate=rate)')


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<map width="2">\n</map>',
        "discount: 0.5\nvalues: reward\nstates: a b\nT: go : a : b 1.0\nR: go : a : * : * 2",
        "Dear class,\n\nthe homework is due on Friday.",
        "name,mark\nfirst student,3\nsecond student,5",
        "import numpy as np\nvalues = np.zeros(16)\nprint(values)",
        "\n".join(",".join(str(row * 7 + column / 8) for column in range(5)) for row in range(5)),
        b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
    ],
)
def test_a_file_that_is_no_map_is_told_so(content):
    with pytest.raises(InputError, match="not a map"):
        open_content(content)


def test_an_editors_schema_key_is_kept(tmp_path):
    save(open_content('{"$schema": "world.schema.json", "version": 1, "map": ["S.G"]}').world, tmp_path / "w.json")
    assert '"$schema": "world.schema.json"' in (tmp_path / "w.json").read_text()


def test_box_puzzles_follow_the_sok_format():
    plain = open_content("#######\n#@ $ .#\n#######").world
    for text in ("7#|#p-b-.#|7#", "7#|#@-$(-).#|2(3(#))#|", "3(2#)#\n#@_$_.#  ; the only row\n7#"):
        assert open_content(text).world == plain
    assert open_content("#####\n#Pb-#\n#-B-#\n#####").world.targets == ((1, 1), (2, 2))
    parted = open_content("#####\n#@$.#\n#####\n-\n#####\n#####")
    assert parted.world.shape == (6, 5) and len(parted.levels) == 1


def test_titles_and_faulty_levels_leave_the_others_their_numbers():
    def level(steps):
        return f"{steps + 4}#\n#@${steps - 1}-.#\n{steps + 4}#"

    text = "\n\n".join(
        [
            f":: a remark\nCollection: Corridors\n\n#1\n{level(1)}\nAuthor: nobody\nand a note",
            "Level 2: mistyped\n#####\nx@$.#\n#####",
            "6#|#@$2(-.#|6#",
            f"{level(2)}\n\nAuthor: nobody\nTitle: Four\n\nSolution\nrrRRuuddll",
            f"#########\n#########\n\nTitle: Five\nAuthor: nobody\n{level(3)}",
        ]
    )
    assert open_content(text).levels == ("#1", "Level 2: mistyped", "", "Four", "Five")
    assert [solve(open_content(text, level=number).world).start_value for number in (1, 4, 5)] == [-1, -2, -3]
    for number, cause in ((2, 'level 2: line 13: "x"'), (3, "level 3: .* never closed")):
        with pytest.raises(InputError, match=cause):
            open_content(text, level=number)
