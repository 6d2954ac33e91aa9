"""What muxing and burning in share: the output file, and packets on the player's clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import OutputContainer

from app.base.errors import WordcueError
from app.base.files import atomic_path
from app.media.info import MediaError

Progress: TypeAlias = Callable[[float], None]
"""Told how many seconds are done. It may raise Cancelled, which leaves no file."""

_CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}
VIDEO_SUFFIXES = tuple(_CONTAINERS)


@contextmanager
def video_output(source: Path, target: Path) -> Iterator[OutputContainer]:
    """Yield a container that replaces the target once it is whole."""
    kind = _CONTAINERS.get(target.suffix.lower())
    if kind is None:
        raise WordcueError(
            f"End the video's name with one of {' '.join(VIDEO_SUFFIXES)}, not {target.name}."
        )
    if target.exists() and target.samefile(source):
        raise WordcueError(f"{target.name} is the video itself: give the result another name.")
    options = {} if kind == "matroska" else {"movflags": "+faststart"}
    try:
        with (
            atomic_path(target) as draft,
            av.open(f"file:{draft}", "w", format=kind, container_options=options) as output,
        ):
            yield output
    except av.FFmpegError as error:
        raise MediaError(
            f"Cannot write {target.name} from {source.name}: {error.strerror}."
        ) from error


class PacketCopier:
    """Copies one stream's packets, moved so that the player's zero is the new file's zero."""

    def __init__(self, output: OutputContainer, stream: Any, origin: float) -> None:
        self._output = output
        self.stream = output.add_stream_from_template(stream, opaque=True)
        self.stream.metadata.update(
            {
                key: value
                for key, value in stream.metadata.items()
                if key.lower() in ("language", "title", "timecode")
            }
        )
        self.stream.disposition = stream.disposition
        self._shift = round(origin / stream.time_base) if stream.time_base else 0
        self._last_dts: int | None = None

    def copy(self, packet: Any) -> None:
        if not packet.size:
            return
        if packet.dts is not None:
            # Recordings of broadcasts and calls repeat time stamps, which muxers refuse.
            least = packet.dts - self._shift if self._last_dts is None else self._last_dts + 1
            packet.dts = self._last_dts = max(packet.dts - self._shift, least)
        if packet.pts is not None:
            packet.pts -= self._shift
        if packet.dts is not None and (packet.pts is None or packet.pts < packet.dts):
            packet.pts = packet.dts
        packet.stream = self.stream
        self._output.mux(packet)
