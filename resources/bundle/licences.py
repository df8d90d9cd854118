"""Gathers the licence of everything in a bundle into one text."""

import re
import zipfile
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path
from xml.etree import ElementTree

from .common import NAME, VERSION

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
# Qt's wheels name these, and leave out their texts.
_GNU_LICENCES = [Path("/usr/share/common-licenses", name) for name in ("LGPL-3", "GPL-3")]
_ABOUT_QT = (
    "Qt and PySide6 are used unchanged under the LGPL, version 3. They are separate files, which you may replace. "
    "Their source, with the licences of what Qt itself contains, is published by The Qt Company at qt.io."
)


class Licences:
    def __init__(self) -> None:
        self._sections: dict[str, str] = {}

    def add(self, component: str, summary: str, files: Iterable[Path]) -> None:
        texts = [_text_of(file) for file in sorted(files) if file.is_file()]
        self._sections[component] = "\n\n".join([summary, *texts]).strip()

    def add_wheels(self, site_packages: Path) -> None:
        for wheel in distributions(path=[str(site_packages)]):
            if wheel.name == "gridworld-lab":
                continue
            names = [file for file in wheel.files or () if _LICENCE_FILE.search(str(file)) and file.suffix != ".py"]
            files = [site_packages / name for name in names]
            stated = wheel.metadata.get_all("License-Expression") or wheel.metadata.get_all("License") or []
            summary = "\n".join(stated)
            if wheel.name.lower().startswith(("pyside6", "shiboken6")):
                files, summary = _GNU_LICENCES, _ABOUT_QT
            self.add(f"{wheel.name} {wheel.version}", summary, files)

    def write(self, *paths: Path) -> None:
        components = sorted(self._sections, key=str.lower)
        parts = [f"{NAME} {VERSION} contains these, each under its own licence:\n" + "\n".join(components)]
        parts += [f"{'=' * 80}\n{component}\n{'=' * 80}\n{self._sections[component]}" for component in components]
        for path in paths:
            path.write_text("\n\n".join(parts) + "\n", "utf-8")


def _text_of(file: Path) -> str:
    """One of Microsoft's comes as a Word document."""
    if not zipfile.is_zipfile(file):
        return file.read_text("utf-8", errors="replace")
    with zipfile.ZipFile(file) as document:
        paragraphs = ElementTree.fromstring(document.read("word/document.xml")).findall(".//{*}p")
    return "\n".join("".join(run.text or "" for run in paragraph.findall(".//{*}t")) for paragraph in paragraphs)
