"""Installing, removing and moving models in the background, shared by every view of them."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.models import store
from app.models.progress import InstallProgress
from app.models.relocate import move_models
from app.speech.default_model import adopt_first_model, set_default_model
from app.workers.task import Run, Task


class Downloads(QObject):
    """Work is known by its key: the id, repository or path that it was started with."""

    progressed = Signal()
    installed = Signal(str, object)
    """The key and the InstalledModel."""
    failed = Signal(str, str)
    warned = Signal(str)
    changed = Signal()
    """Some work has ended, in whatever way, so the folder may hold other models now."""

    def __init__(self) -> None:
        super().__init__()
        self.progress: dict[str, InstallProgress] = {}
        self._tasks: dict[str, Task] = {}

    def install(self, name: str) -> None:
        def work(run: Run) -> store.InstalledModel:
            # Imported here so that the window opens without the network and engine libraries.
            from app.models.install import install_model

            model = install_model(name, run.report, run.cancel, warn=run.report)
            adopt_first_model(model)
            return model

        self._start(name, work, InstallProgress(name, "download"))

    def remove(self, model_id: str) -> None:
        self._start(model_id, lambda _: store.remove_model(model_id), None)

    def make_default(self, model_id: str) -> None:
        self._start(model_id, lambda _: set_default_model(model_id), None)

    def move_to(self, folder: Path) -> None:
        first = InstallProgress(folder.name, "copy")
        self._start(str(folder), lambda run: move_models(folder, run.report, run.cancel), first)

    def pause(self, key: str) -> None:
        if key in self._tasks:
            self._tasks[key].cancel()

    def _start(
        self, key: str, work: Callable[[Run], object], first: InstallProgress | None
    ) -> None:
        if key in self._tasks:
            return
        task = self._tasks[key] = Task(work, self)
        task.progressed.connect(lambda news: self._hear(key, news))
        task.succeeded.connect(lambda result: self._end(key, result=result))
        task.failed.connect(lambda message: self._end(key, error=message))
        task.cancelled.connect(lambda: self._end(key))
        task.start()
        if first:
            self._hear(key, first)

    def _hear(self, key: str, news: InstallProgress | str) -> None:
        if isinstance(news, str):
            self.warned.emit(news)
        else:
            self.progress[key] = news
            self.progressed.emit()

    def _end(self, key: str, *, result: object = None, error: str = "") -> None:
        del self._tasks[key]
        self.progress.pop(key, None)
        if isinstance(result, store.InstalledModel):
            self.installed.emit(key, result)
        if error:
            self.failed.emit(key, error)
        self.changed.emit()


@cache
def downloads() -> Downloads:
    return Downloads()
