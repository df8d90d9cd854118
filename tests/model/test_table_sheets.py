"""Tables of transitions from CSV files, workbooks and the clipboard, and back."""

import io

import openpyxl
import pytest
from gridworld_lab.model import load, make, solve
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.files.opening import open_content
from gridworld_lab.model.files.table_clips import Block, copied, pasted
from gridworld_lab.model.files.table_sheets import transitions_csv
from gridworld_lab.model.world import Transition

HEADING = "from,action,to,p,reward\n"
BODY = "café,quit,out,1,10\ncafé,roll,café,0.75,-4.5\ncafé,roll,out,0.25,0\n"
ROWS = (
    Transition("café", "quit", "out", 1, 10),
    Transition("café", "roll", "café", 0.75, -4.5),
    Transition("café", "roll", "out", 0.25, 0),
)
TABLE = open_content(HEADING + BODY).world


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes for week three"])
    sheet = book.create_sheet("MDP")
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


def cell(row, column):
    return Block(range(row, row + 1), range(column, column + 1))


@pytest.mark.parametrize(
    "data",
    [
        (HEADING + BODY).encode("utf-8-sig"),
        (HEADING + BODY).replace(",", "\t").encode("utf-16"),
        ("sep=;\r\n" + (HEADING + BODY).replace(",", ";").replace(".", ",").replace("4,5", "4,500")).encode("cp1252"),
        BODY,
        'Week 3\n\n State , ACTION,Next state,"P(s\'|s,a)",Reward,Remark\n\n' + BODY.replace("0.75", "75%") + ",,,,\n",
        ",r,s′,Chance (%),a,s\n0,10,out,100,quit,café\n1,−4.5,café,75,roll,café\n2,,out,25,roll,café\n",
        HEADING + "café,quit,out,,10\n,roll,café,3/4,-4.5\n,,out,1/4\n",
        workbook(HEADING.strip().split(","), *[[t.source, t.action, t.to, t.p, t.reward] for t in ROWS]),
    ],
    ids=["mark", "utf-16", "semicolons", "no heading", "title", "any order", "ditto", "workbook"],
)
def test_a_table_is_read_however_it_was_saved(data):
    assert open_content(data).world.transitions == ROWS


def opened(text):
    return open_content(text).world


def pasted_over_all(text):
    return pasted(TABLE, text, Block(range(4), range(6)))[0]


either_way = pytest.mark.parametrize("read", [opened, pasted_over_all])


@either_way
@pytest.mark.parametrize(
    "text",
    [
        "Week 3,,,,\n\n" + HEADING + BODY,
        "|" + (HEADING + "---,:---:,---,---:,---\n" + BODY).replace(",", " | ").replace("\n", "|\n|"),
        HEADING + BODY + "out,,,,\n",
        HEADING + BODY.replace(",0\n", ",-\n") + "out,–,–,–,–\n",
        HEADING + BODY.replace("10", "$10.00").replace("-4.5", "($4.50)").replace(",0\n", ", $-  \n"),
    ],
    ids=["title", "markdown", "terminal row", "dashes", "money"],
)
def test_a_file_and_a_paste_are_read_alike(read, text):
    assert read(text).transitions == ROWS


@pytest.mark.parametrize(
    ("cell", "reward"),
    [("-$1,200.50", -1200.5), ("1.200,50 €", 1200.5), ("-1\xa0200", -1200), ("1,200,000", 1.2e6), ("1'200.5", 1200.5)],
)
def test_thousands_are_read_where_they_cannot_be_decimals(cell, reward):
    assert opened(f'{HEADING}a,go,b,1,"{cell}"').transitions[0].reward == reward


@either_way
def test_a_step_that_is_done_ends_the_episode(read):
    text = "state,action,next_state,p,reward,done\n0,go,end,1,1,False\nend,go,0,1,5,TRUE\n"
    assert solve(read(text)).values.tolist() == [1 + 0.9 * 5, 5, 0]
    with pytest.raises(InputError, match=r'row \d: "soon" should say whether'):
        read(text.replace("TRUE", "soon"))


@either_way
def test_another_spelling_does_not_end_the_episode(read):
    assert solve(read(HEADING + "0,go,1.0,1,0\n1,go,2.0,1,5\n")).values.tolist() == [4.5, 5, 0]
    for to, source in [("low", "Low"), ("(1,3)", "(1, 3)"), ("s1", "s 1")]:
        with pytest.raises(InputError, match=r"row \d: .* has no actions, but .* has; spell them alike"):
            read(f'{HEADING}high,go,"{to}",1,0\n"{source}",go,high,1,5\n')
    for to, source in [("aa", "Aa"), ("1 12", "11 2")]:
        assert list(read(f"{HEADING}{source},go,{to},1,0\n").states) == [source, to]


@pytest.mark.parametrize(
    "text",
    [
        "gamma,0.5\nHorizon:,2\nprize,4\n\nfrom,action,to,p,reward\na,go,a,1,prize\n",
        "Week 3 (γ = 0,5);;\nhorizon;2;prize;4\nfrom;action;to;p;reward\na;go;a;1;prize\n",
        "from,action,to,p,reward,,Discount factor,0.5\na,go,a,1,prize,,horizon,2\n,,,,,,prize,4\n",
        "from,action,to,p,reward,parameter,value\na,go,a,1,prize,prize,4\n,,,,,gamma,0.5\n,,,,,horizon,2\n",
    ],
)
def test_settings_above_or_beside_the_table_count(text):
    world, _, notice, *_ = open_content(text)
    assert solve(world).values.tolist() == [4 + 0.5 * 4] and "γ = 0.5 and a horizon of 2." in notice


