"""Gets the editor ready once the window is up, so that neither the start nor a job waits for it."""

import gc
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from app.views.navigator import Navigator
from app.workers.job_queue import JobQueue
from app.workers.job_runner import import_job_code
from app.workers.task import run_task

_HOLD = "warming up"
_DELAY_MILLISECONDS = 100
"""Long enough for what the user is waiting for to be drawn first."""
_BREATH_MILLISECONDS = 10


class WarmUp(QObject):
    """Qt's own classes must be set up on the GUI thread, so that part goes in short steps."""

    def __init__(self, pages: Navigator, queue: JobQueue) -> None:
        super().__init__(pages)
        self._pages, self._queue = pages, queue
        self._steps: list[Callable[[], object]] = [
            lambda: pages.start.setup,
            _import_editor,
            lambda: pages.frame,
            self._paint_editor,
            self._load_media_backend,
            _keep_collections_short,
        ]

    def start(self) -> None:
        self._queue.hold(_HOLD)
        QTimer.singleShot(_DELAY_MILLISECONDS, self, self._import_in_background)

    def _import_in_background(self) -> None:
        run_task(self, lambda _: import_job_code()).finished.connect(self._step)

    def _step(self) -> None:
        if self._steps:
            QTimer.singleShot(_BREATH_MILLISECONDS, self, self._step)
            self._steps.pop(0)()
        else:
            self._queue.release(_HOLD)

    def _paint_editor(self) -> None:
        """The first painting styles every widget and draws every icon."""
        if not self._pages.editing:
            self._pages.frame.resize(self._pages.size())
            self._pages.frame.grab()

    def _load_media_backend(self) -> None:
        from PySide6.QtMultimedia import QAudioOutput, QMediaPlayer

        player = QMediaPlayer(self)
        player.setAudioOutput(QAudioOutput(player))
        player.deleteLater()


def _import_editor() -> None:
    import app.views.editor_frame  # noqa: F401


def _keep_collections_short() -> None:
    """Have the collector look at each long-lived object once only.

    A full collection stops every thread, for 90 ms once a spelling dictionary is loaded. Frozen
    objects are still freed when their last reference goes, unless they are in a cycle.
    """

    def freeze_survivors(phase: str, collection: dict[str, int]) -> None:
        if phase == "stop" and collection["generation"] == 2:
            gc.freeze()

    gc.freeze()
    gc.callbacks.append(freeze_survivors)
