"""Right and wrong students on seeded random worlds, in every form: no verdict may be false."""

import os
import random

import numpy as np
import pytest
from gridworld_lab.model import make, solve
from gridworld_lab.model.marking import Marker

from ..support.students import (
    ARROWS,
    GRID_FORMS,
    LAKE,
    OURS,
    Q_FORMS,
    SHAPELESS,
    homework,
    mistaken_work,
    value_iteration,
)

SEEDS = range(int(os.environ.get("MARKING_WORLDS", 24)))


class Course:
    def __init__(self, seed):
        self.file, self.rng = homework(seed), random.Random(seed)
        self.marker, self.exact = Marker(solve(make(**self.file))), value_iteration(self.file)
        self.unit = min(1, abs(self.file["rewards"]["water"]) / 2)
        self.deciding = ~np.isnan(self.exact.q[..., 0])

    def marks(self, kind, figures, how_many=None):
        """The marks of the same figures in several forms, by form. Walls get a 0, as in most programs."""
        forms = Q_FORMS if kind == "q" else GRID_FORMS
        figures = figures if figures.dtype.kind == "U" else np.nan_to_num(figures)
        found = {}
        for form in self.rng.sample(sorted(forms), how_many or len(forms)):
            order = self.rng.choice([OURS, LAKE])
            content = (
                forms[form](figures[..., [*map(OURS.index, order)]], order) if kind == "q" else forms[form](figures)
            )
            found[form], *others = self.marker.mark(kind, content)
            assert not others, (form, content, found[form], others)
        return found

    def visibly_differs(self, kind, figures):
        exact = getattr(self.exact, kind)
        if figures.shape != exact.shape:
            return True
        # What value iteration leaves at γ = 0.99 is 0.01 at most, and rounding adds 0.005.
        return np.abs(np.nan_to_num(figures) - exact)[self.deciding].max() > 0.03 * min(1, self.file["rewards"]["goal"])

    def policy(self, q):
        best = np.nan_to_num(q).argmax(axis=2)
        spellings = [[*map(OURS.index, OURS)], [*map(LAKE.index, OURS)], OURS, [*ARROWS.values()], [*"URDL"]]
        return np.array(self.rng.choice(spellings))[best]


@pytest.mark.parametrize("seed", SEEDS)
def test_right_students_are_right(seed):
    course = Course(seed)
    theta, decimals = 1e-4 * course.unit, 2 + 3 * (course.unit < 1)
    stopped = [
        value_iteration(course.file, theta * (1 if course.unit == 1 else 0.04), in_place) for in_place in (False, True)
    ]
    for work, how_many in ((course.exact, None), *((work, 3) for work in stopped)):
        answers = [("values", work.values), ("q", work.q), ("policy", course.policy(work.q))]
        for kind, figures in answers:
            for form, mark in course.marks(kind, figures, how_many).items():
                assert (mark.verdict, mark.kind) == ("right", kind), (form, mark)
        for kind, figures in answers[:2]:
            for form, mark in course.marks(kind, figures.round(decimals + course.rng.choice([0, 0, 1, 2])), 3).items():
                assert mark.passed, (form, mark)


@pytest.mark.parametrize("seed", SEEDS)
def test_wrong_students_are_wrong_and_told_why(seed):
    course = Course(seed)
    for cause, work in mistaken_work(course.file, course.rng).items():
        for kind in ("values", "q") if work else ():
            figures = getattr(work, kind)
            figures = figures.round(2 + 3 * (course.unit < 1)) if course.rng.random() < 0.3 else figures
            if not course.visibly_differs(kind, figures):
                continue
            for form, mark in course.marks(kind, figures, 3).items():
                if cause == "transposed" and form in SHAPELESS | {"dict by cell and action"}:
                    assert not mark.passed, (form, mark)
                    continue
                assert mark.verdict == "wrong", (cause, form, mark)
                is_rounded_gamma = (
                    cause.startswith("γ") and "γ = " in mark.remark and (figures != getattr(work, kind)).any()
                )
                is_symmetric = cause in ("upside down", "mirrored", "transposed") and mark.remark.startswith("It is")
                assert cause in mark.remark or is_rounded_gamma or is_symmetric, (cause, form, mark)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_wrong_cell_is_found_and_given_no_cause(seed):
    course = Course(seed)
    cell = tuple(course.rng.choice(np.argwhere(course.deciding).tolist()))
    state = np.ravel_multi_index(cell, course.deciding.shape)
    values = course.exact.values.copy()
    values[cell] += 0.0617 * max(abs(values[course.deciding]).max(), course.unit)
    for form, mark in course.marks("values", values, 6).items():
        assert mark.verdict == "wrong" and mark.wrong.nonzero()[0].tolist() == [state], (form, mark)
        assert mark.remark.startswith("The worst is"), mark
    q = course.exact.q.copy()
    if np.ptp(q[cell]) > 0.03 * course.unit:
        q[cell] *= -1
        for form, mark in course.marks("policy", np.array(OURS)[np.nan_to_num(q).argmax(axis=2)], 6).items():
            assert mark.verdict == "wrong" and mark.wrong.nonzero()[0].tolist() == [state], (form, mark)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_more_accurate_number_never_hurts(seed):
    course, noise = Course(seed), np.random.default_rng(seed)
    exact = np.nan_to_num(course.exact.values)
    for decimals in range(6):
        given = exact.round(decimals)
        if course.marker.mark("values", given)[0]:
            for _ in range(5):
                nearer = exact + (given - exact) * noise.choice([1, 0, -1, 0.5, -0.9], exact.shape)
                assert course.marker.mark("values", nearer)[0], decimals
