"""Up to 30 s of audio, with what the voice detector made of it."""

from dataclasses import dataclass

import numpy as np

from app.base.audio import SAMPLE_RATE, Samples
from app.engine.vad import FRAME_SAMPLES, FRAME_SECONDS

MAX_SECONDS = 30.0

_QUIET_PEAK = 0.25
_MAX_GAIN = 100


def levelling_gain(peak: float) -> float:
    """Return the gain that brings quiet audio up to where models expect speech."""
    return min(_MAX_GAIN, max(1.0, _QUIET_PEAK / max(peak, 1e-9)))


@dataclass(frozen=True)
class Clip:
    samples: Samples
    voice: Samples
    """The probability of speech in each frame of the detector."""

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    @property
    def levelled(self) -> Samples:
        return self.samples * np.float32(levelling_gain(float(np.abs(self.samples).max())))

    def part(self, first_frame: int, end_frame: int) -> "Clip":
        samples = self.samples[first_frame * FRAME_SAMPLES : end_frame * FRAME_SAMPLES]
        return Clip(samples, self.voice[first_frame:end_frame])

    def voiced_span(self, start: float, end: float) -> tuple[float, float]:
        """Return the part of a span that lies inside the clip, less the silence at its ends."""
        start, end = min(start, self.duration), min(end, self.duration)
        first = int(start / FRAME_SECONDS)
        voiced = first + np.flatnonzero(self.voice[first : int(end / FRAME_SECONDS) + 1] > 0.5)
        if not len(voiced):
            return start, end
        begins, ends = (int(voiced[0]) - 1) * FRAME_SECONDS, (int(voiced[-1]) + 1) * FRAME_SECONDS
        return max(start, begins), min(end, ends)
