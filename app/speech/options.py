"""What the user asks of recognition. Cheap to import, so the window can use it."""

from typing import ClassVar, Literal

from msgspec import Struct

from app.base.settings import Settings
from app.engine.device import AUTOMATIC


class JobOptions(Struct, frozen=True, kw_only=True):
    model: str
    """A catalogue id, an added model's id, or a path."""
    device: str = AUTOMATIC
    languages: tuple[str, ...] = ()
    """Empty: detect from the first speech. Several: detect each passage among them."""
    translate: bool = False
    vocabulary: tuple[str, ...] = ()
    punctuation: bool | None = None
    """None leaves this, and number formatting, to the model."""
    format_numbers: bool | None = None
    speakers: Literal["off", "channels", "tracks", "model"] = "off"
    whisper_decoder: Literal["wordcue", "engine"] = "wordcue"
    """Which code decodes Whisper models: Wordcue's one-pass graph or the engine's session."""


class RecognitionSettings(Settings):
    """The choices that new jobs start from."""

    group: ClassVar[str] = "recognition"

    model: str | None = None
    device: str = AUTOMATIC
    languages: tuple[str, ...] = ()
    style: str = "netflix"
    whisper_decoder: Literal["wordcue", "engine"] = "wordcue"
