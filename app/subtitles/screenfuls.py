"""Which cues are on screen when, for outputs that show one thing at a time."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from app.subtitles.model import Cue


def screenfuls(cues: Sequence[Cue]) -> Iterator[tuple[float, float, list[Cue]]]:
    """Yield each stretch of time in which the same cues show. Stretches never overlap."""
    waiting = sorted(
        (cue for cue in cues if cue.words and cue.end > cue.start), key=lambda cue: cue.start
    )
    edges = sorted({time for cue in waiting for time in (cue.start, cue.end)})
    waiting.reverse()
    showing: list[Cue] = []
    for start, end in pairwise(edges):
        showing = [cue for cue in showing if cue.end > start]
        while waiting and waiting[-1].start <= start:
            showing.append(waiting.pop())
        if showing:
            yield start, end, showing
