"""Matching a script with the words that were recognised in its recording."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from app.align.spelling import spoken_form
from app.subtitles.model import Word
from app.subtitles.text import UNSPACED

_ANCHOR_UNITS = 3
# Lengths are in bytes of UTF-8, which weigh a Chinese character about as much as its sound.
_SHORTEST_PASSAGE = 14
_SHORTEST_REPLACED = 40
# Unrelated sentences share about 35 to 45 % of their letters; misheard ones over 55 %.
_RELATED_PERCENT = 50


class Stretch(NamedTuple):
    """Script words and heard words, by index. `same` pairs them one to one."""

    kind: Literal["same", "misheard", "unspoken", "unscripted"]
    script: range
    heard: range


def match_script(script: Sequence[Word], heard: Sequence[Word]) -> list[Stretch]:
    """Return stretches that cover both lists, in order. All the words must be spoken ones."""
    written, said = _keys(script), _keys(heard)
    stretches: list[Stretch] = []
    i = j = 0
    for anchor in [*_anchors(written, said), None]:
        next_i, next_j = (
            (anchor.script.start, anchor.heard.start) if anchor else (len(written), len(said))
        )
        stretches += _explain_gap(written, said, range(i, next_i), range(j, next_j))
        if anchor:
            stretches.append(anchor)
            i, j = anchor.script.stop, anchor.heard.stop
    return [stretch for stretch in stretches if stretch.script or stretch.heard]


def _keys(words: Sequence[Word]) -> list[str]:
    return ["".join(filter(str.isalnum, form)) or form for form in map(spoken_form, words)]


def _anchors(written: Sequence[str], said: Sequence[str]) -> Iterator[Stretch]:
    """Yield runs of equal words too long to be chance, grown as far as they stay equal."""
    numbers: dict[str, int] = {}
    a, b = ([numbers.setdefault(key, len(numbers)) for key in keys] for keys in (written, said))
    blocks = [
        block
        for block in Indel.opcodes(a, b).as_matching_blocks()
        if sum(map(_units, written[block.a : block.a + block.size])) >= _ANCHOR_UNITS
    ]
    done_a = done_b = 0
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        i, j, size = block.a, block.b, block.size
        while i > done_a and j > done_b and a[i - 1] == b[j - 1]:
            i, j, size = i - 1, j - 1, size + 1
        room = min(following.a - i, following.b - j) if following else min(len(a) - i, len(b) - j)
        while size < room and a[i + size] == b[j + size]:
            size += 1
        done_a, done_b = i + size, j + size
        yield Stretch("same", range(i, done_a), range(j, done_b))


def _units(key: str) -> float:
    return len(key) * 0.75 if UNSPACED.match(key) else 1


def _explain_gap(
    written: Sequence[str], said: Sequence[str], script: range, heard: range
) -> list[Stretch]:
    ours, theirs = written[script.start : script.stop], said[heard.start : heard.stop]
    our_length, their_length = _length(ours), _length(theirs)
    shorter, longer = sorted((our_length, their_length))
    if longer - shorter >= max(_SHORTEST_PASSAGE, shorter // 2) and (
        shorter < _SHORTEST_REPLACED or longer > 2 * shorter
    ):
        if our_length > their_length:
            head, tail, split, merit = _match_ends(ours, theirs)
            middle = Stretch("unspoken", script[head:tail], heard[split:split])
            ends = (script[:head], heard[:split]), (script[tail:], heard[split:])
        else:
            head, tail, split, merit = _match_ends(theirs, ours)
            middle = Stretch("unscripted", script[split:split], heard[head:tail])
            ends = (script[:split], heard[:head]), (script[split:], heard[tail:])
        if shorter < _SHORTEST_REPLACED or merit >= _RELATED_PERCENT:
            return [Stretch("misheard", *ends[0]), middle, Stretch("misheard", *ends[1])]
    elif (
        shorter < _SHORTEST_REPLACED
        or fuzz.ratio("".join(ours), "".join(theirs)) >= _RELATED_PERCENT
    ):
        return [Stretch("misheard", script, heard)]
    return [
        Stretch("unspoken", script, heard[:0]),
        Stretch("unscripted", script[len(script) :], heard),
    ]


def _length(keys: Sequence[str]) -> int:
    # A digit takes about as long to say as five letters.
    return sum(len(key.encode()) + 4 * sum(map(str.isdigit, key)) for key in keys)


def _match_ends(long: Sequence[str], short: Sequence[str]) -> tuple[int, int, int, float]:
    """Pair short[:split] with long[:head], and short[split:] with long[tail:], as best they fit.

    Return head, tail, split and the percentage of letters that agree.
    """
    edges = list(accumulate(map(len, long), initial=0))
    best = (0, len(long), 0, -1.0)
    for split in {*range(0, len(short), 1 + len(short) // 20), len(short)}:
        first, last = "".join(short[:split]), "".join(short[split:])
        head = min(range(len(edges)), key=lambda index: abs(edges[index] - len(first)))
        tail = min(
            range(head, len(edges)), key=lambda index: abs(edges[-1] - edges[index] - len(last))
        )
        agreeing = len(first) * fuzz.ratio(first, "".join(long[:head]))
        agreeing += len(last) * fuzz.ratio(last, "".join(long[tail:]))
        if (merit := agreeing / (len(first + last) or 1)) > best[3]:
            best = (head, tail, split, merit)
    return best
