"""Reading and writing subtitle and transcript files. A format is loaded when it is first used."""

from pathlib import Path

from msgspec.structs import replace

from app.base.errors import WordcueError
from app.base.files import write_atomically
from app.subtitles.formats.losses import find_losses, loss_warnings
from app.subtitles.formats.options import ExportOptions
from app.subtitles.model import Document

__all__ = [
    "READABLE",
    "TRANSCRIPTS",
    "WRITABLE",
    "ExportOptions",
    "check_writable",
    "export_warnings",
    "is_subtitle_file",
    "read_subtitles",
    "render_subtitles",
    "write_subtitles",
]

READABLE = {
    ".srt": "SRT",
    ".vtt": "WebVTT",
    ".ass": "ASS",
    ".ssa": "SSA",
    ".ttml": "TTML",
    ".dfxp": "TTML",
    ".xml": "TTML",
    ".sbv": "SBV",
    ".json": "JSON",
}
"""Each extension, and the name of its format."""
TRANSCRIPTS = {".txt": "Plain text", ".md": "Markdown", ".docx": "Word"}
WRITABLE = READABLE | {".csv": "CSV"} | TRANSCRIPTS

_SAME_AS = {"ssa": "ass", "dfxp": "ttml", "xml": "ttml"}
_MOST_WARNINGS = 20
_DEFAULTS = ExportOptions()


def is_subtitle_file(path: Path) -> bool:
    return path.suffix.lower() in READABLE


def read_subtitles(path: Path) -> tuple[Document, list[str]]:
    """Return a file's cues and a warning for each damaged one. The content decides the format."""
    from app.base.text_files import read_text_file
    from app.subtitles.formats.readers import choose_reader

    text = read_text_file(path)
    found: list[tuple[int, str]] = []
    try:
        document = choose_reader(text, path.suffix.lower())(
            text, lambda *warning: found.append(warning)
        )
    except WordcueError as error:
        raise WordcueError(f"Cannot read {path.name}: {error}.") from error
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        found.append((line, "some characters cannot be decoded"))
    found.sort(key=lambda warning: warning[0])
    warnings = [
        f"{path.name}{f', line {line}' if line else ''}: {cause}."
        for line, cause in found[:_MOST_WARNINGS]
    ]
    if warnings and not document.cues:
        raise WordcueError(f"No cue can be read from {warnings[0]}")
    if len(found) > _MOST_WARNINGS:
        warnings.append(f"{path.name} has {len(found) - _MOST_WARNINGS} more damaged parts.")
    return document, warnings


def check_writable(path: Path) -> None:
    """Refuse an output whose extension is no format, before any long work is done for it."""
    if path.suffix.lower() not in WRITABLE:
        raise WordcueError(
            f"Cannot tell the format of {path.name}: end it with one of {' '.join(WRITABLE)}."
        )


def write_subtitles(
    document: Document, path: Path, options: ExportOptions = _DEFAULTS
) -> list[str]:
    """Write the format of the path's extension, atomically. Return what it could not hold."""
    check_writable(path)
    write_atomically(path, render_subtitles(document, path.suffix, options))
    return export_warnings(document, path.suffix, options)


def export_warnings(
    document: Document, suffix: str, options: ExportOptions = _DEFAULTS
) -> list[str]:
    kind = suffix.lower()[1:]
    return loss_warnings(
        WRITABLE[suffix.lower()], find_losses(document, _SAME_AS.get(kind, kind), options)
    )


def render_subtitles(document: Document, suffix: str, options: ExportOptions = _DEFAULTS) -> bytes:
    from app.subtitles.formats.writers import WRITERS

    if options.names is False and suffix.lower() not in TRANSCRIPTS:
        cues = (
            replace(cue, words=tuple(replace(word, speaker=None) for word in cue.shown_words))
            for cue in document.cues
        )
        document = replace(document, cues=tuple(cues))
    content = WRITERS[WRITABLE[suffix.lower()]](document, options)
    return content if isinstance(content, bytes) else content.encode("utf-8", errors="replace")
