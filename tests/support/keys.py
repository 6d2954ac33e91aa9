"""Key and wheel events. The editor's benchmark measures memory, so this imports little."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def press(*keys):
    for name in keys:
        key = QKeySequence(name)[0]
        QTest.keyClick(QApplication.focusWidget(), key.key(), key.keyboardModifiers())


def write(text):
    for character in text:
        if character == "\n":
            press("Return")
        elif character.isascii():
            QTest.keyClicks(QApplication.focusWidget(), character)
        else:
            key = QKeyEvent(QKeyEvent.KeyPress, Qt.Key_unknown, Qt.NoModifier, character)
            QApplication.sendEvent(QApplication.focusWidget(), key)


def turn_wheel(pane, notches, modifiers=Qt.NoModifier):
    point = QPointF(pane.viewport().rect().center())
    turn = (QPoint(), QPoint(0, 120 * notches), Qt.NoButton, modifiers, Qt.NoScrollPhase, False)
    QApplication.sendEvent(pane.viewport(), QWheelEvent(point, point, *turn))
