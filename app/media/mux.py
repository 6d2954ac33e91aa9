"""Adding a subtitle track to a video without re-encoding it."""

import io
import struct
from collections import deque
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import av
from av.container import InputContainer, OutputContainer
from av.stream import Disposition

from app.media.info import MediaError
from app.media.probe import clock_origin, open_container
from app.media.writing import PacketCopier, Progress, video_output

_MILLISECOND = Fraction(1, 1000)
# The encoder makes the track's default look from this.
_ASS_HEADER = b"""[Script Info]
ScriptType: v4.00+
[V4+ Styles]
Format: Name, Fontname, Fontsize, PrimaryColour, BackColour, Alignment
Style: Default,Arial,16,&Hffffff,&H0,2
"""
_LONGEST_TEXT_BYTES = 60_000


class TimedText(NamedTuple):
    """What an MP4 track shows for a while. They must not overlap."""

    start: float
    end: float
    text: str
    italics: Sequence[tuple[int, int]] = ()
    """Ranges of characters."""


class SubtitleFile(NamedTuple):
    """A whole "srt" or "ass" file, for Matroska."""

    format: str
    content: bytes


def mux_subtitles(
    source: Path,
    target: Path,
    subtitles: Sequence[TimedText] | SubtitleFile,
    language: str | None,
    progress: Progress,
) -> list[str]:
    """Copy the video with one more subtitle track. Return a warning for each track left out."""
    with open_container(source) as container, video_output(source, target) as output:
        origin = clock_origin(container)
        copiers, warnings = _copiers(container, output, origin, target)
        output.metadata.update(container.metadata)
        output.set_chapters(container.chapters())
        if isinstance(subtitles, SubtitleFile):
            track, packets = _track_from_file(output, subtitles)
        else:
            track, packets = _timed_text_track(output, subtitles)
        track.disposition = Disposition.default
        if language:
            track.metadata["language"] = language
        for packet in container.demux():
            copier = copiers.get(packet.stream.index)
            if packet.dts is not None:
                now = float(packet.dts * packet.time_base) - origin
                while packets and packets[0].pts * packets[0].time_base <= now:
                    output.mux(packets.popleft())
                progress(now)
            if copier:
                copier.copy(packet)
        output.mux(list(packets))
    return warnings


def _copiers(
    container: InputContainer, output: OutputContainer, origin: float, target: Path
) -> tuple[dict[int, PacketCopier], list[str]]:
    copiers, warnings = {}, []
    kind = target.suffix[1:].upper()
    supported = output.supported_codecs
    for stream in container.streams:
        if stream.type == "attachment" and kind == "MKV":
            output.add_stream_from_template(stream)
        if (
            stream.type not in ("video", "audio", "subtitle")
            or Disposition.attached_pic in stream.disposition
        ):
            continue
        codec = stream.codec_context.codec if stream.codec_context else None
        name = codec.canonical_name if codec else "unknown"
        if codec and codec.name in supported:
            copiers[stream.index] = copier = PacketCopier(output, stream, origin)
            if stream.type == "subtitle":
                copier.stream.disposition &= ~Disposition.default
        elif stream.type == "subtitle":
            warnings.append(
                f"{kind} cannot hold the video's own {name} subtitles, so they are left out."
            )
        else:
            other = (
                "burn the subtitles in" if kind == "MKV" else "choose MKV, or burn the subtitles in"
            )
            raise MediaError(
                f"{kind} cannot hold {name} {stream.type} without re-encoding: {other}."
            )
    return copiers, warnings


def _track_from_file(output: OutputContainer, file: SubtitleFile) -> tuple[Any, deque[Any]]:
    with av.open(io.BytesIO(file.content), "r", format=file.format) as subtitles:
        track = output.add_stream_from_template(subtitles.streams[0])
        packets = deque(packet for packet in subtitles.demux() if packet.size)
        for packet in packets:
            packet.stream = track
    return track, packets


def _timed_text_track(
    output: OutputContainer, texts: Sequence[TimedText]
) -> tuple[Any, deque[Any]]:
    # Written here, since FFmpeg's encoder reads its text as ASS and would drop "{laughs}".
    track = output.add_stream("mov_text")
    track.time_base = track.codec_context.time_base = _MILLISECOND
    track.codec_context.subtitle_header = _ASS_HEADER
    packets: deque[Any] = deque()
    for start, end, text, italics in texts:
        encoded = text.encode()[:_LONGEST_TEXT_BYTES].decode(errors="ignore").encode()
        sample = struct.pack(">H", len(encoded)) + encoded
        if italics and len(encoded) < _LONGEST_TEXT_BYTES - 4:
            records = [
                struct.pack(">3HBBI", first, stop, 1, 2, 16, 0xFFFFFFFF) for first, stop in italics
            ]
            sample += struct.pack(
                ">I4sH", 10 + 12 * len(records), b"styl", len(records)
            ) + b"".join(records)
        packet = av.Packet(sample)
        packet.stream, packet.time_base = track, _MILLISECOND
        packet.pts = packet.dts = round(start * 1000)
        packet.duration = round(end * 1000) - packet.pts
        packet.is_keyframe = True
        packets.append(packet)
    return track, packets