def test_a_paste_whose_rewards_have_an_unknown_heading_is_refused():
    with pytest.raises(InputError, match='no column "reward", and "cost" is not a heading'):
        pasted_over_all(HEADING.replace("reward", "cost") + BODY)


def test_missing_columns_have_defaults_which_are_told():
    world, _, notice, *_ = open_content("from,action,to\na,go,b\n")
    assert world.transitions == (Transition("a", "go", "b", 1, 0),)
    assert "Every chance is 1. Every reward is 0." in notice


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (HEADING + "\n" + BODY.replace("0.25", "0.2"), "rows 4, 5: .* sum to 0.95, so 0.05 is missing"),
        (HEADING + BODY.replace("0.75", "75"), "row 3: p: 75.* is not a chance"),
        (HEADING + BODY.replace("0.75", "0,75"), "row 3 has more cells than there are columns"),
        (HEADING + BODY.replace("0.75", "04-Mar"), "row 3: p: .* is a date"),
        (HEADING + BODY.replace("0.75", "alpha"), 'row 3: p: "alpha" is not a number'),
        (HEADING + BODY.replace("quit,out", "quit,"), "row 2: it needs a state to go to"),
        (HEADING.replace("reward", "cost") + BODY, 'no column "reward", and "cost" is not a heading'),
        (HEADING.replace("to", "state") + BODY, 'could both mean "from"'),
        (HEADING, "no transitions"),
        ("from,action,to\na,go,b\na,go,c\n", 'rows 2, 3: .* no column "p"'),
        ("high,search,low,1\nlow,wait,high,1\n", "could be the chance or the reward"),
        ("from;action;to;reward\na;go;b;1.500\nb;go;a;0,5\n", "could be 1500 or 1,500"),
        (workbook(["from", "action", "to", "reward"], ["a", "go", "b", "=1+1"]), "cell D2 has a formula"),
    ],
    ids=lambda each: each[:20] if isinstance(each, str) else "workbook",
)
def test_what_is_wrong_or_ambiguous_is_named(data, message):
    with pytest.raises(InputError, match=message):
        open_content(data)


@pytest.mark.parametrize("text", ["S,,#,G\n,,H,\n", "S,.,.,1\n.,#,.,-1\n", "start,wall,floor,1\nfloor,wall,floor,-1\n"])
def test_a_map_is_still_a_map(text):
    assert open_content(text).world.shape == (2, 4)


def test_an_exported_table_opens_as_it_was_and_its_text_stays_text(tmp_path, command):
    rows = [
        {"from": "=1+1", "action": 'say "hi", twice', "to": "'=x", "p": "1/3", "reward": "-cost"},
        {"from": "=1+1", "action": 'say "hi", twice', "to": "007", "p": "2/3", "reward": 0.1 + 0.2},
        {"from": "007", "action": "@go", "to": "-1", "p": "1 − α"},
        {"from": "007", "action": "@go", "to": "007", "p": "alpha", "reward": -1e-7},
    ]
    parameters = {"alpha": 0, "cost": 2.5, "a": 1, "b": 2, "c": 3, "d": 4}
    world = make(transitions=rows, parameters=parameters, start={"007": 2, "-1": 1}, gamma=0.5, horizon=4)
    data = transitions_csv(world)
    assert data.decode("utf-8-sig").splitlines()[1].startswith("'=1+1,") and b",'-cost," in data
    assert open_content(data).world == world

    assert command("export", "recycling-robot", "-o", tmp_path / "robot.csv", "--table", "transitions").status == 0
    assert load(tmp_path / "robot.csv").same_dynamics(load("recycling-robot"))
    assert "only a table MDP" in command("export", "pond", "-o", tmp_path / "x.csv", "--table", "transitions").err
    assert transitions_csv(TABLE).decode("utf-8-sig").replace("\r", "") == HEADING + BODY


def test_rows_pasted_in_the_empty_row_are_added_with_their_parameters():
    world, notice = pasted(TABLE, "To\tFrom\tAction\tp\nend\tout\tgo\tq\r\nout\tout\tgo\t1-q\r\n", cell(3, 2))
    assert world.transitions[3:] == (Transition("out", "go", "end", "q"), Transition("out", "go", "out", "1-q"))
    assert world.parameters == {"q": 0.5} and not world.draft and notice == "Pasted 2 rows."


def test_a_block_goes_over_the_cells_from_the_selection_on_and_one_cell_fills_it():
    world, _ = pasted(TABLE, "0,5\t1\n50%\t2\n", cell(1, 3))
    assert [(entry.p, entry.reward) for entry in world.transitions] == [(1, 10), (0.5, 1), (0.5, 2)]
    world, _ = pasted(TABLE, "7\n", Block(range(1, 4), range(4, 5)))
    assert [entry.reward for entry in world.transitions] == [10, 7, 7]
    with pytest.raises(InputError, match="3 columns do not fit"):
        pasted(TABLE, "1\t2\t3", cell(0, 4))
    with pytest.raises(InputError, match="pasted row 2: p: 3"):
        pasted(TABLE, "1\n3", cell(0, 3))


def test_whole_rows_replace_all_that_are_selected_and_a_copy_pastes_as_it_was():
    everything = Block(range(4), range(6))
    world, _ = pasted(TABLE.replace(start={"café": 1}), "a\tgo\tb\t1\t3", everything)
    assert solve(world).values.tolist() == [3, 0] and not world.start
    original = TABLE.replace(start={"café": 2})
    assert copied(original, Block(range(1, 3), range(3, 5))) == "0.75\t-4.5\n0.25\t0\n"
    assert pasted(world, copied(original, everything), everything)[0] == original
