"""Names and file types that all the packages share."""

import os
import platform
import subprocess
import sys
from pathlib import Path

from app import __version__ as VERSION

HERE = Path(__file__).parent
ROOT = HERE.parent
BUILD = Path(os.environ.get("WORDCUE_BUILD_DIR") or ROOT / "build")

IDENTIFIER = "app.wordcue.Wordcue"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
MACHINE = {"AMD64": "x86_64"}.get(platform.machine(), platform.machine())
PACKAGE_NAME = f"wordcue-{VERSION}-{SYSTEM}-{MACHINE}"
WINDOW_PROGRAM = "wordcue" if SYSTEM == "linux" else "wordcue-window"

PROJECT_EXTENSION = "wordcue"
SUBTITLE_EXTENSIONS = ("srt", "vtt", "ass", "ssa", "sbv", "ttml")
MEDIA_EXTENSIONS = (
    *("aac", "aiff", "flac", "m4a", "mp3", "ogg", "opus", "wav", "wma"),
    *("avi", "m4v", "mkv", "mov", "mp4", "mpg", "mts", "mxf", "webm", "wmv"),
)


def run(*command: object) -> None:
    # The arguments are left out of the message, as some are passwords.
    if status := subprocess.call(list(map(str, command))):
        raise SystemExit(f"{command[0]} failed with status {status}.")


def write_icon(target: Path, side: int) -> Path:
    """Draw the icon in the format that the target's extension names."""
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(side, side, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources/icons/wordcue.svg")).render(painter)
    target.parent.mkdir(parents=True, exist_ok=True)
    if not image.save(str(target)):
        raise OSError(f"Qt cannot write {target}")
    return target
