"""A lesson file opens whole or is refused clearly, and is saved with nothing lost."""

import json
import random
from dataclasses import replace

import jsonschema
import pytest
from gridworld_lab.model import InputError, World, load, solve
from gridworld_lab.model.analysis.study import study
from gridworld_lab.model.basics.errors import LabError
from gridworld_lab.model.basics.progress import unwatched
from gridworld_lab.model.files.gallery import RESOURCES, lessons
from gridworld_lab.model.learning import Settings, algorithm_named
from gridworld_lab.model.lesson.json_in import lesson_from_dict, lesson_from_json
from gridworld_lab.model.lesson.json_out import lesson_to_json
from gridworld_lab.model.lesson.lesson import Place
from gridworld_lab.model.lesson.opening import open_any_content, open_lesson
from gridworld_lab.model.lesson.schema import json_schema
from gridworld_lab.model.lesson.slide import Slide
from gridworld_lab.model.picture.scene import Overlay
from gridworld_lab.model.view.display import Display
from gridworld_lab.model.view.saving import view_from_dict, view_to_dict
from gridworld_lab.model.view.view import View

from .test_fuzz import damaged, with_an_odd_value
from .test_view import NOTHING_AT_ITS_DEFAULT
from .test_world_files import DATA

FIXTURE = DATA / "version-1-lesson.json"
TEXT = FIXTURE.read_text("utf-8")
HANDOUT = DATA / "version-1-handout.json"
FIXTURES = sorted([HANDOUT, *DATA.glob("version-1-*lesson.json")])
POND = {"version": 1, "map": ["S..H", "...G"]}
PUZZLE = {"version": 1, "map": ["S..."], "boxes": [[0, 1]], "targets": [[0, 2]]}
TABLE = {"version": 1, "transitions": [{"from": "a", "action": "go", "to": "b"}]}


def lesson_with(world=POND, **second_slide):
    return {"version": 1, "worlds": {"pond": world}, "slides": [{"world": "pond"}, {"world": "pond", **second_slide}]}


def places(lesson):
    return [Place(number, stop) for number, slide in enumerate(lesson.slides) for stop in range(len(slide.stops))]


def test_the_version_1_fixture_means_what_it_did():
    lesson = lesson_from_json(TEXT)

    def start_value(slide, stop=0):
        world = lesson.world_at(Place(slide, stop))
        return solve(world, world.policy).start_value

    assert (lesson.name, lesson.schema, len(lesson.worlds)) == ("Every key", "lesson.schema.json", 3)
    assert [len(slide.stops) for slide in lesson.slides] == [1, 4, 4, 2, 3, 1]
    # Three moves: 0.5²; then 0.9² × 10; then −1 − 0.9 more; then −1 for ever.
    assert start_value(0) == pytest.approx(0.25) and start_value(4) == pytest.approx(4 + 0.5 * 2)
    assert [start_value(1, stop) for stop in range(4)] == pytest.approx([8.1, 8.1, 6.2, -10])
    asking, answering = lesson.slides[1].stops[:2]
    assert asking.view.hides((0, 0)) and not asking.view.hides((0, 2)) and not answering.view.hidden
    assert (answering.caption, answering.answer) == ("What is the start worth?", "It is {v(start)}.")
    sweeps = [stop.view.iterate for stop in lesson.slides[2].stops]
    assert [each.sweep for each in sweeps] == [0, 1, 2, 9] and all(each.greedy for each in sweeps)
    first, then = (lesson.world_at(Place(3, stop)) for stop in (0, 1))
    assert (first.slip.typed["stay"], first.shaping.bonus, first.reward_on, first.max_steps) == ("1/3", 1, "leave", 20)
    assert (then.slip.typed["forward"], then.shaping.bonus, then.shaping.kind) == (0.5, 2, "closer")
    hidden = [(stop.view.hides("low"), stop.view.hides("high")) for stop in lesson.slides[4].stops]
    assert hidden == [(True, True), (False, True), (False, False)]


def test_the_fixtures_last_view_has_every_key_as_it_is_read():
    view, written = lesson_from_json(TEXT).slides[-1].view, json.loads(TEXT)["slides"][-1]["view"]
    assert view.overlays == Overlay.Q | Overlay.POLICY | Overlay.REWARDS and view.compare.design_a.map == ["S.WG"]
    assert view.learn.curves == (Settings(algorithm_named("q-learning"), episodes=10, runs=1, epsilon=0.1, seed=0),)
    for name in ("notation", "panels", "crowd", "episodes", "iterate", "vary", "check"):
        assert getattr(view, name) == getattr(NOTHING_AT_ITS_DEFAULT, name)
    saved = view_to_dict(view)
    for name in ("tab", "policy", "pinned", "selection", "hidden", "revealed", "inspector", "rollout"):
        assert saved[name] == written[name]
    assert saved["learn"]["learner"] == written["learn"]["learner"]


