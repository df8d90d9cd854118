"""The program's icon, from the same shapes as the window's."""

import io
from pathlib import Path

from gridworld_lab.gui.canvas import art
from gridworld_lab.gui.canvas.surface import picture
from gridworld_lab.model.picture.colours import LIGHT
from PIL import Image
from PySide6.QtCore import QBuffer


def write_icon(path: Path) -> Path:
    """As .png, .ico or .icns."""
    buffer = QBuffer()
    picture(512, 1.0, art.emblem, LIGHT).save(buffer, "PNG")  # type: ignore[call-overload]
    Image.open(io.BytesIO(bytes(buffer.data().data()))).save(path)
    return path
