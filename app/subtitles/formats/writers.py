"""The writer of each format, by the format's name."""

from collections.abc import Callable
from functools import partial

from app.subtitles.formats import ass, prose, sbv, spreadsheet, srt, ttml_write, vtt, whisper_json
from app.subtitles.formats.options import ExportOptions
from app.subtitles.model import Document

WRITERS: dict[str, Callable[[Document, ExportOptions], str | bytes]] = {
    "SRT": srt.write,
    "WebVTT": vtt.write,
    "ASS": ass.write,
    "SSA": partial(ass.write, ssa=True),
    "TTML": ttml_write.write,
    "SBV": sbv.write,
    "JSON": whisper_json.write,
    "CSV": spreadsheet.write,
    "Plain text": prose.write_text,
    "Markdown": prose.write_markdown,
    "Word": prose.write_docx,
}
