"""The library as the start screen sees it: listed, searched and changed off the GUI thread."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from app.project.file import Project
from app.project.library import (
    LibraryEntry,
    describe_project,
    find_project,
    list_projects,
    move_to_trash,
    trash_project,
)
from app.project.search import search_projects
from app.speech.live.recovery import finish_recording, recordings_dir, unfinished_recordings
from app.workers.task import Task, run_task


class Library(QObject):
    listed = Signal()
    found = Signal(object)
    """The hits of the latest search."""
    trashed = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: list[LibraryEntry] = []
        self._listing: Task | None = None
        self._searching: Task | None = None

    def refresh(self) -> None:
        if self._listing:
            self._listing.abandon()
        self._listing = run_task(self, lambda _: list_projects(), self._keep, self.failed.emit)

    def search(self, query: str) -> None:
        if self._searching:
            self._searching.abandon()
        entries = self.entries
        self._searching = run_task(
            self,
            lambda run: search_projects(entries, query, run.cancel),
            self.found.emit,
            self.failed.emit,
        )

    def rename(self, path: Path, title: str) -> None:
        def work(_: object) -> None:
            with Project.open(path) as project:
                project.rename(title)

        run_task(self, work, failed=self.failed.emit).finished.connect(self.refresh)

    def trash(self, path: Path) -> None:
        task = run_task(
            self, lambda _: _trash(path), lambda _: self.trashed.emit(path), self.failed.emit
        )
        task.finished.connect(self.refresh)

    def find_lost_recordings(self, then: Callable[[list[LibraryEntry]], object]) -> None:
        """Give `then` the live recordings that a crash cut off."""
        run_task(self, lambda _: list(map(describe_project, unfinished_recordings())), then)

    def recover(self, path: Path, then: Callable[[], object]) -> None:
        run_task(self, lambda _: finish_recording(path), lambda _: then(), self.failed.emit)

    def _keep(self, entries: list[LibraryEntry]) -> None:
        self.entries = entries
        self.listed.emit()


def _trash(project: Path) -> None:
    """Trash a project. Audio that Wordcue recorded for it goes too; the user's own files stay."""
    media = describe_project(project).media
    trash_project(project)
    if media and media.parent == recordings_dir() and media.exists() and not find_project(media):
        move_to_trash(media)