def test_what_a_version_1_view_leaves_out_stays_as_it_was():
    """Files leave out the defaults, so to change one would change every lesson."""
    view = View()
    assert (view.tab, view.overlays, view.hidden) == ("rollout", Overlay.VALUES | Overlay.POLICY, False)
    assert (view.rollout.seed, view.crowd.seed, view.crowd.count, view.crowd.shows) == (1, 1, 500, "both")
    assert (view.episodes.discounted, view.episodes.shows, view.inspector.page) == (True, "histogram", "equation")
    assert (view.iterate.method.name, view.iterate.in_place) == ("VALUE_ITERATION", False)
    assert view.learn.learner == Settings(algorithm_named("q-learning"), episodes=3000, runs=20, epsilon=0.1, seed=0)


def keys_of_lessons():
    schema, of_worlds = json_schema(), json.loads((RESOURCES / "world.schema.json").read_bytes())["$defs"]
    shapes = [shape for name, shape in schema["$defs"].items() if name not in (*of_worlds, "Parameters")]
    return [key for shape in (schema, *shapes) for key in shape.get("properties", ())]


def test_the_shipped_schema_is_current_and_the_fixture_uses_each_key():
    assert json.loads((RESOURCES / "lesson.schema.json").read_bytes()) == json_schema()
    written = "".join(path.read_text("utf-8") for path in FIXTURES)
    assert [key for key in keys_of_lessons() if f'"{key}":' not in written] == []


@pytest.mark.parametrize("path", [*FIXTURES, *lessons().values()], ids=lambda path: path.stem)
def test_a_lesson_is_saved_with_nothing_lost_and_fits_the_schema(path):
    opened = open_lesson(path)
    saved = lesson_to_json(opened.lesson)
    assert lesson_from_json(saved) == opened.lesson and lesson_to_json(lesson_from_json(saved)) == saved
    assert not opened.notice
    for data in (saved, path.read_bytes()):
        jsonschema.Draft202012Validator(json_schema()).validate(json.loads(data))


