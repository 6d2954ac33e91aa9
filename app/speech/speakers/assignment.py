"""Giving words to speakers, from how well each word suits each speaker."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from app.subtitles.model import Word
from app.subtitles.text import ends_sentence

_CHANGE_IN_A_SENTENCE = 0.6
_CHANGE_AT_A_BREAK = 0.05
_BREAK_SECONDS = 0.25


def assign_speakers(
    words: Sequence[Word], suitability: NDArray[np.float64], names: Sequence[str]
) -> list[Word]:
    """Suitability is (words, speakers) from 0 to 1. A change in mid-sentence needs more proof."""
    if not words:
        return []
    everyone = np.arange(len(names))
    totals, origins = suitability[0], []
    for before, word, scores in zip(words, words[1:], suitability[1:], strict=False):
        is_break = ends_sentence(before) or word.start - before.end >= _BREAK_SECONDS
        changed = totals.max() - (_CHANGE_AT_A_BREAK if is_break else _CHANGE_IN_A_SENTENCE)
        origins.append(np.where(totals >= changed, everyone, totals.argmax()))
        totals = np.maximum(totals, changed) + scores
    path = [int(totals.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return [replace(w, speaker=names[s]) for w, s in zip(words, reversed(path), strict=True)]
