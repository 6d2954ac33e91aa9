"""Checking and writing the result of a long job."""

import os
from collections.abc import Iterable
from pathlib import Path

from app.base.errors import WordcueError
from app.cli.main import discard_output
from app.cli.printing import print_warnings
from app.media.info import MediaInfo
from app.subtitles.formats.files import ExportOptions, check_writable, write_subtitles
from app.subtitles.model import Document


def check_output(path: Path, recordings: Iterable[Path]) -> None:
    """Refuse now what would fail after the work is done."""
    check_writable(path)
    if path.is_dir():
        raise WordcueError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise WordcueError(f"Cannot write {path}: the folder {path.parent} does not exist.")
    if not os.access(path.parent, os.W_OK):
        raise WordcueError(f"Cannot write {path}: the folder {path.parent} is read-only.")
    if path.resolve() in [recording.resolve() for recording in recordings]:
        raise WordcueError(f"Cannot write {path}: it is the recording itself.")


def write_result(
    document: Document, path: Path, info: MediaInfo, names: bool | None = None
) -> None:
    """Write the file, and print its path."""
    picture = info.video.display_size if info.video else None
    print_warnings(write_subtitles(document, path, ExportOptions(picture=picture, names=names)))
    try:
        print(path, flush=True)
    except BrokenPipeError:
        # The files are the result, so the rest are still written.
        discard_output()
