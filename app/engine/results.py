"""What a run gives. Times are seconds from the start of its audio. Cheap to import."""

from enum import IntEnum

from msgspec import Struct


class Timestamps(IntEnum):
    NONE = 0
    AUTO = 1
    SEGMENT = 2
    WORD = 3
    TOKEN = 4


class SegmentRow(Struct, frozen=True):
    text: str
    start: float
    end: float
    speaker: int | None
    """Counted from 1."""


class WordRow(Struct, frozen=True):
    text: str
    start: float
    end: float
    segment: int
    first_token: int
    token_count: int


class TokenRow(Struct, frozen=True):
    piece: bytes
    """UTF-8, with a leading space where a word starts. It may be part of a character."""
    start: float
    end: float
    id: int
    probability: float | None


class SpeakerTurn(Struct, frozen=True):
    start: float
    end: float
    speaker: int
    """Counted from 1."""


class Transcript(Struct, frozen=True):
    text: str = ""
    raw_text: str = ""
    """The text with the model's own tags."""
    language: str | None = None
    """Only where the model detected it."""
    timestamps: Timestamps = Timestamps.NONE
    """The finest rows whose times mean something."""
    segments: tuple[SegmentRow, ...] = ()
    words: tuple[WordRow, ...] = ()
    tokens: tuple[TokenRow, ...] = ()
    turns: tuple[SpeakerTurn, ...] = ()


class StreamText(Struct, frozen=True):
    committed: str
    """All that the stream has committed. It only ever grows."""
    tentative: str


class WhisperTrace(Struct, frozen=True):
    """How Whisper judged one 30 s window."""

    temperature: float
    compression_ratio: float
    mean_logprob: float
    no_speech_probability: float
    discarded: bool
    fallbacks: int


class Timings(Struct, frozen=True):
    load: float
    mel: float
    encode: float
    decode: float


class Limits(Struct, frozen=True):
    context_tokens: int | None
    max_seconds: float | None
    max_cache_bytes: int
