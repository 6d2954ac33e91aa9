"""Turning the player's frames into pictures of the size shown, off the GUI thread.

Qt's own conversion works at the video's full size and waits for the graphics driver, which held up
typing during playback.
"""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, QThread, Signal
from PySide6.QtGui import QImage, QTransform

from app.workers.task import Task

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QVideoFrame

_FFMPEG_FORMATS = {
    "Format_YUV420P": "yuv420p",
    "Format_YUV422P": "yuv422p",
    "Format_YUV420P10": "yuv420p10le",
    "Format_NV12": "nv12",
    "Format_P010": "p010le",
    "Format_P016": "p016le",
}
_HIGH_DYNAMIC_RANGE = ("ColorTransfer_ST2084", "ColorTransfer_STD_B67")
_TALLEST_STANDARD_DEFINITION = 576


class FrameScaler(QObject):
    """Works on one frame at a time. Of those that come meanwhile, only the last is wanted."""

    ready = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.image: QImage | None = None
        self._wanted: tuple[QVideoFrame, QSize] | None = None
        self._task: Task | None = None

    def clear(self) -> None:
        if self._task:
            self._task.abandon()
        self.image = self._wanted = self._task = None

    def scale(self, frame: "QVideoFrame", size: QSize) -> None:
        self._wanted = (frame, size)
        if self._task is None:
            self._start()

    def _start(self) -> None:
        wanted, self._wanted, self._task = self._wanted, None, None
        if wanted is None:
            return
        frame, size = wanted
        is_usual = frame.pixelFormat().name in _FFMPEG_FORMATS
        if is_usual and frame.surfaceFormat().colorTransfer().name not in _HIGH_DYNAMIC_RANGE:
            self._task = Task(lambda _: _scaled(frame, size), self)
            self._task.succeeded.connect(self._show)
            self._task.finished.connect(self._start)
            self._task.start(QThread.Priority.LowPriority)
        else:
            # Qt maps the tones of these, but needs the GUI thread's graphics context for it.
            stretch = Qt.AspectRatioMode.IgnoreAspectRatio
            smooth = Qt.TransformationMode.SmoothTransformation
            self._show(frame.toImage().scaled(size, stretch, smooth))

    def _show(self, image: QImage) -> None:
        self.image = image
        self.ready.emit()


def _scaled(frame: "QVideoFrame", size: QSize) -> QImage:
    import av
    import numpy as np
    from av.video.reformatter import Interpolation

    form = frame.surfaceFormat()
    if not frame.map(frame.MapMode.ReadOnly):
        return QImage()
    source = av.VideoFrame(frame.width(), frame.height(), _FFMPEG_FORMATS[frame.pixelFormat().name])
    for number, plane in enumerate(source.planes):
        rows = np.frombuffer(frame.bits(number), np.uint8).reshape(-1, frame.bytesPerLine(number))
        target = np.asarray(plane, np.uint8).reshape(-1, plane.line_size)
        height, width = map(min, rows.shape, target.shape)
        target[:height, :width] = rows[:height, :width]
    frame.unmap()

    space = form.colorSpace()
    is_tall = frame.height() > _TALLEST_STANDARD_DEFINITION
    is_709 = is_tall if space == space.ColorSpace_Undefined else space != space.ColorSpace_BT601
    size = size.transposed() if form.rotation().value % 180 else size
    scaled = source.reformat(
        size.width(),
        size.height(),
        "bgra",
        src_colorspace="ITU709" if is_709 else "ITU601",
        src_color_range="JPEG" if form.colorRange().name == "ColorRange_Full" else "MPEG",
        interpolation=Interpolation.BILINEAR
        | Interpolation.ACCURATE_RND
        | Interpolation.FULL_CHR_H_INT,
        threads=1,
    ).planes[0]
    pixels = (memoryview(scaled), size.width(), size.height(), scaled.line_size)
    image = QImage(*pixels, QImage.Format.Format_RGB32).copy()
    turn = QTransform().scale(-1 if form.isMirrored() else 1, 1).rotate(form.rotation().value)
    return image.transformed(turn)
