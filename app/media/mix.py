"""A mono mix that cannot lose speech.

A plain average is silent where one channel is the other inverted, and buries a centre channel's
dialogue. So the centre is kept whole, and the other channels are weighed afresh every tenth of a
second: dead ones are left out, and where they cancel each other one is taken alone.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from app.base.audio import SAMPLE_RATE, Samples

STEP = SAMPLE_RATE // 10

_CENTRE = "FC"
_BESIDE_CENTRE = 0.5
# Field recorders put a microphone on the channel that surround layouts call LFE, so it is kept.
_WEIGHTS = {"LFE": 0.3, "BL": 0.6, "BR": 0.6, "SL": 0.6, "SR": 0.6, "BC": 0.6}
_DEAD_POWER = 1e-10
# Unrelated channels keep their summed power in a mix. Under this share, they are cancelling.
_CANCELLING_SHARE = 0.5
_FADE = np.linspace(1, 0, SAMPLE_RATE // 100, dtype=np.float32)


def mix_to_mono(blocks: Iterable[Samples], channel_names: Sequence[str]) -> Iterator[Samples]:
    """Mix blocks of samples by channel. The result does not depend on where blocks are cut."""
    if len(channel_names) == 1:
        yield from (block[:, 0] for block in blocks)
        return
    mixer = _Mixer(channel_names)
    held = np.zeros((0, len(channel_names)), np.float32)
    for block in blocks:
        held = np.concatenate([held, block])
        ready = (len(held) // STEP - 1) * STEP
        if ready > 0:
            yield mixer.mix(held[: ready + STEP])
            held = held[ready:]
    if len(held):
        padded = np.pad(held, ((0, -len(held) % STEP + STEP), (0, 0)))
        yield mixer.mix(padded)[: len(held)]


class _Mixer:
    def __init__(self, names: Sequence[str]) -> None:
        self._centre = np.array([name == _CENTRE for name in names], np.float32)
        self._weights = np.array([_WEIGHTS.get(name, 1) for name in names], np.float32)
        self._weights *= 1 - self._centre
        self._gain = _BESIDE_CENTRE if self._centre.any() else 1.0
        self._was_cancelling = False
        self._last_weights: Samples | None = None

    def mix(self, samples: Samples) -> Samples:
        """Mix whole steps but the last, which is only looked ahead to."""
        steps = samples.reshape(-1, STEP, samples.shape[1])
        weights = self._weigh(steps)
        steps = steps[:-1]
        mono = _weighted_sum(steps, weights)
        first = weights[:1] if self._last_weights is None else self._last_weights
        previous = np.concatenate([first, weights[:-1]])
        # After digital silence there is nothing to fade from, and the onset stays whole.
        change = (previous - weights) * (previous != self._centre).any(axis=1, keepdims=True)
        mono[:, : len(_FADE)] += _FADE * _weighted_sum(steps[:, : len(_FADE)], change)
        self._last_weights = weights[-1:]
        return mono.reshape(-1)

    def _weigh(self, steps: Samples) -> Samples:
        power = np.einsum("stc,stc->sc", steps, steps) / STEP
        weights = self._weights * (power > _DEAD_POWER)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-6)
        mixed_power = np.square(_weighted_sum(steps, weights)).mean(axis=1)
        cancelling = mixed_power < _CANCELLING_SHARE * (weights**2 * power).sum(axis=1)

        # An inversion starts and ends inside a step, so its neighbours count too.
        before = np.concatenate([[self._was_cancelling], cancelling[:-2]])
        alone = before | cancelling[:-1] | cancelling[1:]
        self._was_cancelling = bool(cancelling[-2])
        loudness = (power * self._weights)[:-1]
        # The first of the loud channels, so that equals do not take turns.
        chosen = (loudness >= 0.5 * loudness.max(axis=1, keepdims=True)).argmax(axis=1)
        weights = weights[:-1]
        weights[alone] = np.eye(len(self._weights))[chosen[alone]] * (1 - self._centre)
        result: Samples = weights * self._gain + self._centre
        return result


def _weighted_sum(steps: Samples, weights: Samples) -> Samples:
    total = np.zeros(steps.shape[:2], np.float32)
    for channel in range(steps.shape[2]):
        total += steps[:, :, channel] * weights[:, channel, None]
    return total
