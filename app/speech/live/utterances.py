"""Cuts a stream of audio into utterances, at pauses."""

from dataclasses import dataclass

import numpy as np

from app.base.audio import SAMPLE_RATE, Samples
from app.engine.vad import FRAME_SAMPLES, FRAME_SECONDS

_STARTS_ABOVE = 0.5
_STOPS_BELOW = 0.35
_LEAD_IN_FRAMES = 12
_FEWEST_VOICED_FRAMES = 4
# The longer an utterance is, as a share of the longest allowed, the shorter the pause that ends it.
_SHARES = (0.25, 0.5, 0.7)
_PAUSE_SECONDS = (0.6, 0.3, 0.1)
_ANY_DIP_SHARE = 0.85
_DIP_PERCENTILE = 10


@dataclass(frozen=True)
class Utterance:
    first_sample: int
    samples: Samples
    closed: bool
    """An open utterance is given again, longer, as more of it arrives."""

    @property
    def start(self) -> float:
        return self.first_sample / SAMPLE_RATE

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE

    @property
    def end(self) -> float:
        return self.start + self.seconds


class UtteranceCutter:
    """Cuts only at the newest frame, so nothing that a pass has heard moves to the next utterance.

    The cuts depend on the audio alone, not on the blocks that it comes in.
    """

    def __init__(self, longest_seconds: float, first_sample: int = 0) -> None:
        self._most_frames = int(longest_seconds / FRAME_SECONDS) - 1
        self._first_sample = first_sample
        self._frames: list[Samples] = []
        self._remainder = np.zeros(0, np.float32)
        self._voiced = 0
        self._quiet = 0

    def feed(self, samples: Samples, voice: Samples) -> list[Utterance]:
        """Return the utterances that have closed, then the open one if there is one.

        `voice` has the probability of speech for each frame that the samples complete.
        """
        audio = np.concatenate([self._remainder, samples])
        whole = len(voice) * FRAME_SAMPLES
        self._remainder = audio[whole:]
        found = []
        for frame, probability in zip(audio[:whole].reshape(-1, FRAME_SAMPLES), voice, strict=True):
            self._add(frame, float(probability))
            if self._voiced and self._is_over():
                found += self._close()
        return found + self._utterance(closed=False)

    def finish(self) -> list[Utterance]:
        self._frames.append(self._remainder)
        return self._close()

    def _add(self, frame: Samples, probability: float) -> None:
        self._frames.append(frame)
        speaking = self._voiced and not self._quiet
        if probability >= (_STOPS_BELOW if speaking else _STARTS_ABOVE):
            self._voiced += 1
            self._quiet = 0
        elif self._voiced:
            self._quiet += 1
        elif len(self._frames) > _LEAD_IN_FRAMES:
            del self._frames[0]
            self._first_sample += FRAME_SAMPLES

    def _is_over(self) -> bool:
        share = len(self._frames) / self._most_frames
        if share >= 1 or self._quiet * FRAME_SECONDS >= np.interp(share, _SHARES, _PAUSE_SECONDS):
            return True
        if share < _ANY_DIP_SHARE:
            return False
        power = np.square(self._frames).sum(axis=1)
        return bool(power[-1] <= np.percentile(power, _DIP_PERCENTILE))

    def _utterance(self, *, closed: bool) -> list[Utterance]:
        if self._voiced < _FEWEST_VOICED_FRAMES:
            return []
        return [Utterance(self._first_sample, np.concatenate(self._frames), closed)]

    def _close(self) -> list[Utterance]:
        closed = self._utterance(closed=True)
        self._first_sample += len(self._frames) * FRAME_SAMPLES
        self._frames, self._voiced, self._quiet = [], 0, 0
        return closed


def join_closed(utterances: list[Utterance], longest_seconds: float) -> list[Utterance]:
    """Join closed neighbours, with silence between them, so that a backlog takes fewer passes."""
    joined: list[Utterance] = []
    for utterance in utterances:
        last = joined[-1] if joined else None
        if last and utterance.closed and utterance.end - last.start <= longest_seconds:
            gap = utterance.first_sample - last.first_sample - len(last.samples)
            parts = [last.samples, np.zeros(gap, np.float32), utterance.samples]
            joined[-1] = Utterance(last.first_sample, np.concatenate(parts), closed=True)
        else:
            joined.append(utterance)
    return joined
