"""Re-encoding a video as H.264 and AAC with pictures laid over its frames."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import av
import numpy as np
from av.container import OutputContainer
from av.filter import Graph
from av.video.frame import VideoFrame
from numpy.typing import NDArray

from app.media.info import MediaError, VideoInfo
from app.media.probe import clock_origin, open_container, probe, video_stream
from app.media.writing import PacketCopier, Progress, video_output

_TICK = Fraction(1, 120_000)
"""Every common frame rate is a whole number of these."""
_TURNS: dict[int, list[tuple[str, str | None]]] = {
    90: [("transpose", "cclock")],
    180: [("hflip", None), ("vflip", None)],
    270: [("transpose", "clock")],
}
_BT709, _BT2020, _UNSPECIFIED = 1, 9, 2
_RED_AND_BLUE = {_BT709: (0.2126, 0.0722), _BT2020: (0.2627, 0.0593)}
_BT601_RED_AND_BLUE = (0.299, 0.114)


class Overlay:
    """Premultiplied RGBA pixels to lay on a frame. The corner and size must be even."""

    def __init__(self, left: int, top: int, pixels: NDArray[np.uint8]) -> None:
        self._left, self._top = left, top
        self._pixels = pixels.astype(np.float32) / 255
        self._planes: list[tuple[Any, Any]] = []

    def lay_on(self, frame: VideoFrame) -> None:
        self._planes = self._planes or self._in_colours_of(frame)
        frame.make_writable()
        for index, (plane, (colour, clear)) in enumerate(
            zip(frame.planes, self._planes, strict=True)
        ):
            left, top = (self._left // 2, self._top // 2) if index else (self._left, self._top)
            rows = np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)
            area = rows[top : top + clear.shape[0], left : left + clear.shape[1]]
            area[:] = area * clear + colour

    def _in_colours_of(self, frame: VideoFrame) -> list[tuple[Any, Any]]:
        # Players take untagged HD video for BT.709.
        guessed = frame.colorspace == _UNSPECIFIED and max(frame.width, frame.height) >= 1280
        of_red, of_blue = _RED_AND_BLUE.get(
            _BT709 if guessed else frame.colorspace, _BT601_RED_AND_BLUE
        )
        red, green, blue, alpha = np.moveaxis(self._pixels, 2, 0)
        luma = of_red * red + (1 - of_red - of_blue) * green + of_blue * blue
        planes = [(16 * alpha + 219 * luma + 0.5, 1 - alpha)]
        for difference in ((blue - luma) / (1 - of_blue), (red - luma) / (1 - of_red)):
            planes.append((_halved(128 * alpha + 112 * difference + 0.5), _halved(1 - alpha)))
        return planes


def _halved(plane: Any) -> Any:
    return (plane[::2, ::2] + plane[1::2, ::2] + plane[::2, 1::2] + plane[1::2, 1::2]) / 4


def burnt_size(video: VideoInfo) -> tuple[int, int]:
    """Return the size of the result: upright, with square pixels, and even for H.264."""
    width, height = video.display_size
    return max(2, width - width % 2), max(2, height - height % 2)


def burn_overlays(
    source: Path,
    target: Path,
    track: int,
    overlay_at: Callable[[float], Overlay | None],
    progress: Progress,
) -> list[str]:
    """Write the video with that audio track. Every frame keeps its time. Return any warnings."""
    info = probe(source)
    with open_container(source) as container:
        picture = video_stream(container)
        if info.video is None or picture is None:
            raise MediaError(f"{source.name} has no picture to burn subtitles into.")
        sound = container.streams.audio[info.track(track).number - 1] if info.audio_tracks else None
        if sound is not None and sound.codec_context is None:
            raise MediaError(
                f"Audio track {track} of {source.name} is in a format that cannot be read."
            )
        picture.thread_type = "AUTO"
        origin = clock_origin(container)
        damaged = False
        with video_output(source, target) as output:
            video = _VideoWriter(output, info.video, picture, origin, overlay_at)
            writers: dict[int, Callable[[Any], None]] = {picture.index: video.write}
            audio = None
            if sound is not None and sound.codec_context.name == "aac":
                writers[sound.index] = PacketCopier(output, sound, origin).copy
            elif sound is not None:
                audio = _AudioWriter(output, sound, origin)
                writers[sound.index] = audio.write
            for packet in container.demux([container.streams[index] for index in writers]):
                try:
                    writers[packet.stream.index](packet)
                except av.InvalidDataError:
                    damaged = True
                progress(video.seconds)
            video.finish()
            if audio:
                audio.finish()
    return [f"{source.name} is damaged in places, which are left out."] if damaged else []


def _pulled(graph: Graph) -> Iterator[Any]:
    while True:
        try:
            yield graph.pull()
        except (av.BlockingIOError, av.EOFError):
            return


class _VideoWriter:
    def __init__(
        self,
        output: OutputContainer,
        info: VideoInfo,
        source: Any,
        origin: float,
        overlay_at: Callable[[float], Overlay | None],
    ) -> None:
        self._output, self._info, self._origin, self._overlay_at = output, info, origin, overlay_at
        self._stream = output.add_stream(
            "libx264", info.frame_rate, {"crf": "19", "preset": "veryfast"}
        )
        codec = self._stream.codec_context
        codec.width, codec.height = burnt_size(info)
        codec.pix_fmt = "yuv420p"
        codec.time_base = self._stream.time_base = _TICK
        codec.thread_type = "AUTO"
        if not (source.format and source.format.is_rgb):
            for tag in ("colorspace", "color_primaries", "color_trc"):
                setattr(codec, tag, getattr(source.codec_context, tag))
        self._usual_length = round(1 / (info.frame_rate * _TICK))
        self._graph, self._shape = Graph(), (0, 0, "")
        self._ticks = -1
        self._lengths: dict[int, int] = {}

    @property
    def seconds(self) -> float:
        return float(self._ticks * _TICK)

    def write(self, packet: Any) -> None:
        for frame in packet.decode():
            timed = frame.time is not None
            ticks = (
                round((frame.time - self._origin) / _TICK)
                if timed
                else self._ticks + self._usual_length
            )
            self._ticks = max(ticks, self._ticks + 1)
            length = (
                round(frame.duration * frame.time_base / _TICK) if timed and frame.duration else 0
            )
            self._lengths[self._ticks] = length or self._usual_length
            upright = self._upright(frame)
            if overlay := self._overlay_at(self.seconds):
                overlay.lay_on(upright)
            upright.pts, upright.time_base = self._ticks, _TICK
            upright.pict_type = av.video.frame.PictureType.NONE
            self._mux(upright)

    def _upright(self, frame: VideoFrame) -> Any:
        shape = (frame.width, frame.height, frame.format.name)
        if shape != self._shape:
            self._graph, self._shape = Graph(), shape
            scale = "{}:{}:out_range=tv".format(*burnt_size(self._info))
            steps = [
                *_TURNS.get(self._info.rotation, []),
                ("scale", scale),
                ("format", "yuv420p"),
                ("buffersink", None),
            ]
            buffer = self._graph.add_buffer(
                width=frame.width, height=frame.height, format=frame.format, time_base=_TICK
            )
            self._graph.link_nodes(buffer, *(self._graph.add(*step) for step in steps)).configure()
        self._graph.push(frame)
        return self._graph.pull()

    def finish(self) -> None:
        self._mux(None)

    def _mux(self, frame: VideoFrame | None) -> None:
        for packet in self._stream.encode(frame):
            packet.duration = self._lengths.pop(packet.pts or 0, self._usual_length)
            self._output.mux(packet)


class _AudioWriter:
    def __init__(self, output: OutputContainer, source: Any, origin: float) -> None:
        self._output, self._origin = output, origin
        self._layout = {1: "mono", 6: "5.1"}.get(source.layout.nb_channels, "stereo")
        self._rate = 44_100 if source.sample_rate == 44_100 else 48_000
        self._stream = output.add_stream("aac", self._rate, layout=self._layout)
        self._stream.bit_rate = 80_000 * self._stream.layout.nb_channels
        if source.language:
            self._stream.metadata["language"] = source.language
        self._graph: Graph | None = None
        self._shape = (0, "", "")
        self._written = 0
        self._written_before = 0.0

    def write(self, packet: Any) -> None:
        for frame in packet.decode():
            shape = (frame.sample_rate, frame.layout.name, frame.format.name)
            if self._graph is None or shape != self._shape:
                self._drain()
                self._graph, self._shape = self._resampler(frame), shape
            if frame.pts is not None:
                frame.pts -= round((self._origin + self._written_before) / frame.time_base)
            self._graph.push(frame)
            self._encode(self._graph)

    def _resampler(self, frame: Any) -> Graph:
        """Make a graph that fills a late start and any holes with silence."""
        self._written_before = self._written / self._rate
        graph = Graph()
        graph.link_nodes(
            graph.add_abuffer(
                sample_rate=frame.sample_rate,
                format=frame.format,
                layout=frame.layout,
                time_base=frame.time_base,
            ),
            graph.add("aresample", f"{self._rate}:async=1:first_pts=0"),
            graph.add("aformat", f"sample_fmts=fltp:channel_layouts={self._layout}"),
            graph.add("abuffersink"),
        ).configure()
        return graph

    def _encode(self, graph: Graph) -> None:
        for frame in _pulled(graph):
            frame.pts, frame.time_base = self._written, Fraction(1, self._rate)
            self._written += frame.samples
            self._output.mux(self._stream.encode(frame))

    def _drain(self) -> None:
        if self._graph is not None:
            self._graph.push(None)
            self._encode(self._graph)

    def finish(self) -> None:
        self._drain()
        self._output.mux(self._stream.encode(None))
