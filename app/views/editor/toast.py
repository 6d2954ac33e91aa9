"""A passing message that floats over the page and moves nothing."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.views.theme import colours

_PADDING = 12
_ABOVE_THE_BOTTOM = 64
_TEXT = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap


class Toast(QWidget):
    def __init__(self, page: QWidget) -> None:
        super().__init__(page)
        self.text = ""
        self._page = page
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def say(self, text: str) -> None:
        self.text = text
        self.setAccessibleName(text)
        room = self._page.rect().adjusted(80, 0, -80, 0)
        size = self.fontMetrics().boundingRect(room, _TEXT, text).size()
        self.resize(size.width() + 3 * _PADDING, size.height() + 3 * _PADDING // 2)
        top = self._page.height() - self.height() - _ABOVE_THE_BOTTOM
        self.move((self._page.width() - self.width()) // 2, top)
        self.raise_()
        self.show()
        self.update()
        self._timer.start(2000 + 50 * len(text))
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colours().text)
            painter.drawRoundedRect(self.rect(), 8, 8)
            painter.setPen(colours().surface)
            painter.drawText(self.rect().adjusted(_PADDING, 0, -_PADDING, 0), _TEXT, self.text)
