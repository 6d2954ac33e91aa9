"""Watches a recording's level for silence and clipping."""

import numpy as np

from app.base.audio import Samples
from app.media.microphone_state import Level, SoundProblem

_SILENT_PEAK = 0.002
_SILENT_AFTER_SECONDS = 6.0
_CLIPPED = 0.99
# One sample at full scale is a loud sound. Several are a flattened one.
_CLIPPED_SAMPLES = 4
_CLIPPING_SHOWN_SECONDS = 3.0


class LevelWatch:
    def __init__(self, start: float) -> None:
        self._last_sound = start
        self._last_clipping = -np.inf

    def measure(self, samples: Samples, recorded: float) -> Level:
        """Return the level of the block that ends `recorded` seconds in."""
        sizes = np.abs(samples)
        peak = float(sizes.max())
        if peak > _SILENT_PEAK:
            self._last_sound = recorded
        if np.count_nonzero(sizes >= _CLIPPED) >= _CLIPPED_SAMPLES:
            self._last_clipping = recorded
        problem: SoundProblem | None = None
        if recorded - self._last_clipping < _CLIPPING_SHOWN_SECONDS:
            problem = "clipping"
        elif recorded - self._last_sound > _SILENT_AFTER_SECONDS:
            problem = "silent"
        return Level(min(peak, 1.0), recorded, problem)
