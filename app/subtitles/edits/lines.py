"""Line breaks for a cue whose words have changed."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from app.subtitles.compose import break_lines
from app.subtitles.measure import Ruler
from app.subtitles.model import Cue, Document, Word


def wrapped(document: Document, cue: Cue) -> Cue:
    """Return the cue with its best line breaks. Two speakers get a dashed line each."""
    changes = [n for n, (a, b) in enumerate(pairwise(cue.words), 1) if a.speaker != b.speaker]
    dashes = [n for n, word in enumerate(cue.words) if word.text[0] in "-–—" and word.space_before]
    if len(changes) == 1:
        return replace(cue, words=_broken_at(cue.words, changes), dashed=not dashes)
    if len(dashes) > 1 and dashes[0] == 0:
        return replace(cue, words=_broken_at(cue.words, dashes[1:]), dashed=False)
    flat = replace(cue, words=_broken_at(cue.words, ()), dashed=False)
    if not _is_too_long(document, flat):
        return flat
    # Cuts do not bear on line breaks, and a film's worth of them takes time to prepare.
    best = break_lines(flat, replace(document, shot_changes=()))
    if best is None or len(best.words) != len(cue.words):
        return replace(flat, words=_broken_at(cue.words, _even_breaks(document, cue.words)))
    return best


def wrapped_if_too_long(document: Document, cue: Cue) -> Cue:
    if not cue.words:
        return cue
    if _is_too_long(document, cue):
        return wrapped(document, cue)
    return replace(cue, words=(replace(cue.words[0], break_before=False), *cue.words[1:]))


def _is_too_long(document: Document, cue: Cue) -> bool:
    ruler = Ruler(document)
    return max(ruler.line_widths(cue), default=0) > ruler.limits(cue.words).line_length


def _broken_at(words: Sequence[Word], breaks: Sequence[int]) -> tuple[Word, ...]:
    return tuple(replace(word, break_before=number in breaks) for number, word in enumerate(words))


def _even_breaks(document: Document, words: Sequence[Word]) -> list[int]:
    """Share text that cannot fit evenly among the style's lines."""
    line = sum(len(word.text) + 1 for word in words) / Ruler(document).style.lines
    breaks: list[int] = []
    done = 0
    for number, word in enumerate(words):
        if number and done + len(word.text) / 2 > line * (len(breaks) + 1):
            breaks.append(number)
        done += len(word.text) + 1
    return breaks