def test_a_saved_lesson_has_a_line_for_each_map_row_and_step():
    lines = [line.strip(" ,") for line in lesson_to_json(lesson_from_json(TEXT)).decode().splitlines()]
    assert {'"S..G"', '"←←←."', '"never shown": {', '{"view": {"iterate": {"sweep": 9}}, "jump": true}'} <= set(lines)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"captoin": "Hi"}, 'unknown key "captoin"; did you mean "caption"?'),
        ({"hidden": True}, '"hidden" belongs inside "view"'),
        ({"gamma": 0.5}, '"gamma" belongs inside "set"'),
        ({"caption": 3}, "caption: should be a string, not 3"),
        ({"caption": "x" * 601}, "the caption has 601 letters, past the limit of 600"),
        ({"view": []}, "view: should be an object in { }, not a list"),
        ({"view": {"hiden": True}}, 'view: unknown key "hiden"; did you mean "hidden"?'),
        ({"view": {"sweep": 2}}, 'view: "sweep" belongs inside "iterate"'),
        ({"view": {"iterate": {"sweeps": 2}}}, 'view.iterate: unknown key "sweeps"; did you mean "sweep"?'),
        ({"view": {"notation": {"decimal": 2}}}, 'view.notation: unknown key "decimal"; did you mean "decimals"?'),
        ({"view": {"iterate": 2}}, "view.iterate: should be an object in { }, not 2"),
        ({"view": {"hidden": "yes"}}, 'view.hidden: should be true or false, not "yes"'),
        ({"view": {"hidden": 1}}, "view.hidden: should be true or false, not 1"),
        ({"view": {"iterate": {"sweep": "3"}}}, 'view.iterate.sweep: should be a whole number, not "3"'),
        ({"view": {"iterate": {"sweep": True}}}, "view.iterate.sweep: should be a whole number, not true"),
        ({"view": {"vary": {"at": "0.5"}}}, 'view.vary.at: should be a number, not "0.5"'),
        ({"view": {"vary": {"at": float("nan")}}}, "view.vary.at: should be a finite number, not NaN"),
        ({"view": {"pinned": 5}}, "view.pinned: should be [row, column], not 5"),
        ({"view": {"pinned": [1]}}, "view.pinned: it needs two numbers, [row, column]"),
        ({"view": {"revealed": [0, 1]}}, "view.revealed[0]: should be [row, column], not 0"),
        ({"view": {"selection": [0, 1]}}, "view.selection: should be [top, left, bottom, right]"),
        ({"view": {"rollout": {"driven": "up"}}}, "view.rollout.driven: should be a list of the names of actions"),
        ({"view": {"learn": {"learner": {"runs": True}}}}, 'view.learn.learner: "runs" is true; it must be a number'),
        ({"view": {"policy": "unifrom"}}, 'view.policy: its world has no "unifrom"; did you mean "uniform"?'),
        ({"view": {"policy": ""}}, 'view.policy: its world has no ""'),
        ({"set": {"gama": 0.5}}, 'set: its world has no parameter "gama"; did you mean "gamma"?'),
        ({"set": {"gamma": "0.5"}}, 'set: gamma should be a number, not "0.5"'),
        ({"set": {"rewards.step": float("nan")}}, "set: rewards.step should be a number, not NaN"),
        (
            {"set": {"slip.left": 0.1, "slip.right": 0.1}},
            'set: each chance of a slip would move the others; give the whole "slip", as a world has it',
        ),
        ({"set": {"gamma": 2}}, "set: gamma is 2; it must be from 0 to 1"),
    ],
)
def test_a_bad_slide_or_step_is_told_its_place_and_cause(keys, message):
    for content, place in ((lesson_with(**keys), "slide 2"), (lesson_with(steps=[{}, {}, keys]), "slide 2: step 3")):
        with pytest.raises(InputError) as refusal:
            lesson_from_dict(content)
        assert str(refusal.value) == f"{place}: {message}"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (lesson_with() | {"version": 2}, "version is 2, but this Gridworld Lab reads only up to 1"),
        ({"version": 1, "slides": []}, 'the key "worlds" is missing'),
        ({"version": 1, "worlds": {}, "slide": []}, 'unknown key "slide"; did you mean "slides"?'),
        (lesson_with() | {"slides": []}, "a lesson has from 1 to 500 slides, not 0"),
        (lesson_with() | {"slides": [{}]}, 'slide 1: the key "world" is missing'),
        (lesson_with() | {"slides": [{"world": "Pond"}]}, 'slide 1: there is no world "Pond"; did you mean "pond"?'),
        (lesson_with("maze"), 'world "pond": should be the keys of a world file in { }, not "maze"'),
        (lesson_with({"version": 1, "map": ["S.", "G"]}), 'world "pond": map row 1 has 1 cell'),
        (lesson_with(TABLE, set={"slip": {}}), 'slide 2: set: its world has no parameter "slip"; choose from gamma'),
        (lesson_with(PUZZLE, set={"reward_on": "leave"}), "slide 2: set: a world with boxes or targets cannot have"),
        (lesson_with() | {"slides": [{"world": "pond"}] * 501}, "slides: it has more than 500 items"),
        (lesson_with(steps=[{}] * 101), "slide 2: steps: it has more than 100 items"),
        (
            lesson_with() | {"slides": [{"world": "pond", "steps": [{}] * 100}] * 51},
            "the lesson has 5,100 steps in all",
        ),
        (lesson_with() | {"worlds": {str(n): {} for n in range(1001)}}, "the lesson has 1,001 worlds, past the limit"),
    ],
)
def test_a_bad_lesson_is_told_its_place_and_cause(content, message):
    with pytest.raises(InputError) as refusal:
        open_any_content(json.dumps(content))
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize(
    "keys", [{"view": {"hiden": True}}, {"view": {"overlays": ["value"]}}, {"set": {"gama": 1}}, {"steps": [{"x": 1}]}]
)
def test_the_schema_refuses_what_the_reader_does(keys):
    assert not jsonschema.Draft202012Validator(json_schema()).is_valid(lesson_with(**keys))


@pytest.mark.parametrize(
    ("view", "named"),
    [
        ({"pinned": [9, 9]}, "[9, 9] in view.pinned"),
        ({"hidden": True, "revealed": ["high", [0, 0]]}, '"high" in view.revealed'),
        ({"rollout": {"start": [-1, 0]}}, "[-1, 0] in view.rollout.start"),
    ],
)
def test_a_place_that_the_world_lacks_is_remarked_on_and_the_lesson_opens(view, named):
    for content in (lesson_with(view=view), lesson_with(steps=[{"view": view}])):
        assert open_any_content(json.dumps(content)).notice.startswith(f"Slide 2 has {named}.")


