"""One recording to transcribe, as the queue keeps it."""

import os
from pathlib import Path
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct, field

from app.base.settings import Settings
from app.speech.options import JobOptions

State: TypeAlias = Literal["waiting", "running", "stopped", "failed", "done"]

OPTIONS_SETTING = "window.options"
"""The project setting that lets a job be resumed as it was started."""


class Recipe(Struct, frozen=True, kw_only=True):
    """What to do with a recording."""

    options: JobOptions
    style: str = "netflix"
    formats: tuple[str, ...] = ()
    """Extensions, without dots, to export when it is done."""
    folder: str | None = None
    """Where exports go. None is beside the recording."""


class Job(Struct, frozen=True, kw_only=True):
    location: bytes
    """The recording's path as the system has it, since a file name need not be valid text."""
    recipe: Recipe
    track: int = 1
    project: str | None = None
    fresh: bool = False
    attended: bool = False
    """The user is waiting for this one, so it goes first, even in a paused queue."""
    state: State = "waiting"
    message: str = ""
    """Why it failed, or its last warning."""
    exported: tuple[str, ...] = ()
    on_cpu: bool = False
    """The CPU was the device in use when it last ran."""
    id: str = field(default_factory=lambda: os.urandom(8).hex())

    @property
    def media(self) -> Path:
        return Path(os.fsdecode(self.location))

    @property
    def name(self) -> str:
        return as_text(self.media.name)

    @property
    def pending(self) -> bool:
        return self.state in ("waiting", "running")


def as_text(words: str) -> str:
    """Replace the bytes of a file name that are not text, which JSON could not hold."""
    return words.encode(errors="replace").decode()


def job_for(
    media: Path,
    recipe: Recipe,
    track: int = 1,
    *,
    project: Path | None = None,
    fresh: bool = False,
    attended: bool = False,
) -> Job:
    return Job(
        location=os.fsencode(media.absolute()),
        recipe=recipe,
        track=track,
        project=str(project) if project else None,
        fresh=fresh,
        attended=attended,
    )


class SavedQueue(Settings):
    group: ClassVar[str] = "queue"

    jobs: tuple[Job, ...] = ()
    paused: bool = False
