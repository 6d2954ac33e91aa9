"""The thread that runs the queue's jobs one after another, on a model that it loads once."""

from contextlib import ExitStack
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from app.base.awake import keep_awake
from app.base.cancel import CancelToken
from app.base.errors import Cancelled, WordcueError, describe_error
from app.base.files import unused_path
from app.project.file import Project
from app.project.library import project_for_media
from app.speech.events import JobEvent, Notice
from app.speech.options import JobOptions
from app.workers.job import OPTIONS_SETTING, Job, Recipe, State
from app.workers.task import Run

if TYPE_CHECKING:
    from app.speech.transcriber import Transcriber

Inbox: TypeAlias = SimpleQueue[tuple[Job, CancelToken] | None]
"""Jobs to run, each with its own flag. None ends the thread."""


class Started(Struct, frozen=True):
    """The job's project exists and can be opened."""

    project: Path
    emptied: bool


class Ended(Struct, frozen=True):
    state: State
    message: str = ""
    exported: tuple[str, ...] = ()


def serve_jobs(inbox: Inbox, run: Run) -> None:
    with keep_awake(), ExitStack() as loaded:
        runner = _Runner(run, loaded)
        while not run.cancel.cancelled:
            try:
                order = inbox.get(timeout=0.2)
            except Empty:
                continue
            if order is None:
                return
            run.report(runner.attempt(*order))


class _Runner:
    def __init__(self, run: Run, loaded: ExitStack) -> None:
        self._run = run
        self._loaded = loaded
        self._transcriber: Transcriber | None = None
        self._loaded_for: tuple[str, ...] = ()
        self._cancel = CancelToken()

    def attempt(self, job: Job, cancel: CancelToken) -> Ended:
        # The engine, numpy and FFmpeg are imported here, so that the window opens without them.
        from app.speech.file_job import run_file_job

        self._cancel = cancel
        try:
            with Project.open(_project_path(job)) as project:
                _prepare(project, job)
                self._run.report(Started(project.path, job.fresh))
                run_file_job(self._transcriber_for(job.recipe.options), project)
                return Ended("done", exported=self._export(project, job))
        except Cancelled:
            return Ended("stopped")
        except (WordcueError, OSError) as error:
            return Ended("failed", describe_error(error))

    def _transcriber_for(self, options: JobOptions) -> "Transcriber":
        from app.speech.transcriber import Transcriber

        wanted = (options.model, options.device, options.whisper_decoder)
        if self._transcriber is None or wanted != self._loaded_for:
            self._transcriber = None
            self._loaded.close()
            new = Transcriber(self._with_present_device(options), self._hear, self._cancel)
            self._transcriber, self._loaded_for = self._loaded.enter_context(new), wanted
        else:
            self._transcriber.cancel = self._cancel
            self._transcriber.set_options(replace(options, device=self._transcriber.options.device))
        return self._transcriber

    def _with_present_device(self, options: JobOptions) -> JobOptions:
        from app.engine.devices import choose_device
        from app.engine.errors import DeviceGone

        try:
            choose_device(options.device)
        except DeviceGone:
            stand_in = choose_device()
            self._hear(Notice(f"The chosen device is gone, so this runs on {stand_in.name}."))
            return replace(options, device=stand_in.id)
        return options

    def _hear(self, event: JobEvent) -> None:
        if self._run.cancel.cancelled:
            self._cancel.cancel()
        self._run.report(event)

    def _export(self, project: Project, job: Job) -> tuple[str, ...]:
        from app.subtitles.formats.files import write_subtitles

        if not job.recipe.formats:
            return ()
        document, written = project.load(), []
        try:
            for extension in job.recipe.formats:
                target = _export_path(job.media, job.recipe, extension)
                write_subtitles(document, target)
                written.append(target.name.encode(errors="replace").decode())
        except OSError as error:
            cause = describe_error(error)
            raise WordcueError(f"It is transcribed, but was not exported. {cause}") from error
        return tuple(written)


def _project_path(job: Job) -> Path:
    from app.media.probe import probe

    if job.project and Path(job.project).exists():
        return Path(job.project)
    # A file that cannot be read must not leave an empty project behind.
    probe(job.media).track(job.track)
    return project_for_media(job.media, job.track)


def _prepare(project: Project, job: Job) -> None:
    with project.job_lock():
        if job.fresh:
            project.restart()
        # Cues that are already there keep the style that they were composed in.
        if project.extent()[0] == 0:
            project.apply(details=replace(project.details(), style=job.recipe.style))
        project.set_setting(OPTIONS_SETTING, job.recipe.options)


def _export_path(media: Path, recipe: Recipe, extension: str) -> Path:
    folder = Path(recipe.folder) if recipe.folder else media.parent
    folder.mkdir(parents=True, exist_ok=True)
    return unused_path(folder / f"{media.stem}.{extension}")
