"""Telling a file that was cut off from one that is merely short."""

import re
from pathlib import Path

from av import AudioStream
from av.container import InputContainer

from app.media.probe import clock_origin, stated_duration

_SLACK_SECONDS = 0.5
# Programs that write WAV to a pipe state a size of about 2 or 4 GB to mean "unknown".
_UNKNOWN_RIFF_SIZE = 0x7FFF0000
_RIFF_SLACK_BYTES = 1024
# These may have no header, and then their duration is a guess from the first frames' bit rate.
_GUESSED_FORMATS = {"aac", "ac3", "amr", "eac3", "mp3"}


def is_cut_short(
    path: Path, container: InputContainer, stream: AudioStream, reached: float
) -> bool:
    """Tell whether the file promises more audio than the `reached` seconds that it gave."""
    if container.format.name == "wav":
        return _is_shorter_than_riff_header(path)
    promised = _promised_end(container, stream)
    if promised is None or reached > promised - _SLACK_SECONDS:
        return False
    if container.format.name in _GUESSED_FORMATS:
        return path.stat().st_size * 8 < 0.95 * promised * (stream.bit_rate or 0)
    return True


def _is_shorter_than_riff_header(path: Path) -> bool:
    # FFmpeg quietly corrects a WAV's duration to what is there.
    with path.open("rb") as file:
        stated = int.from_bytes(file.read(8)[4:], "little")
    return path.stat().st_size + _RIFF_SLACK_BYTES < stated < _UNKNOWN_RIFF_SIZE


def _promised_end(container: InputContainer, stream: AudioStream) -> float | None:
    origin = clock_origin(container)
    if stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base) - origin
    if tag := re.fullmatch(r"(\d+):(\d+):(\d+\.?\d*)", stream.metadata.get("DURATION", "")):
        return int(tag[1]) * 3600 + int(tag[2]) * 60 + float(tag[3]) - origin
    # With other streams, the audio may rightly end before the file does.
    return stated_duration(container) if len(container.streams) == 1 else None
