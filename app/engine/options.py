"""The options of a run or a stream, and those that only one family takes. Cheap to import."""

from typing import ClassVar

from msgspec import Struct

from app.engine.results import Timestamps

_RUN, _STREAM, _DIARIZE = range(3)


class Extension(Struct, frozen=True, kw_only=True):
    """Options of one family of models. A field left at None keeps the model's default."""

    struct: ClassVar[str]
    slot: ClassVar[int]


class WhisperRun(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "whisper_run_ext"
    slot: ClassVar[int] = _RUN

    seed: int = 1
    """The engine's own default, 0, samples differently on every run."""
    temperature: float | None = None
    temperature_step: float | None = None
    """0 switches off the retries at higher temperatures."""
    compression_ratio_limit: float | None = None
    logprob_limit: float | None = None
    no_speech_limit: float | None = None
    max_initial_timestamp: float | None = None
    condition_on_prev_tokens: bool | None = None


class ParakeetStream(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "parakeet_stream_ext"
    slot: ClassVar[int] = _STREAM

    lookahead_frames: int | None = None


class ParakeetBufferedStream(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "parakeet_buffered_stream_ext"
    slot: ClassVar[int] = _STREAM

    left_ms: int | None = None
    chunk_ms: int | None = None
    right_ms: int | None = None


class MoonshineStream(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "moonshine_streaming_stream_ext"
    slot: ClassVar[int] = _STREAM

    decode_interval_ms: int | None = None


class VoxtralStream(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "voxtral_realtime_stream_ext"
    slot: ClassVar[int] = _STREAM

    delay_tokens: int | None = None
    decode_interval_ms: int | None = None


class SortformerRun(Extension, frozen=True, kw_only=True):
    struct: ClassVar[str] = "sortformer_diarize_ext"
    slot: ClassVar[int] = _DIARIZE

    preset: int = 1
    """1 looks 30 s ahead and is the most accurate; 2 looks 10 s ahead, and 3 one second."""


class RunOptions(Struct, frozen=True, kw_only=True):
    """A switch left at None keeps the model's default."""

    language: str | None = None
    """One of the model's own codes: see `Capabilities.language_code`."""
    translate_to: str | None = None
    timestamps: Timestamps = Timestamps.AUTO
    punctuation: bool | None = None
    format_numbers: bool | None = None
    speakers: bool | None = None
    vocabulary: tuple[str, ...] = ()
    prompt: str = ""
    prefix: str = ""
    """Text that the model goes on from. The transcript holds only what follows it."""
    extension: Extension | None = None
    """Whisper models get `WhisperRun()` when this is None, so that runs are repeatable."""
