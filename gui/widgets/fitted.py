"""A scroll area that asks for just the height of its content, and scrolls only when it gets less."""

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget


class Fitted(QScrollArea):
    wanted = Signal(int)  # a new height

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content, self._height = content, 0
        self.setWidget(content)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(self._content.minimumSizeHint().width() + 10, min(self.sizeHint().height(), 60))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
            if (height := self.sizeHint().height()) != self._height:
                self._height = height
                self.wanted.emit(height)
        return super().eventFilter(watched, event)
