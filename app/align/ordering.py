"""Making word times ordered, of positive length and inside the audio."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from app.subtitles.model import Word

SHORTEST_WORD = 0.02


def put_in_order(
    words: Sequence[Word], start: float, end: float, shortest: float = SHORTEST_WORD
) -> list[Word]:
    """Move the times as little as it takes. They come back in whole milliseconds."""
    if not words:
        return []
    edges = np.array([(word.start, word.end) for word in words]).ravel()
    # Two words that overlap meet in the middle.
    ends, next_starts = edges[1:-1:2], edges[2::2]
    middle = (ends + next_starts) / 2
    edges[1:-1:2], edges[2::2] = np.minimum(ends, middle), np.maximum(next_starts, middle)

    first, last = int(np.ceil(start * 1000 - 1e-6)), int(end * 1000 + 1e-6)
    least = max(1, min(round(shortest * 1000), (last - first) // len(words)))
    # Less the room that the words before need, the edges have only to rise.
    reserved = (np.arange(len(edges)) + 1) // 2 * least
    free = np.maximum.accumulate(np.round(edges * 1000) - reserved)
    ordered = (np.clip(free, first, max(first, last - reserved[-1])) + reserved) / 1000
    return [
        replace(word, start=begins, end=finishes)
        for word, (begins, finishes) in zip(words, ordered.reshape(-1, 2).tolist(), strict=True)
    ]
