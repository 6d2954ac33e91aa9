"""WebVTT, with voices, word times, and the forms that Teams and YouTube write."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from app.subtitles.formats.blocks import STAMP, Block, Warn, parse_stamp, read_blocks
from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.runs import (
    BOTTOM,
    Run,
    decode_entities,
    one_line,
    placed,
    position_of,
    same_content,
    words_from_runs,
)
from app.subtitles.formats.times import rounded_times
from app.subtitles.model import Cue, Document, Word
from app.subtitles.timecode import format_clock

_TAG = re.compile(
    rf"<(/?)(v|i|b|u|c|lang|ruby|rt|font|br)(?:\.[^\s<>]*)?(?:[ \t]([^<>]{{0,300}}))?/?>"
    rf"|<({STAMP})>",
    re.IGNORECASE,
)
_STYLING = re.compile(r"<(?:[bu]|c\.[^<>]{0,99}|ruby|lang [^<>]{0,99}|font[^<>]{0,99})>")
_TIME_TAG = re.compile(f"<(?:{STAMP})>")
_LANGUAGE = re.compile(r"Language: *([A-Za-z]{2,3}(?:-\w+)*)")
_ROWS = ("", "line:50%,center", "line:5%")
_COLUMNS = ("align:left", "", "align:right")


def read(text: str, warn: Warn) -> Document:
    header, blocks = read_blocks(text, warn, webvtt=True)
    stated = next(filter(None, map(_LANGUAGE.fullmatch, header)), None)
    language = stated[1] if stated else None
    has_word_times = any(_TIME_TAG.search(block.text) for block in blocks)
    if has_word_times and "<c>" in text and "position:0%" in text:
        blocks = list(_unrolled(blocks))
    extras = {"vtt.word_times": "yes"} if has_word_times else {}
    head = "\n".join(header).strip()
    if head.startswith("WEBVTT") and head != "WEBVTT":
        extras["vtt.header"] = head
    cues = tuple(_read_cue(block, language) for block in blocks)
    return Document(cues=cues, language=language, extras=extras)


def _unrolled(blocks: Sequence[Block]) -> Iterator[Block]:
    """YouTube's automatic captions repeat each line above the next. Keep each once."""
    last = None
    for block in blocks:
        lines = [line for line in block.lines if _TAG.sub("", line).strip()]
        if lines and not _TIME_TAG.search(lines[0]) and _TAG.sub("", lines[0]).split() == last:
            del lines[0]
        if lines:
            last = _TAG.sub("", lines[-1]).split()
            block.lines, block.settings = lines, ""
            yield block


def _read_cue(block: Block, language: str | None) -> Cue:
    position = _position(block.settings)
    extras = {}
    if block.settings and block.settings != _settings_for(position):
        extras["vtt.settings"] = " ".join(block.settings.split())
    if block.name and not block.name.isdecimal():
        extras["vtt.id"] = block.name
    if block.notes:
        extras["vtt.notes.text"] = "\n\n".join(block.notes)
    if _STYLING.search(block.text):
        extras["vtt.text"] = _TIME_TAG.sub("", block.text)
    words = words_from_runs(list(_runs(block.text)), block.start, block.end, language)
    return placed(Cue(block.start, block.end, words, extras=extras), position)


def _position(settings: str) -> int:
    row = 0
    if line := re.search(r"\bline:(-?\d+(?:\.\d+)?)(%?)", settings):
        percent = float(line[1]) if line[2] else float(line[1]) * 5.33 % 100
        row = 2 if percent < 34 else 1 if percent < 66 else 0
    column = 0 if "align:left" in settings else 2 if "align:right" in settings else 1
    return 3 * row + column + 1


def _settings_for(position: int) -> str:
    row, column = divmod(position - 1, 3)
    return f"{_ROWS[row]} {_COLUMNS[column]}".strip()


def _runs(text: str) -> Iterator[Run]:
    state = Run("")
    in_ruby_text = False
    done = 0
    for tag in _TAG.finditer(text):
        if not in_ruby_text:
            yield state._replace(text=decode_entities(text[done : tag.start()]))
        done = tag.end()
        opens, name = not tag[1], (tag[2] or "").lower()
        if tag[4]:
            state = state._replace(time=parse_stamp(tag[4]))
        elif name == "i":
            state = state._replace(italic=opens)
        elif name == "v":
            speaker = one_line(decode_entities(tag[3] or "")) if opens else ""
            state = state._replace(speaker=speaker or None)
        elif name == "br":
            yield state._replace(text="\n")
        elif name in ("rt", "ruby"):
            in_ruby_text = opens and name == "rt"
    yield state._replace(text=decode_entities(text[done:]))


def write(document: Document, options: ExportOptions) -> str:
    word_times = options.word_times or "vtt.word_times" in document.extras
    blocks = [document.extras.get("vtt.header", "WEBVTT")]
    for cue, (start, end) in zip(document.cues, rounded_times(document.cues), strict=True):
        if "vtt.notes.text" in cue.extras:
            blocks.append(cue.extras["vtt.notes.text"])
        position = position_of(cue)
        settings = cue.extras.get("vtt.settings", "")
        if not settings or _position(settings) != position:
            settings = "" if position == BOTTOM else _settings_for(position)
        timing = f"{format_clock(start)} --> {format_clock(end)} {settings}".strip()
        text = _text(replace(cue, start=start, end=end), word_times)
        blocks.append("\n".join(filter(None, (cue.extras.get("vtt.id"), timing, text))))
    return "\n\n".join(blocks) + "\n"


def _text(cue: Cue, word_times: bool) -> str:
    source = cue.extras.get("vtt.text")
    if source and not word_times:
        kept = words_from_runs(list(_runs(source)), 0, 0)
        if same_content(kept, cue) and _speakers(kept) == _speakers(cue.words):
            return source.replace("-->", "--&gt;")
    stamps = iter(_word_stamps(cue) if word_times else [""] * len(cue.words))
    parts: list[str] = []
    for speaker, turn in groupby(cue.shown_words, lambda word: word.speaker):
        opening = f"<v {_escape(one_line(speaker))}>" if speaker else ""
        for italic, run in groupby(turn, lambda word: word.italic):
            opening += "<i>" * italic
            for word in run:
                gap = "" if not parts else "\n" if word.break_before else " " * word.space_before
                parts.append(gap + opening + next(stamps) + _escape(word.text))
                opening = ""
            parts.append("</i>" * italic)
        parts.append("</v>" * bool(speaker))
    return "".join(parts)


def _word_stamps(cue: Cue) -> Iterator[str]:
    """Stamps must rise, and lie strictly inside the cue."""
    latest = round(cue.start * 1000)
    for word in cue.words:
        time = round(word.start * 1000)
        if latest < time < round(cue.end * 1000):
            latest = time
            yield f"<{format_clock(word.start)}>"
        else:
            yield ""


def _speakers(words: Sequence[Word]) -> list[str | None]:
    return [speaker for speaker, _ in groupby(word.speaker for word in words)]


def _escape(text: str) -> str:
    return html.escape(text, quote=False)
