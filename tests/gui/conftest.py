import gc
import threading

import pytest
from gridworld_lab.gui.app import prepare
from PySide6.QtCore import QSettings, QStandardPaths

from ..support.teacher import Teacher, wait_until


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    yield qapp
    qapp.clipboard().clear()  # or Qt would free what was copied after Python has gone
    gc.enable()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Settings and recovery files go here."""
    folder = tmp_path / "home"
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    # Windows and macOS have no variable that moves the data folder.
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _: str(folder / "gridworld-lab"))
    monkeypatch.setenv("XDG_DATA_HOME", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder))
    return folder


@pytest.fixture
def teacher(application, home, qtbot):
    """`qtbot` fails the test on an exception in a slot."""
    teacher = Teacher()
    yield teacher
    teacher.close()
    wait_until(lambda: not any(thread.name == "gridworld-worker" for thread in threading.enumerate()))
