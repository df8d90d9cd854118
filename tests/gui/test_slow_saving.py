"""A large world is written off the GUI thread, and nothing that is done meanwhile is lost."""

import threading

import pytest
from gridworld_lab.gui.actions import filing
from gridworld_lab.model import load, save
from gridworld_lab.model.basics.errors import InputError
from PySide6.QtCore import QTimer

from ..support.worlds import world


@pytest.fixture
def slow_disk(teacher, tmp_path, monkeypatch):
    """An edited large world is being saved, and goes on being until this is set."""
    gate, write = threading.Event(), filing.write_atomically
    gate.path, gate.is_full = tmp_path / "world.json", False

    def held_up(path, data):
        assert threading.current_thread() is not threading.main_thread() and gate.wait(60)
        if gate.is_full:
            raise InputError("the disk is full")
        write(path, data)

    save(world(["S.G"], gamma=0.9, notes="words " * 10_000), gate.path)
    teacher.drop(gate.path)
    monkeypatch.setattr(filing, "write_atomically", held_up)
    teacher.document.set("discount", gamma=0.8)
    assert teacher.window.filing.save() and teacher.document.modified
    yield gate
    gate.set()


def test_it_counts_as_saved_once_it_is_written(teacher, slow_disk):
    slow_disk.set()
    teacher.settle()
    assert load(slow_disk.path).gamma == 0.8 and not teacher.document.modified


def test_an_edit_made_meanwhile_is_still_unsaved(teacher, slow_disk):
    teacher.document.set("discount", gamma=0.7)
    slow_disk.set()
    teacher.settle()
    assert load(slow_disk.path).gamma == 0.8 and teacher.document.modified
    teacher.press("Ctrl+S")  # with no question about another program
    assert load(slow_disk.path).gamma == 0.7 and not teacher.document.modified


def test_the_world_is_not_let_go_until_it_is_written(teacher, slow_disk):
    QTimer.singleShot(20, slow_disk.set)
    assert teacher.window.filing.may_discard() and load(slow_disk.path).gamma == 0.8


def test_a_failure_keeps_the_world(teacher, slow_disk):
    slow_disk.is_full = True
    teacher.expect("OK")
    slow_disk.set()
    teacher.settle()
    teacher.expect("Save", "OK")
    assert not teacher.window.filing.may_discard()
    assert load(slow_disk.path).gamma == 0.9 and teacher.document.modified
