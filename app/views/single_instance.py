"""One window for each home folder. A later launch hands its files over and leaves."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QLockFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from app.base.paths import cache_dir, data_dir

_PATIENCE_MILLISECONDS = 30_000
_END = b"\0\0"


class SingleInstance(QObject):
    files_received = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._name = f"wordcue-{hashlib.sha256(os.fsencode(data_dir())).hexdigest()[:16]}"
        self._lock = QLockFile(str(cache_dir() / "window.lock"))
        self._lock.setStaleLockTime(0)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, files: Sequence[Path]) -> bool:
        """Become the one window and return True, or give the files to the one that there is."""
        with suppress(OSError):
            cache_dir().mkdir(parents=True, exist_ok=True)
        deadline = QDeadlineTimer(_PATIENCE_MILLISECONDS)
        # The lock's holder may be still starting, or finishing its last window of audio.
        while (
            not self._lock.tryLock(0) and self._lock.error() == QLockFile.LockError.LockFailedError
        ):
            if self._hand_over(files):
                return False
            if deadline.hasExpired():
                break
            QThread.msleep(50)
        QLocalServer.removeServer(self._name)
        self._server.listen(self._name)
        return True

    def stop_listening(self) -> None:
        self._server.close()

    def release(self) -> None:
        self._lock.unlock()

    def _hand_over(self, files: Sequence[Path]) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._name)
        if not socket.waitForConnected(1000):
            return False
        socket.write(b"\0".join(map(os.fsencode, files)) + _END)
        socket.flush()
        return socket.waitForReadyRead(_PATIENCE_MILLISECONDS)

    def _accept(self) -> None:
        socket, message = self._server.nextPendingConnection(), bytearray()

        def read() -> None:
            message.extend(socket.readAll().data())
            if message.endswith(_END):
                socket.write(b"ok")
                socket.flush()
                names = filter(None, bytes(message).split(b"\0"))
                self.files_received.emit([Path(os.fsdecode(name)) for name in names])

        socket.readyRead.connect(read)
        socket.disconnected.connect(socket.deleteLater)
