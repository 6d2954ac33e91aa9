"""Opening media safely, and finding what it holds."""

from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from app.media.info import AudioTrack, MediaError, MediaInfo, VideoInfo

# These open other files or addresses whatever the file is named, or take plain text for video.
_REFUSED_FORMATS = {"concat", "dash", "hls", "image2", "imf", "rtp", "rtsp", "sdp", "tty", "vobsub"}
_OPEN_OPTIONS = {
    "format_whitelist": ",".join(sorted(av.formats_available - _REFUSED_FORMATS)),
    "protocol_whitelist": "file",
}
_USUAL_FRAME_RATE = Fraction(25)


def open_container(path: Path) -> InputContainer:
    """Open a local media file, and nothing that it points to."""
    if path.is_dir():
        raise MediaError(f"{path} is a folder, not a recording or video.")
    if not path.exists():
        raise MediaError(f"{path} does not exist.")
    if not path.is_file():
        raise MediaError(f"{path} is not an ordinary file.")
    with path.open("rb") as file:
        if not file.read(1):
            raise MediaError(f"{path.name} is empty.")
    try:
        return av.open(
            f"file:{path.absolute()}", container_options=_OPEN_OPTIONS, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise MediaError(
            f"{path.name} is not a recording or video that can be read: it is damaged, "
            "incomplete, a playlist or another kind of file."
        ) from error


def probe(path: Path) -> MediaInfo:
    with open_container(path) as container:
        tracks = audio_tracks(container)
        picture = video_stream(container)
        if not tracks and picture is None:
            raise MediaError(f"{path.name} holds neither audio nor video.")
        return MediaInfo(
            path=path,
            duration=stated_duration(container),
            audio_tracks=tracks,
            video=None if picture is None else _describe_video(container, picture),
            timecode=_start_timecode(container),
        )


def clock_origin(container: InputContainer) -> float:
    """Return the timestamp, in seconds, that a player shows as zero."""
    return (container.start_time or 0) / av.time_base


def stated_duration(container: InputContainer) -> float | None:
    duration = container.duration or 0
    return duration / av.time_base if duration > 0 else None


def audio_tracks(container: InputContainer) -> tuple[AudioTrack, ...]:
    tracks = []
    for number, stream in enumerate(container.streams.audio, 1):
        codec = stream.codec_context
        tags = {key.lower(): value for key, value in stream.metadata.items()}
        tracks.append(
            AudioTrack(
                number=number,
                language=None if stream.language == "und" else stream.language,
                title=tags.get("title") or tags.get("name"),
                channels=codec.layout.nb_channels if codec else 0,
                sample_rate=codec.sample_rate if codec else 0,
                codec=codec.name if codec else "",
                is_default=Disposition.default in stream.disposition,
            )
        )
    return tuple(tracks)


def video_stream(container: InputContainer) -> VideoStream | None:
    """Return the first moving picture that can be decoded. Cover art is not one."""
    for stream in container.streams.video:
        if stream.codec_context and Disposition.attached_pic not in stream.disposition:
            return stream
    return None


def _describe_video(container: InputContainer, stream: VideoStream) -> VideoInfo:
    try:
        # Only a decoded frame tells its rotation.
        frame = next(container.decode(stream), None)
    except av.FFmpegError:
        frame = None
    rate = stream.guessed_rate or stream.average_rate or _USUAL_FRAME_RATE
    aspect = stream.sample_aspect_ratio or Fraction(1)
    return VideoInfo(
        width=stream.width,
        height=stream.height,
        frame_rate=Fraction(rate.numerator, rate.denominator),
        rotation=frame.rotation % 360 if frame else 0,
        pixel_aspect=Fraction(aspect.numerator, aspect.denominator),
    )


def _start_timecode(container: InputContainer) -> str | None:
    for tags in (container.metadata, *(stream.metadata for stream in container.streams)):
        for key, value in tags.items():
            if key.lower() == "timecode":
                return value
    return None
