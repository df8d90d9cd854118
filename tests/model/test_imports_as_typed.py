"""Maps as people really save and type them: each is read as it was meant, or refused with its place and cause."""

import io

import openpyxl
import pytest
from gridworld_lab.model import InputError, solve
from gridworld_lab.model.files.map_symbols import NeedsLegend, parse_legend
from gridworld_lab.model.files.opening import open_content
from openpyxl.styles import Border, PatternFill, Side

CODES = "0=floor,1=wall,2=start"
MAKE = 'env = gym.make("FrozenLake-v1", '
BOOK = ["...G", ".#.H", "S..."]


def read(content, legend=None):
    return open_content(content, legend and parse_legend(legend)).world


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        # Blank edges
        (",,\n,#,\nS,#,G", ["...", ".#.", "S#G"]),
        (",,\nS,#,G", ["...", "S#G"]),
        (",,,,\n,#,,,\n,#,1,#,10\nS,,,,\n-10,-10,-10,-10,-10", [".....", ".#...", ".#G#G", "S....", "HHHHH"]),
        ("\tS\t#\n\t#\tG", [".S#", ".#G"]),
        (",,,,\n,S,.,#,\n,.,.,G,\n,,,,", ["S.#", "..G"]),
        (",,,,,\n,#,#,#,#,#\n,#,S,,G,#\n,#,#,#,#,#\n,,,,,", ["#####", "#S.G#", "#####"]),
        ("My pond,,\nS,,#\n,,G", ["S.#", "..G"]),
        ("||#|G|\n|S|||", [".#G", "S.."]),
        ("|#|G\nS||", [".#G", "S.."]),
        # Lists
        ('["S  #","  #G"]', ["S..#", "..#G"]),
        ('[["S  #"],["  #G"]]', ["S..#", "..#G"]),
        ('["    ","  S#","  #G"]', ["....", "..S#", "..#G"]),
        (
            'maze = ["#######","#S    #","# ### #","#    G#","#######"]',
            ["#######", "#S....#", "#.###.#", "#....G#", "#######"],
        ),
        ('["S . #", ". . G"]', ["S.#", "..G"]),
        ('actions = ["up", "down"]\nmaze = np.array(["S.", ".G"])', ["S.", ".G"]),
        ("Bob's maze:\n[['S' '.']\n ['.' 'G']]", ["S.", ".G"]),
        # Code
        (f'# desc = ["SFFF","FHFH","FFFH","HFFG"]\ndesc = ["SFH","FFG"]\n{MAKE}desc=desc)', ["S.H", "..G"]),
        (f'"""\ndesc = ["SG"]\n"""\ndesc = ["SFG"]\n{MAKE}desc=desc)', ["S.G"]),
        (f'a = ["SG"]\nb = ["SFG"]\n{MAKE}desc=b)\nb = a', ["S.G"]),
        (f'MAPS = {{"4x4": ["SG"], "8x8": ["SFG"]}}\n{MAKE}map_name="8x8")', ["S.G"]),
        (f'MAPS = {{"a": ["SG"], "b": ["SFG"]}}\nname = "b"\n{MAKE}desc=MAPS[name])', ["S.G"]),
        (f'def main():\n    lake = ["SFG"]\n    {MAKE}desc=lake)\n    tqdm(desc="training")', ["S.G"]),
        ('["SFFF"]*2+["FFFG"]', ["S...", "S...", "...G"]),
        ('desc = ["SG"]\ndesc = ["SFG"]', ["S.G"]),
        (f'>>> desc = [\n... "SF",\n... "HG"]\n>>> {MAKE}desc=desc)', ["S.", "HG"]),
        # Numbering
        ("3,.,.,.,+1\n2,.,#,.,-1\n1,S,.,.,.\n,1,2,3,4", BOOK),
        ("3,.,.,+1\n2,.,#,-1\n1,S,.,.\n,1,2,3", ["..G", ".#H", "S.."]),
        ("3 . . . +1\n2 . # . -1\n1 S . . .\n  1 2 3 4", BOOK),
        ("y/x,1,2,3,4\n3,,,,+1\n2,,#,,-1\n1,S,,,", BOOK),
        ("1,2,3,4,\n.,.,.,+1,3\n.,#,.,-1,2\nS,.,.,.,1", BOOK),
        ("0,1,2\nS,.,#\n.,.,G", ["S.#", "..G"]),
        ("1 _ _\n2 _ _\n3 S _", ["G..", "G..", "GS."]),
        (",1,2\nS,,#", [".GG", "S.#"]),
        # Keys
        ("#####\n#S G#\n#####\nS = start, G = goal", ["#####", "#S.G#", "#####"]),
        ("S.W\n..G\n\nKey:\nS: starting point\nW: wall\n. - empty cell", ["S.#", "..G"]),
        ("Legend: X = wall, E = goal\nS,,X\n,,E", ["S.#", "..G"]),
    ],
)
def test_it_is_read_as_it_was_meant(text, rows):
    assert read(text).map == rows


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S,,#\n,,G\n,,", "line 3: a blank edge could be floor or a margin"),
        ("S,,#,\n,,G,", "column 4: a blank edge"),
        (",,,\n,#,#,G\n,S,,#", "line 1, column 1: a blank edge"),
        ("My pond,,\n,,\n,#,\nS,#,G", "line 2: a blank edge"),
        ("  S #\n  ##G", "columns 1 to 2 are blank"),
        ("S,,X,\n,#,,\n,,,G", 'line 1, cell 3: "X"'),
        (",,X,\nS,#,,\n,,,G", 'line 1, cell 3: "X"'),
        ("S,,,Goal!\n,#,,\n,,,H", 'line 1, cell 4: "GOAL!"'),
        (",,,+1 exit\n,#,,-1\nS,,,", 'line 1, cell 4: ".1 EXIT"'),
        ("Start here,,\n,#,\n,,G", 'line 1, cell 1: "START HERE"'),
        ("Lava,,\n,#,\nS,,G", 'line 1, cell 1: "LAVA" .* if the row is a title, delete it'),
        ("S . Goal!\n. # .", 'line 1, cell 3: "GOAL!"'),
        ("S.X\n....\n...G", "line 2 has 4 cells but line 1 has 3"),
        ("#####\n#S  # begin here\n#  G#\n#####", "line 2 has words beside"),
        ("#####\n#S G#\n#####\nFind the way out", "line 4: .* is not a map's row"),
        ("3 . . +1\n2 . # -1\n1 S . .", "the first column: 3, 2, 1 could be numbering or rewards"),
        (". . +1\nS . -1\n1 2 3", "line 3: 1, 2, 3 could be numbering"),
        ("S.G\nG = grass", 'line 2: "grass" is not one of'),
        ("S.G\nG = goal (+10)", "line 2: a key cannot set a reward"),
        ("S = start,,\n,#,\n,,G", "no cell of the map is just S"),
        ('a = ["SG"]\nb = ["SFG"]', "line 1 and line 2 each have a list"),
        ("['S', '.']\n['.', 'G']", "line 1 and line 2 each have a list"),
        ('["S" + "F" * 3, "FFFG"]', "is code, which is not run"),
        ('W, S = "#", "S"\nmaze = [[S, W]]', 'line 2: "s" in the list is code'),
        ('["SF", "FG"][::-1]', "line 1: the map is worked out by code"),
        ('maze = [["S", "."]]\nmaze[0][1] = "G"', "line 2: maze is set by code"),
        (f'desc = ["SF"]\ndesc.append("FG")\n{MAKE}desc=desc)', "line 2: desc is set by code"),
        (f'desc = ["SG"]\nif big:\n    desc = ["SFG"]\n{MAKE}desc=desc)', "line 3: desc is set by code"),
        (f'desc = ["SFG"]\n{MAKE}desc=generate_random_map(8))', "line 2: the map is worked out by code"),
        (f'desc = ["SFG"]\n{MAKE}map_name="8x8")', 'line 2: map_name asks for "8x8"'),
        (f'{MAKE}desc=["SFG"])\n{MAKE}desc=["SFG"], is_slippery=False)', "lines 1 and 2 make different worlds"),
        ('["# # # #", "# S   G"]', "floor or gaps"),
        ("#####\n#@$.#\n; a remark\n#   #\n#####", "lines 1 to 2: the walls do not close"),
    ],
)
def test_what_the_text_does_not_settle_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_numbers_in_the_legend_are_cells_unless_both_axes_are_numbered():
    assert read("0,1,2\n0,0,0\n0,0,G", CODES).map == [".#S", "...", "..G"]
    assert read(",0,1,2\n0,2,0,0\n1,1,1,0", CODES).map == ["S..", "##."]


