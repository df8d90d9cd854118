"""Draws shapes with Qt, on the screen or on any kind of page. It knows nothing of worlds."""

from collections.abc import Iterable
from functools import lru_cache
from weakref import WeakKeyDictionary

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QTransform

from ...model.picture.plane import Point
from ...model.picture.shapes import SIDE, ColourBar, Drawing, Group, Pattern, Pixels, Raster, Shape, Stamps, Text
from . import pens

_LARGEST_SPRITE = 200  # larger drawings are few, and their images would fill the memory
_images: WeakKeyDictionary[Pixels, QImage] = WeakKeyDictionary()


def draw(painter: QPainter, shapes: Iterable[Shape], vector: bool = False) -> None:
    """On a `vector` page, stamps are drawn one by one, and not copied from an image."""
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    _draw(painter, shapes, vector)
    painter.restore()


def _draw(painter: QPainter, shapes: Iterable[Shape], vector: bool) -> None:
    for shape in shapes:
        match shape:
            case Text():
                pens.write(painter, QPointF(*shape.at), shape.text, shape.size, shape.colour, shape.bold, shape.align)
            case Stamps():
                _stamps(painter, shape, vector)
            case Group():
                _group(painter, shape, vector)
            case Raster():
                _raster(painter, shape)
            case Pattern():
                _pattern(painter, shape)
            case ColourBar():
                _colour_bar(painter, shape)
            case _:
                pens.trace(painter, shape)


def _group(painter: QPainter, group: Group, vector: bool) -> None:
    painter.save()
    painter.translate(*group.origin)
    painter.scale(group.scale, group.scale)
    painter.rotate(group.turn)
    painter.setOpacity(painter.opacity() * group.opacity)
    if group.clip:
        painter.setClipRect(QRectF(*group.clip), Qt.ClipOperation.IntersectClip)
    _draw(painter, group.shapes, vector)
    painter.restore()


def _stamps(painter: QPainter, stamps: Stamps, vector: bool) -> None:
    if vector or stamps.side > _LARGEST_SPRITE:
        for corner in stamps.corners:
            _group(painter, Group(stamps.drawing, Point(*corner), stamps.side / SIDE), vector)
    elif stamps.corners:
        # In whole pixels of the device, which Qt takes twice as fast as points.
        ratio = painter.device().devicePixelRatioF()
        image = sprite(stamps.drawing, stamps.side * ratio, 1.0)
        painter.save()
        painter.scale(1 / ratio, 1 / ratio)
        for x, y in stamps.corners:
            painter.drawImage(round(x * ratio), round(y * ratio), image)
        painter.restore()


@lru_cache(maxsize=512)
def sprite(drawing: Drawing, side: float, ratio: float) -> QImage:
    image = blank_image(side, side, ratio)
    with QPainter(image) as painter:
        draw(painter, [Group(drawing, scale=side / SIDE)])
    return image


def blank_image(width: float, height: float, ratio: float) -> QImage:
    # Halves go up, as in Qt, or at 150% a widget's last line of pixels could be left unpainted.
    size = max(int(width * ratio + 0.5), 1), max(int(height * ratio + 0.5), 1)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def _raster(painter: QPainter, raster: Raster) -> None:
    if raster.pixels not in _images:
        _images[raster.pixels] = _image_of(raster.pixels)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, raster.rect.width < raster.part.width)
    painter.drawImage(QRectF(*raster.rect), _images[raster.pixels], QRectF(*raster.part))
    painter.restore()


def _image_of(pixels: Pixels) -> QImage:
    rows, columns = pixels.indices.shape
    image = QImage(pixels.indices.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable((pixels.palette @ (1 << 16, 1 << 8, 1, 1 << 24)).tolist())  # each as 0xAARRGGBB
    opaque = pixels.palette[:, 3].min() == 255
    return image.convertToFormat(QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32)


def _pattern(painter: QPainter, pattern: Pattern) -> None:
    ratio = painter.device().devicePixelRatioF()
    brush = QBrush(sprite(pattern.drawing, pattern.side * ratio, 1.0))
    brush.setTransform(QTransform().translate(pattern.rect.left, pattern.rect.top).scale(1 / ratio, 1 / ratio))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.fillRect(QRectF(*pattern.rect), brush)
    painter.restore()


def _colour_bar(painter: QPainter, bar: ColourBar) -> None:
    rect = QRectF(*bar.rect)
    gradient = QLinearGradient(rect.bottomLeft(), rect.topLeft())
    gradient.setStops(_stops(bar.colours))
    painter.setPen(pens.pen(*bar.pen))
    painter.setBrush(gradient)
    painter.drawRoundedRect(rect, 3, 3)


@lru_cache(maxsize=16)
def _stops(colours: tuple[str, ...]) -> list[tuple[float, QColor]]:
    return [(index / (len(colours) - 1), QColor(colour)) for index, colour in enumerate(colours)]
