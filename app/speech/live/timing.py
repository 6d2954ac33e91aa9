"""Gives times to the words that were committed, which a last pass may have heard otherwise."""

from collections.abc import Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from app.align.ordering import put_in_order
from app.speech.live.agreement import letters
from app.speech.live.utterances import LiveUtterance
from app.speech.passage import Passage
from app.speech.transcriber import Transcriber
from app.subtitles.model import Word
from app.subtitles.text import spread_times

_DISPUTED = 0.3


def time_committed(
    words: Sequence[Word], heard: Passage, utterance: LiveUtterance, transcriber: Transcriber
) -> Passage:
    """Return the passage with these words in place of its own."""
    timed = _borrow_times(words, heard.words, utterance)
    if any(word.estimated for word in timed) and not transcriber.options.translate:
        samples = utterance.clip.samples
        timed = transcriber.time_words(samples, utterance.start, timed, heard.language)
    return replace(heard, words=put_in_order(timed, utterance.start, utterance.end))


def _borrow_times(
    words: Sequence[Word], heard: Sequence[Word], utterance: LiveUtterance
) -> list[Word]:
    """A word that matches, or stands in for, one that was heard takes its times."""
    start, end = utterance.clip.voiced_span(0, utterance.clip.duration)
    ends = [utterance.start + start, *(word.end for word in heard)]
    starts = [*(word.start for word in heard), utterance.start + end]
    timed: list[Word] = []
    for step in Levenshtein.opcodes(list(map(letters, words)), list(map(letters, heard))):
        ours = words[step.src_start : step.src_end]
        theirs = heard[step.dest_start : step.dest_end]
        if theirs:
            timed += map(_with_times, ours, theirs)
        else:
            timed += spread_times(ours, ends[step.dest_start], starts[step.dest_start])
    return timed


def _with_times(word: Word, heard: Word) -> Word:
    # Two passes that disagree about a word are reason to doubt it.
    agreed = letters(word) == letters(heard)
    confidence = heard.confidence if agreed else word.confidence and min(word.confidence, _DISPUTED)
    return replace(heard, text=word.text, space_before=word.space_before, confidence=confidence)
