"""Renaming in a table, and in all that a lesson says of it."""

import json
from itertools import pairwise

import pytest
from gridworld_lab.model import solve
from gridworld_lab.model.basics.errors import InputError
from gridworld_lab.model.files.json_in import world_from_dict
from gridworld_lab.model.files.json_out import world_to_dict
from gridworld_lab.model.lesson.captions import filled
from gridworld_lab.model.lesson.edits import with_world_edited
from gridworld_lab.model.lesson.json_in import lesson_from_dict
from gridworld_lab.model.lesson.json_out import lesson_to_dict
from gridworld_lab.model.lesson.lesson import Place
from gridworld_lab.model.lesson.offers import offers_for
from gridworld_lab.model.lesson.renaming import Renaming
from gridworld_lab.model.lesson.sources import Sources
from gridworld_lab.model.lesson.turning import following
from gridworld_lab.model.view.still import Still
from gridworld_lab.model.view.view import View
from gridworld_lab.model.world.table_edits import change_entry, starter
from gridworld_lab.model.world.table_renaming import Named, renamed, without_parameter

from .test_table_parameters import BRIDGE

# Each of the three names stands everywhere that it can, and is part of no other word.
WORLD = {
    "version": 1,
    "parameters": {"luck": 0.5},
    "transitions": [
        {"from": "home", "action": "stroll", "to": "home", "p": "1-luck", "reward": "-luck"},
        {"from": "home", "action": "stroll", "to": "1", "p": "luck"},
        {"from": "1", "action": "back", "to": "home"},
    ],
    "start": {"home": 1},
    "positions": {"home": [0.5, 0.5]},
    "policies": [{"name": "Mine", "chances": [{"at": "home", "actions": {"stroll": 1}}]}],
}
VIEW = {
    "pinned": "home",
    "revealed": ["home"],
    "inspector": {"choice": {"at": "home", "action": "stroll"}, "opened": [["stroll", 0, "stroll"]]},
    "rollout": {"start": "home", "driven": ["stroll"]},
    "learn": {"driven": ["stroll", None], "given": ["home, stroll, 1, 1, back, 0, home ×2", "Q(home, stroll) = 1"]},
    "vary": {"parameter": "parameters.luck", "swept": {"parameter": "parameters.luck", "begin": 0, "end": 1}},
    "compare": {"design_a": world_to_dict(world_from_dict(WORLD))},
}
SLIDES = [
    {"world": "w", "caption": "{p(home,stroll,home)} {parameters.luck:2} {G(1)}", "view": VIEW},
    {"world": "w", "set": {"parameters.luck": 0.1}, "steps": [{"view": VIEW, "set": {"parameters.luck": 0.2}}]},
    {"world": "w", "question": {"ask": "q", "at": "home", "action": "stroll"}},
    {"world": "w", "question": {"ask": "policy", "at": ["home"]}, "answer": {"home": "stroll"}},
    {"world": "w", "question": {"ask": "design", "aim": "ends", "at": ["home"], "set": {"parameters.luck": [0, 1]}}},
]
LESSON = lesson_from_dict(
    {"version": 1, "worlds": {"w": WORLD}, "slides": SLIDES, "vary": {"w": {"parameters.luck": [0.25, 0.75]}}}
)


def after(kind, old, new):
    """As the second slide is on show."""
    renaming = Renaming(LESSON.world_at(Place(1)), kind, old, new)
    return with_world_edited(following(LESSON, range(len(SLIDES)), [renaming]), Place(1), renaming.world)


@pytest.mark.parametrize(("kind", "old"), [(Named.STATE, "home"), (Named.ACTION, "stroll"), (Named.PARAMETER, "luck")])
def test_a_name_changes_wherever_it_stands_and_nothing_else_does(kind, old):
    expected = json.loads(json.dumps(lesson_to_dict(LESSON)).replace(old, "new"))
    assert json.loads(json.dumps(lesson_to_dict(after(kind, old, "new")))) == expected


def caption_after(caption, keys, *names):
    """As the class reads it, once the state "1" has had each of those names."""
    lesson = lesson_from_dict({"version": 1, "worlds": {"w": keys}, "slides": [{"world": "w", "caption": caption}]})
    for old, new in pairwise(["1", *names]):
        renaming = Renaming(lesson.world_at(Place()), Named.STATE, old, new)
        lesson = with_world_edited(following(lesson, [0], [renaming]), Place(), renaming.world)
    return filled(lesson.slides[0].caption, Sources.of(Still(lesson.world_at(Place()), View())))


@pytest.mark.parametrize(
    "names", [(), ("start",), ("start", "@start"), ("start", "x"), ("horizon",), ("a|b", "c, d", "e")]
)
def test_no_name_changes_what_a_caption_says(names):
    """In two steps from home, the first costs 1/4 on average, and so does the second if it is from home again."""
    caption = "{v(start):3} {v(1):3} {chance(horizon)} {p(1, back, start)} {v(1 | 1 left):0}"
    keys = WORLD | {"gamma": 1, "horizon": 2}
    assert caption_after(caption, keys, *names) == "−0.375 −0.250 100% 1 0"


def test_the_figure_offered_for_the_start_is_not_that_of_a_state_so_named():
    sources = Sources.of(Still(renamed(world_from_dict(WORLD), Named.STATE, "1", "start"), View()))
    assert offers_for(sources).world["Value of the start"] == "v(@start)"


def test_a_count_or_a_reward_that_reads_like_a_state_is_left():
    slide = after(Named.STATE, "1", "the park").slides[0]
    assert slide.caption.endswith("{G(1)}")
    assert slide.view.learn.given[0] == 'home, stroll, 1, "the park", back, 0, home ×2'


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [(Named.STATE, "bank", "town"), (Named.ACTION, "cross", "leave"), (Named.PARAMETER, "toll", "α")],
)
def test_a_name_that_is_taken_is_refused(kind, old, new):
    with pytest.raises(InputError, match=f"another {kind} is already named"):
        renamed(BRIDGE, kind, old, new)


def test_a_removed_parameter_leaves_its_numbers():
    world = without_parameter(without_parameter(BRIDGE, "alpha"), "toll")
    assert [(entry.p, entry.reward) for entry in world.transitions] == [(0.7, 10), (0.3, -2), (1, 2)]
    assert solve(world).values.tolist() == solve(BRIDGE).values.tolist() and "parameters" not in world_to_dict(world)
    assert "luck" not in json.dumps(lesson_to_dict(after(Named.PARAMETER, "luck", None)))


def test_naming_a_number_changes_nothing_and_a_misspelling_leaves_no_trace():
    first = change_entry(starter(), 0, p=0.2)
    slip = change_entry(first, 0, p="1-alhpa")
    assert slip.parameters == {"alhpa": 0.8}
    assert change_entry(slip, 0, first, p="1-alpha").parameters == {"alpha": 0.8}
    assert change_entry(starter(), 3, reward="-cost").parameters == {"cost": -2}
