"""Between a cue's words and the runs of marked-up text that subtitle formats hold."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from app.subtitles.model import Cue, Word, join_words
from app.subtitles.text import is_sound_label, split_words, spread_times

JOINER = "\u2060"
"""Invisible. It parts characters that would otherwise be read as markup."""
ENTITY = r"(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
BOTTOM, MIDDLE, TOP = 2, 5, 8
"""Positions are numbered like the keys of a number pad."""


class Run(NamedTuple):
    text: str
    italic: bool = False
    speaker: str | None = None
    time: float | None = None
    """When the run is spoken, if the file says."""
    until: float | None = None


def decode_entities(text: str) -> str:
    """Decode "&amp;" and the like, but not "&copy" without its semicolon, as in a web address."""
    return re.sub(f"&{ENTITY}", lambda match: html.unescape(match[0]), text)


def words_from_runs(
    runs: Sequence[Run], start: float, end: float, language: str | None = None
) -> tuple[Word, ...]:
    text = "".join(run.text for run in runs)
    words = split_words(text, language)
    if not any(run.italic or run.speaker or run.time is not None for run in runs):
        return tuple(spread_times(words, start, end))
    starts = [0, *accumulate(len(run.text) for run in runs)]
    styled: list[Word] = []
    sources: list[Run] = []
    position = 0
    for word in words:
        first, last = word.text.partition(" ")[0], word.text.rpartition(" ")[2]
        begins = text.find(first, position)
        position = text.find(last, begins + len(word.text) - len(last)) + len(last)
        low, high = bisect_right(starts, begins) - 1, bisect_right(starts, position - 1)
        cuts = [begins] + [
            starts[at] for at in range(low + 1, high) if runs[at][1:] != runs[at - 1][1:]
        ]
        if len(cuts) == 1 or is_sound_label(word):
            pieces = [(word.text, begins)]
        else:
            pieces = [(text[a:b], a) for a, b in pairwise([*cuts, position]) if a < b]
        for piece, offset in pieces:
            run = runs[bisect_right(starts, offset) - 1]
            styled.append(replace(word, text=piece, italic=run.italic, speaker=run.speaker))
            sources.append(run)
            word = replace(word, space_before=False, break_before=False)
    return _timed(styled, sources, start, end)


def _timed(
    words: Sequence[Word], runs: Sequence[Run], start: float, end: float
) -> tuple[Word, ...]:
    groups = [list(group) for _, group in groupby(range(len(words)), lambda at: runs[at].time)]
    marks = (runs[group[0]].time for group in groups)
    end = max(start, end)
    times = list(
        accumulate((start if mark is None else min(max(mark, start), end) for mark in marks), max)
    )
    measured = any(run.time is not None for run in runs)
    timed: list[Word] = []
    for group, (begins, ends) in zip(groups, pairwise([*times, end]), strict=True):
        until = runs[group[-1]].until
        ends = min(ends, until) if until is not None and until > begins else ends
        spread = spread_times([words[at] for at in group], begins, ends)
        timed += [replace(spread[0], estimated=False)] if measured and len(group) == 1 else spread
    return tuple(timed)


def mark_up(words: Sequence[Word], escape: Callable[[str], str], opening: str, closing: str) -> str:
    """Return one line of words, escaped, with the italic ones between the two tags."""
    parts: list[str] = []
    for italic, members in groupby(words, lambda word: word.italic):
        run = list(members)
        text = escape(join_words(run))
        space = " " if parts and run[0].space_before else ""
        parts.append(space + (opening + text + closing if italic else text))
    return "".join(parts)


def same_content(words: Sequence[Word], cue: Cue) -> bool:
    """Tell whether a cue still says what its source text did, so that the source can be kept."""

    def content(line: Sequence[Word]) -> tuple[str, list[bool]]:
        italics = [word.italic for word in line for character in word.text if character != " "]
        return join_words(line, line_breaks=True), italics

    return content(words) == content(cue.shown_words)


def position_of(cue: Cue) -> int:
    """Return where the cue is shown. The user's choice of top or not outranks the file's."""
    kept = int(cue.extras.get("position", BOTTOM))
    if cue.top == (kept >= 7):
        return kept
    return TOP if cue.top else BOTTOM


def placed(cue: Cue, position: int) -> Cue:
    extras = {} if position in (BOTTOM, TOP) else {"position": str(position)}
    return replace(cue, top=position >= 7, extras=cue.extras | extras)


def with_names_in_text(cues: Sequence[Cue]) -> list[Cue]:
    """Put "Name: " before each change of speaker, for formats with no place for names."""
    named = []
    speaker = None
    for cue in cues:
        words = []
        for word in cue.words:
            if word.speaker and word.speaker != speaker:
                word = replace(word, text=f"{one_line(word.speaker)}: {word.text}")
            speaker = word.speaker
            words.append(word)
        named.append(replace(cue, words=tuple(words)))
    return named


def one_line(text: str) -> str:
    """Return a name or title without line ends and control characters."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text).strip()
