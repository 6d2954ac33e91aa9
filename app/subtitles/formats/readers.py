"""Telling a subtitle file's format from its content, since extensions are often wrong."""

import re
from collections.abc import Callable

from app.base.errors import WordcueError
from app.subtitles.formats import ass, sbv, srt, ttml_read, vtt, whisper_json
from app.subtitles.formats.blocks import Warn, has_timing
from app.subtitles.model import Document


def choose_reader(text: str, suffix: str) -> Callable[[str, Warn], Document]:
    opening = text[:100_000].lstrip("\ufeff \t\n")
    if opening.startswith("WEBVTT"):
        return vtt.read
    if re.match(r"<(?:\?xml|!|(?:\w+:)?tt\b)", opening):
        return ttml_read.read
    if re.match(r"\{\s*[\"}]|\[\s*[{\]]", opening):
        return whisper_json.read
    timing = next(filter(has_timing, opening.split("\n")), None)
    if timing is None and re.search(r"(?im)^\[(?:script info|events)\]|^dialogue:", opening):
        return ass.read
    if timing and not re.search("[>→]", timing):
        return sbv.read
    if timing and suffix == ".vtt":
        return vtt.read
    # An empty file is what a recording without speech gives.
    if timing or "-->" in opening or (not text.strip() and suffix in (".srt", ".sbv")):
        return srt.read
    if not text.strip():
        raise WordcueError("it is empty")
    raise WordcueError(
        "it has no cue times, and is not SRT, WebVTT, ASS, TTML, SBV or Whisper JSON"
    )
