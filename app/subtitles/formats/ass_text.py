"""The text of an ASS event: override blocks, escapes, karaoke times and the highlight."""

import re
from collections.abc import Iterator

from app.subtitles.formats.ass_styles import SSA_POSITIONS
from app.subtitles.formats.runs import JOINER, Run, mark_up
from app.subtitles.model import Cue
from app.subtitles.placement import spoken_spans

_BLOCK = re.compile(r"(?<!\\)\{([^{}]*)\}")
_STATE = re.compile(r"\\(i)([01]?)(?=\\|$)|\\(r)|\\(k[fo]?|K)(\d{1,7})|\\(p)(\d)")
_ESCAPE = re.compile(rf"\\([Nnh{{}}{JOINER}])")
_ESCAPES = {"N": "\n", "n": "\n", "h": "\xa0", "{": "{", "}": "}", JOINER: "\\"}
_POSITION = re.compile(r"\\an([1-9])|\\a(1[01]|[1-35-79])")
_PLAIN_BLOCK = re.compile(r"(?:\\i[01]?|\\an[1-9])*")
_PER_WORD = re.compile(r"\\(?:i[01]?(?=\\|$)|k[fo]?\d+|K\d+|t\([^()]*\)|an?\d+)")


def runs(text: str, start: float, *, italic: bool) -> Iterator[Run]:
    """`italic` is what the event's style says. Drawings are not text, and are left out."""
    state = Run("", italic)
    drawing = False
    for index, part in enumerate(_BLOCK.split(text)):
        if index % 2 == 0:
            if not drawing:
                yield state._replace(text=_ESCAPE.sub(lambda match: _ESCAPES[match[1]], part))
            continue
        for tag in _STATE.finditer(part):
            if tag[1] or tag[3]:
                state = state._replace(italic=tag[2] == "1" if tag[2] else italic)
            elif tag[4]:
                begins = start if state.until is None else state.until
                state = state._replace(time=begins, until=begins + int(tag[5]) / 100)
            else:
                drawing = tag[7] != "0"


def stated_position(text: str) -> int | None:
    match = _POSITION.search("".join(_BLOCK.findall(text)))
    if match is None:
        return None
    return int(match[1]) if match[1] else SSA_POSITIONS.index(match[2]) + 1


def has_styling(text: str) -> bool:
    """Tell whether the text has tags besides italics and position, which cues hold themselves."""
    return any(not _PLAIN_BLOCK.fullmatch(block) for block in _BLOCK.findall(text))


def opening_tags(text: str) -> str:
    """Return the whole event's tags, such as \\pos, to keep when its text changes."""
    match = re.match(r"(?:\{\\[^{}]*\})+", text)
    return _PER_WORD.sub("", re.sub("[{}]", "", match[0])) if match else ""


def escape(text: str) -> str:
    text = re.sub(rf"\\(?=[Nnh{{}}{JOINER}]|$)", lambda _: "\\" + JOINER, text)
    return text.replace("{", r"\{").replace("}", r"\}")


def plain_text(cue: Cue, *, italic: bool = False) -> str:
    """`italic` is what the event's style says."""
    if italic and all(word.italic for word in cue.words):
        return r"\N".join(mark_up(line, escape, "", "") for line in cue.lines)
    text = r"\N".join(mark_up(line, escape, r"{\i1}", r"{\i0}") for line in cue.lines)
    return r"{\i0}" * italic + text


def highlighted_text(cue: Cue, colour: str, highlight: str, *, italic: bool) -> str:
    """Colour each word while it is spoken. The \\k tags only carry the times to other programs."""
    normal, lit = (rf"\1c&H{value.strip('&')[-6:]}&" for value in (colour, highlight))
    parts: list[str] = []
    done = 0
    for word, span in zip(cue.shown_words, spoken_spans(cue), strict=True):
        begins, ends = (round((time - cue.start) * 100) for time in span)
        tags = rf"\k{begins - done}" if begins > done else ""
        tags += rf"\k{ends - begins}" + (rf"\i{word.italic:d}" if word.italic != italic else "")
        done, italic = ends, word.italic
        if ends == begins:
            tags += normal
        else:
            # A transform from 0 to 0 would last for the whole event.
            tags += rf"{normal}\t({begins * 10 - 1},{begins * 10},{lit})" if begins else lit
            tags += rf"\t({ends * 10 - 1},{ends * 10},{normal})"
        gap = "" if not parts else r"\N" if word.break_before else " " * word.space_before
        parts.append(f"{gap}{{{tags}}}{escape(word.text)}")
    return "".join(parts)