@pytest.mark.parametrize(
    ("code", "is_slippery"),
    [
        (f"is_slippery = True\nis_slippery = False\n{MAKE}desc=desc, is_slippery=is_slippery)", False),
        (f"slips = False\n{MAKE}desc=desc, is_slippery=slips)\nslips = True", False),
        (f"is_slippery = False\n{MAKE}desc=desc)", True),
        (f'options = {{"desc": desc, "is_slippery": False}}\n{MAKE}**options)', False),
        ("is_slippery = False", False),
        ("is_slippery=False, render_mode=None)", False),
    ],
)
def test_an_argument_has_the_value_that_the_call_gets(code, is_slippery):
    assert read(f'desc = ["SFG"]\n{code}').slip.forward == ("1/3" if is_slippery else 1)


def sheet(*rows):
    page = openpyxl.Workbook().active
    for row in rows:
        page.append(row)
    return page


def saved(page):
    file = io.BytesIO()
    page.parent.save(file)
    return file.getvalue()


def test_a_sheets_blank_top_row_is_floor():
    assert read(saved(sheet([], [None, "#"], ["S", "#", "G"]))).map == ["...", ".#.", "S#G"]


def test_a_formula_with_no_value_is_refused_and_no_other_sheet_stands_in():
    page = sheet(["S", None, "=5*2"], [None, "#", -1])
    page.parent.create_sheet("Old").append(["S", ".", "G"])
    with pytest.raises(InputError, match="cell C1 has a formula"):
        read(saved(page))


