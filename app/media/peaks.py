"""The outline of a track's waveform."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from app.base.audio import SAMPLE_RATE, Samples
from app.media.decode import decode_audio
from app.media.info import PEAKS_PER_SECOND

Peaks: TypeAlias = NDArray[np.int16]

FULL_SCALE = 32767
_SPAN = SAMPLE_RATE // PEAKS_PER_SECOND


def iter_peaks(path: Path, track: int = 1) -> Iterator[Peaks]:
    """Yield contiguous blocks of (lowest, highest) rows, PEAKS_PER_SECOND of them from time 0."""
    held = np.zeros(0, np.float32)
    for block in decode_audio(path, track):
        held = np.concatenate([held, block])
        whole = len(held) - len(held) % _SPAN
        if whole >= SAMPLE_RATE:
            yield _outline(held[:whole])
            held = held[whole:]
    if len(held):
        yield _outline(held)


def _outline(samples: Samples) -> Peaks:
    starts = np.arange(0, len(samples), _SPAN)
    extremes = [np.minimum.reduceat(samples, starts), np.maximum.reduceat(samples, starts)]
    scaled: Samples = np.stack(extremes, axis=1).clip(-1, 1) * FULL_SCALE
    return scaled.astype(np.int16)
