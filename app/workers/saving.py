"""Writes settings off the GUI thread, in the order they were changed."""

from collections.abc import Callable

from msgspec.structs import replace
from PySide6.QtCore import QObject, QThreadPool, Signal

from app.base.errors import describe_error
from app.base.settings import Settings


class Saver(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = QThreadPool(self, maxThreadCount=1)

    def save(self, settings: Settings) -> None:
        """Write a group. The caller must not change it afterwards."""
        self._pool.start(lambda: self._attempt(settings.save))

    def update(self, group: type[Settings], **changes: object) -> None:
        """Change some fields of a group that other parts write to as well."""
        self._pool.start(lambda: self._attempt(lambda: replace(group.load(), **changes).save()))

    def flush(self) -> None:
        self._pool.waitForDone()

    def _attempt(self, write: Callable[[], None]) -> None:
        try:
            write()
        except OSError as error:
            message = self.tr("Settings and the queue cannot be saved. {cause}")
            self.failed.emit(message.format(cause=describe_error(error)))