def test_opening_makes_a_large_world_once_and_lays_out_no_clicks(monkeypatch):
    steps = [{"view": {"iterate": {"sweep": 60 * n}}, "set": {"gamma": n / 100}} for n in range(100)]
    slides = [{"world": "w", "view": {"tab": "iterate"}, "steps": steps}] * 3
    made, check = [], World.__post_init__
    monkeypatch.setattr(World, "__post_init__", lambda world: (made.append(world.grid.size), check(world)))
    content = {"version": 1, "worlds": {"w": {"version": 1, "map": ["." * 1000] * 1000}}, "slides": slides}
    lesson = open_any_content(json.dumps(content)).lesson
    assert lesson.stop_at(Place(2)).view.tab == "iterate"
    assert made.count(1_000_000) == 1 and not any("stops" in vars(slide) for slide in lesson.slides)


def test_steps_share_the_world_that_their_slide_compares_with():
    steps = [{"view": {"hidden": True}}, {"view": {"pinned": [0, 0]}}]
    slide = lesson_from_dict(lesson_with(view={"compare": {"design_a": POND}}, steps=steps)).slides[1]
    assert len({id(stop.view.compare.design_a) for stop in slide.stops}) == 1


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        f"```json\n{TEXT}```\n".encode(),
        f"\ufeff{TEXT}",
        TEXT.replace('"sweep": 4', '"sweep": 4.0').replace('"runs": 2', '"runs": 2.0'),
        json.dumps(json.loads(TEXT), sort_keys=True),
    ],
    ids=["BOM", "UTF-16", "CRLF", "fenced", "pasted", "whole floats", "sorted"],
)
def test_a_file_as_people_save_it_opens_like_a_clean_one(data):
    assert open_any_content(data).lesson == lesson_from_json(TEXT)


def test_a_lesson_where_a_world_is_needed_says_so(command):
    with pytest.raises(InputError, match="this is a lesson, and a single world is needed here"):
        load(FIXTURE)
    for name in ("solve", "rollout"):
        assert "version-1-lesson.json: this is a lesson" in command(name, FIXTURE).err
    with pytest.raises(InputError, match="pond: this is a world"):
        open_lesson("pond")


def test_list_gives_names_that_stand_for_the_built_in_lessons(command):
    listed = command("list", "--json").json["lessons"]
    assert [entry["name"] for entry in listed] == list(lessons()) != []
    for entry in listed:
        opened = open_lesson(entry["name"])
        assert (opened.path, opened.lesson.name, len(opened.lesson.slides)) == (None, entry["title"], entry["slides"])
        assert f"{entry['name']}: this is a lesson" in command("solve", entry["name"]).err


def test_the_reference_has_every_key():
    page = (RESOURCES.parent / "docs" / "lesson-file.md").read_text("utf-8")
    assert [key for key in keys_of_lessons() if f"`{key}`" not in page] == []


def exercise(text):
    """What opens must also save, open again the same, and be shown at every place."""
    try:
        lesson = getattr(open_any_content(text), "lesson", None)
    except InputError as error:
        assert 0 < len(str(error)) < 400
        return 0
    if lesson is None:
        return 0
    assert lesson_from_json(lesson_to_json(lesson)) == lesson
    for place in places(lesson):
        lesson.world_at(place)
    world, view = lesson.world_at(last := places(lesson)[-1]), lesson.stop_at(last).view
    try:
        assert Display(world, study(world, unwatched), replace(view, hidden=True).fitted_to(world)).scene
    except LabError:
        return 0
    return 1


def fuzz_lessons(rng, count):
    opened = 0
    for _ in range(count):
        in_a_slide = json.loads(TEXT)
        with_an_odd_value(rng.choice([in_a_slide["slides"], in_a_slide["slides"][-1]["view"]]), rng)
        anywhere = with_an_odd_value(json.loads(TEXT), rng)
        opened += sum(map(exercise, (damaged(TEXT, rng), json.dumps(anywhere), json.dumps(in_a_slide))))
    return opened


def test_any_text_gives_a_lesson_or_a_message():
    assert fuzz_lessons(random.Random(1), 150) > 20


@pytest.mark.parametrize(("tab", "key", "limit"), [("crowd", "step", 100_000), ("iterate", "sweep", 1_000_000)])
@pytest.mark.parametrize("left", [0, 2])
def test_the_usual_steps_stop_at_the_last_that_there_can_be(tab, key, limit, left):
    slide = Slide("pond", view=view_from_dict({"tab": tab, tab: {key: limit - left}}))
    assert [getattr(getattr(stop.view, tab), key) for stop in slide.stops] == list(range(limit - left, limit + 1))
