"""One small frame of a video, to try a subtitle's look on."""

from pathlib import Path

import av

from app.media.probe import clock_origin, open_container, video_stream


def read_still(path: Path, time: float, width: int, height: int) -> bytes | None:
    """Return the key frame at or before the time as stored, scaled, in rows of RGB bytes."""
    with open_container(path) as container:
        stream = video_stream(container)
        if stream is None:
            return None
        try:
            container.seek(int((clock_origin(container) + time) * av.time_base))
            frame = next(container.decode(stream), None)
        except av.FFmpegError:
            return None
        return frame.reformat(width, height, "rgb24").to_ndarray().tobytes() if frame else None
