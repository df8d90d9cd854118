"""Random users who ask questions and answer them.

For a long run: python -m tests.support.random_class EVENTS SEED examiner|student
"""

import sys
from dataclasses import replace

from gridworld_lab.gui.assignment.question_dialog import QuestionDialog
from gridworld_lab.gui.widgets.typed_field import commit_typing
from gridworld_lab.model.lesson.json_out import lesson_to_json
from gridworld_lab.model.lesson.opening import open_any, open_any_content
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
)

from .random_user import KEYS, LESSON_KEYS, TEXTS, RandomLecturer, RandomUser, main
from .teacher import LEFT

ASKING_COMMANDS = [*["Add or Edit Question"] * 8, "Remove Question", "Practice", "Variants", "Show Key"]
ANSWER_KEYS = ["Return", "Return", "Return", "Tab", "Escape", "Delete", "Up", "Right", "Shift+Down", "Ctrl+Z"]


class _Answering:
    """Fills in blanks, and never minds what they are for."""

    def _fill_in(self):
        """With the mouse on the world, or wherever the keyboard is."""
        if self.rng.random() < 0.5:
            view = self.window.centre.focusProxy()
            QTest.mouseClick(view, LEFT, pos=self._somewhere(view))
        if self.rng.random() < 0.15:
            QApplication.clipboard().setText("\t".join(self.rng.choices(TEXTS, k=self.rng.randint(1, 3))))
            self._press("Ctrl+V")
        else:
            QTest.keyClicks(QApplication.focusWidget() or self.window, self.rng.choice(TEXTS))
        self._press(self.rng.choice(ANSWER_KEYS))
        QApplication.processEvents()

    def _drop_typing(self):
        if not commit_typing():
            self._press("Escape")


class RandomExaminer(_Answering, RandomLecturer):
    """Also asks questions of every kind, varies them, and tries them."""

    def _work(self, dialog):
        if isinstance(dialog, QuestionDialog):
            kinds = self.find("Kind of question", dialog)
            self.choose("Kind of question", kinds.itemText(self.rng.randrange(kinds.count())), dialog)
            for _ in range(self.rng.randrange(4)):
                QTest.mouseClick(dialog.picker, LEFT, pos=self._somewhere(dialog.picker))
            if self.rng.random() < 0.6:
                QTest.mouseClick(dialog.ok, LEFT)
        if dialog.isVisible():
            super()._work(dialog)

    def act(self):
        acts = {super().act: 60, self._ask: 12, self._fill_in: 28}
        self.rng.choices(list(acts), list(acts.values()))[0]()

    def check_at_rest(self):
        self._drop_typing()
        super().check_at_rest()

    def _ask(self):
        self._drop_typing()
        self.window.commands[self.rng.choice(ASKING_COMMANDS)].trigger()


class RandomStudent(_Answering, RandomUser):
    """Answers a handout of every kind of question, and tries every key and control on the way."""

    def __init__(self, seed):
        super().__init__(seed)
        opened = open_any("lesson-assignment")
        self.handout = replace(opened.lesson, student="s1", practice=False, vary={})
        self.document.replace(open_any_content(lesson_to_json(self.handout).decode()))
        self.settle()

    def _work(self, dialog):
        dialog.reject()

    def _key(self, window):
        self._press(self.rng.choice([*KEYS, *LESSON_KEYS, "Shift+Q", "Ctrl+K"]))

    def act(self):
        acts = {super().act: 50, self._fill_in: 40, lambda: self._press(self.rng.choice(["PgDown"] * 3 + ["PgUp"])): 10}
        self.rng.choices(list(acts), list(acts.values()))[0]()
        assert self.stage.scene is None or self.stage.scene.figures is None
        assert not self.lab.answering.shows_key

    def check_at_rest(self):
        """Only the answers have changed, and the file keeps them."""
        self._drop_typing()
        self.settle()
        saved = open_any_content(lesson_to_json(self.document.lesson).decode()).lesson
        assert [slide.answer for slide in saved.slides] == [slide.answer for slide in self.document.lesson.slides]
        unanswered = replace(saved, slides=tuple(replace(slide, answer=None) for slide in saved.slides))
        assert lesson_to_json(unanswered) == lesson_to_json(self.handout)

    def check_undo(self):
        history, last = self.document.history, self.document.lesson
        index = history.index()
        history.setIndex(0)
        assert all(slide.answer is None for slide in self.document.lesson.slides)
        history.setIndex(index)
        assert self.document.lesson == last


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), {"examiner": RandomExaminer, "student": RandomStudent}[sys.argv[3]])
