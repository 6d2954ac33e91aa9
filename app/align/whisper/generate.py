"""Greedy decoding of a batch of windows."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from app.align.whisper.decoder import Decoder
from app.align.whisper.encoder import Memory
from app.align.whisper.model import softmax
from app.align.whisper.vocabulary import Vocabulary
from app.base.repeats import find_loop

_LATEST_FIRST_TIME = 50


@dataclass
class Hypothesis:
    tokens: list[int] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    no_speech: float = 0.0
    stopped: bool = False
    complete: bool = False
    """The model ended the text itself: it neither looped nor ran out of room."""


def generate(
    memory: Memory,
    vocabulary: Vocabulary,
    prompts: Sequence[Sequence[int]],
    limits: Sequence[int],
    prefix: Sequence[int] = (),
) -> list[Hypothesis]:
    """Continue prompts of one length, each for at most its limit of tokens after the prefix."""
    timed = prompts[0][-1] != vocabulary.no_times
    results = [Hypothesis() for _ in prompts]
    with Decoder(memory) as decoder:
        # The token after <|startoftranscript|> is where the model says there is no speech.
        logits = decoder.feed(prompts, last=len(prompts[0]) - prompts[0].index(vocabulary.start))
        for result, rows in zip(results, logits, strict=True):
            result.no_speech = float(softmax(rows[0])[vocabulary.no_speech])
        if prefix:
            logits = decoder.feed([prefix] * len(prompts))

        running = range(len(prompts))
        while True:
            unfinished = []
            for index, rows in zip(running, logits, strict=True):
                result = results[index]
                if not result.stopped:
                    _forbid(rows[-1], result.tokens, vocabulary, timed, may_end=bool(prefix))
                    _extend(result, rows[-1], vocabulary, limits[index])
                if not result.stopped:
                    unfinished.append(index)
            if not unfinished or decoder.length == memory.weights.file.max_tokens:
                return results
            running = range(unfinished[0], unfinished[-1] + 1)
            decoder.narrow(running)
            logits = decoder.feed([results[index].tokens[-1:] or [0] for index in running])


def _extend(
    result: Hypothesis, logits: NDArray[np.float32], vocabulary: Vocabulary, limit: int
) -> None:
    token = int(logits.argmax())
    if token == vocabulary.end:
        result.complete = result.stopped = True
        return
    result.tokens.append(token)
    result.probabilities.append(float(1 / np.exp(logits - logits[token]).sum()))
    if len(result.tokens) % 4 == 0:
        text = [token for token in result.tokens if token < vocabulary.end]
        result.stopped = find_loop(text) is not None
    result.stopped |= len(result.tokens) >= limit


def _forbid(
    logits: NDArray[np.float32],
    tokens: Sequence[int],
    vocabulary: Vocabulary,
    timed: bool,
    *,
    may_end: bool,
) -> None:
    first_time = vocabulary.first_time
    logits[vocabulary.suppressed] = -np.inf
    logits[vocabulary.start : first_time if timed else None] = -np.inf
    if not tokens and not may_end:
        logits[vocabulary.end] = -np.inf
    if not timed:
        return
    # Time tokens open the text, come in pairs between segments, and never go back.
    times = [token for token in tokens if token >= first_time]
    if not tokens:
        logits[:first_time] = logits[first_time + _LATEST_FIRST_TIME + 1 :] = -np.inf
    elif tokens[-1] < first_time:
        logits[first_time : times[-1] + 1] = -np.inf
        odds = softmax(logits)
        if odds[first_time:].sum() > odds[:first_time].max():
            logits[:first_time] = -np.inf
    elif len(tokens) == 1 or tokens[-2] >= first_time:
        logits[first_time:] = -np.inf
    else:
        logits[: vocabulary.end] = logits[first_time : times[-1]] = -np.inf
