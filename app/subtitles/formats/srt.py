"""SubRip. It has no escapes, so only the tags that players know are markup."""

import re
from collections.abc import Iterator

from app.subtitles.formats.blocks import Block, Warn, protect_line, read_blocks
from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.runs import (
    BOTTOM,
    ENTITY,
    JOINER,
    Run,
    decode_entities,
    mark_up,
    placed,
    position_of,
    same_content,
    with_names_in_text,
    words_from_runs,
)
from app.subtitles.formats.times import rounded_times
from app.subtitles.model import Cue, Document
from app.subtitles.timecode import format_clock

_TAG_NAME = r"/?(?:[ibus]|em|strong|br ?/?|font(?:\s[^<>]{0,200})?)\s?>"
_OVERRIDE = r"\\(?:an?\d|[ibus]\d|pos\(|fad\(|\d?c&|f[sn])[^{}]{0,200}\}"
_TAG = re.compile(rf"(<{_TAG_NAME}|\{{{_OVERRIDE})", re.IGNORECASE)
# Players hide tags that they do not know, too.
_LOOKS_LIKE_MARKUP = re.compile(
    rf"<(?=/?[a-z]\w*(?:[\s/][^<>]*)?>)|\{{(?=\\)|&(?={ENTITY})", re.IGNORECASE
)
_POSITION = re.compile(r"\{\\an([1-9])\}|(?<=\{)\\an([1-9])")
_ITALIC = re.compile(r"<(/?)(?:i|em)\s?>|\\i([01])", re.IGNORECASE)


def read(text: str, warn: Warn) -> Document:
    return Document(cues=tuple(map(_read_cue, read_blocks(text, warn)[1])))


def _read_cue(block: Block) -> Cue:
    position = _POSITION.search(block.text)
    text = _POSITION.sub("", block.text)
    extras = {"srt.coordinates": block.settings} if block.settings else {}
    if any(
        tag.lower() not in ("<i>", "</i>") and "br" not in tag[:3] for tag in _TAG.findall(text)
    ):
        extras["srt.text"] = text
    words = words_from_runs(list(_runs(text)), block.start, block.end)
    cue = Cue(block.start, block.end, words, extras=extras)
    return placed(cue, int(position[1] or position[2])) if position else cue


def _runs(text: str) -> Iterator[Run]:
    italic = False
    for index, part in enumerate(_TAG.split(text)):
        if index % 2 == 0:
            yield Run(re.sub(f"(?<=[<{{&]){JOINER}", "", decode_entities(part)), italic)
        elif part.lower().startswith("<br"):
            yield Run("\n", italic)
        elif match := _ITALIC.search(part):
            italic = match[2] == "1" or match[1] == ""


def write(document: Document, options: ExportOptions) -> str:
    cues = with_names_in_text(document.cues) if options.names else document.cues
    blocks = []
    for number, (cue, times) in enumerate(zip(cues, rounded_times(cues), strict=True), 1):
        timing = " --> ".join(format_clock(time, mark=",") for time in times)
        if "srt.coordinates" in cue.extras:
            timing += " " + cue.extras["srt.coordinates"]
        position = position_of(cue)
        prefix = f"{{\\an{position}}}" if position != BOTTOM and cue.words else ""
        lines = [protect_line(line) for line in (prefix + _text(cue)).split("\n") if line]
        blocks.append("\n".join([str(number), timing, *lines, "", ""]))
    return "".join(blocks)


def _text(cue: Cue) -> str:
    source = cue.extras.get("srt.text")
    if source and same_content(words_from_runs(list(_runs(source)), 0, 0), cue):
        return source
    return "\n".join(mark_up(line, _escape, "<i>", "</i>") for line in cue.lines)


def _escape(text: str) -> str:
    return _LOOKS_LIKE_MARKUP.sub(lambda match: match[0] + JOINER, text)
