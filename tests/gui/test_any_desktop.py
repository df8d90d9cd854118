"""What other systems do differently: native menu bars, other fonts, locked files, and no network for the manual."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from gridworld_lab.gui.dialogs.manual import PAGES, About, Manual
from gridworld_lab.model import InputError, load, save
from gridworld_lab.model.basics.version import VERSION
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtTest import QTest

from ..support.processes import ROOT
from ..support.teacher import wait_until


def test_a_presentation_disables_the_actions_that_edit(teacher):
    """A Mac's menu bar cannot be hidden, and keeps its shortcuts live."""
    world, commands = teacher.world, teacher.window.commands
    teacher.press("F5")
    teacher.drag((0, 1))  # a selection would enable Cut and Delete
    assert not any(commands[name].isEnabled() for name in ("Rotate Right", "Paste", "Cut", "Delete", "Resize"))
    teacher.press("Z", "Esc")
    assert teacher.world is world
    assert all(commands[name].isEnabled() for name in ("Rotate Right", "Paste", "Cut", "Resize"))


def test_an_svg_names_fonts_that_every_reader_has(teacher, tmp_path):
    teacher.expect("Export…", path := tmp_path / "pond.svg")
    teacher.menu("Picture")
    families = {node.get("font-family") for node in ElementTree.parse(path).iter()} - {None}
    assert families and all(family.endswith("Helvetica, Arial, sans-serif") for family in families)


def test_a_file_that_another_program_holds_open_is_told_so(tmp_path, monkeypatch):
    def deny(*_):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(Path, "replace", deny)
    with pytest.raises(InputError, match="Access is denied; if it is open in another program, such as Excel"):
        save(load("pond"), tmp_path / "pond.json")
    assert not list(tmp_path.iterdir())


def test_the_manual_has_every_page_for_users_and_follows_its_links(teacher):
    assert {f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md")} - set(PAGES) == {"docs/architecture.md"}
    teacher.menu("Manual")
    manual = teacher.window.findChild(Manual)
    wait_until(manual.isVisible)
    assert manual.page.toPlainText().startswith("The editor") and not manual.page.horizontalScrollBar().maximum()
    manual.page.anchorClicked.emit(QUrl("meaning.md#policies"))
    assert manual.contents.currentItem().text() == "What a world means"
    assert manual.page.cursorForPosition(QPoint(10, 8)).block().text() == "Policies"
    changes = manual.contents.visualItemRect(manual.contents.item(len(PAGES) - 1))
    QTest.mouseClick(manual.contents.viewport(), Qt.MouseButton.LeftButton, pos=changes.center())
    assert VERSION in manual.page.toPlainText()


def test_the_window_and_the_command_line_tell_the_version(teacher, command):
    teacher.menu("About Gridworld Lab")
    assert (
        teacher.window.findChild(About).version.text() == command("--version").out.strip() == f"Gridworld Lab {VERSION}"
    )