def test_a_merged_wall_fills_its_cells_and_a_merged_title_does_not():
    page = sheet(["My maze"], ["S", "#"], [None, None, None, "G"])
    page.merge_cells("A1:D1")
    page.merge_cells("B2:D2")
    assert read(saved(page)).map == ["S###", "...G"]


def test_a_colour_alone_needs_a_legend():
    page = sheet(["S", None, None], [None, None, "G"])
    for name, colour in {"B1": "000000", "D2": "000000", "A2": "FFFFFF", "C2": "00FF00"}.items():
        page[name].fill = PatternFill("solid", fgColor=colour)
    with pytest.raises(NeedsLegend, match="cell B1 has a colour"):
        read(saved(page))
    assert read(saved(page), "colour-B1=wall").map == ["S#..", "..G#"]


def test_a_blank_last_row_with_borders_is_not_lost():
    page = sheet(["S", None, "G"])
    page["A2"].border = Border(*[Side("thin")] * 4)
    with pytest.raises(InputError, match="line 2: a blank edge"):
        read(saved(page))


ONE, TWO = "#####\n#@$.#\n#####", "######\n#@$ .#\n######"


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\n\n*** 2 ***\n\n{TWO}",
        f"****\n{ONE}\n*** 2 ***\n{TWO}\n****",
        f"{ONE}\nComment:\n####\n#@*#\n####\nComment-End:\n\n{TWO}",
        f"{ONE}\n-----\n{TWO}",
        f"{ONE}\n\n{TWO}".replace("\n", "\n\n"),
    ],
)
def test_what_stands_between_levels_is_no_level(text):
    assert len(open_content(text).levels) == 2
    for number, level in enumerate((ONE, TWO), 1):
        assert open_content(text, level=number).world.replace(name="") == read(level)


def test_a_stray_blank_line_does_not_cut_a_level_in_two():
    opened = open_content(f"#####\n#@$.#\n\n# $.#\n#####\n\n{TWO}")
    assert len(opened.levels) == 2 and solve(opened.world).start_value == -4  # push, back, down, push


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE}\n; 1\n\n{TWO}\n; 2\n",
        f"{ONE}\n\n; 1\n\n{TWO}\n\n; 2\n",
        f"My puzzles\n\n{ONE}\n; 1\n\n{TWO}\n; 2\n",
        f"; 1\n\n{ONE}\n\n; 2\n\n{TWO}\n\n; the end",
    ],
)
def test_titles_may_stand_under_their_levels(text):
    assert open_content(text).levels == ("1", "2")
