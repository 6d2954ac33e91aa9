"""Commits the words on which two successive passes over an utterance agree.

This is the LocalAgreement policy of Liu, Spanakis and Niehues (2020). A word that the model
doubts waits for a third pass, as what follows often changes it.
"""

import re
from collections.abc import Sequence

from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from app.subtitles.model import Word
from app.subtitles.text import UNSPACED

_SURE, _PLAUSIBLE = 0.7, 0.35
_CLOSING_MARKS = ",.;:!?…、。，；：！？،؟।"
_CLITIC = re.compile(r"(['’](s|d|m|t|ll|re|ve)\b|-\w)")


def letters(word: Word) -> str:
    return _letters(word.text) or word.text


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def words_after(committed: Sequence[Word], heard: Sequence[Word]) -> list[Word]:
    """Return what a pass over the whole utterance adds to the words committed from it.

    Letters are compared, as a later pass may spell or divide the same words otherwise.
    """
    known = "".join(map(letters, committed))
    cuts = [("", 0, 0)]
    for index, word in enumerate(heard):
        before = cuts[-1][0]
        # Without spaces, a later pass may join committed characters to new ones.
        inside = range(1, len(word.text)) if UNSPACED.search(word.text) else ()
        for offset in (offset for offset in inside if word.text[offset].isalnum()):
            cuts.append((before + _letters(word.text[:offset]), index, offset))
        cuts.append((before + letters(word), index + 1, 0))
    # On a tie, a changed word is likelier than a lost one and a new one.
    _, index, offset = min(
        cuts, key=lambda cut: (Levenshtein.distance(known, cut[0]), -len(cut[0]))
    )
    following = list(heard[index:])
    if offset:
        following[0] = replace(following[0], text=following[0].text[offset:], space_before=False)
    return following


def as_continuation(words: Sequence[Word]) -> list[Word]:
    """Tidy what a model added to a given text, whose last word it may first have finished."""
    if not words:
        return []
    first, *rest = words
    if _CLITIC.match(first.text):
        return [replace(first, space_before=False), *rest]
    # The word that this punctuation belongs to is committed without it.
    text = first.text.lstrip(_CLOSING_MARKS).lstrip()
    return [replace(first, text=text), *rest] if text else rest


class Agreement:
    def __init__(self, committed: Sequence[Word] = ()) -> None:
        self.committed = list(committed)
        self.tentative: list[Word] = []
        self._confirmed_once = 0
        """How many of the tentative words the last two passes agreed on."""

    def forget_guesses(self) -> None:
        self.tentative, self._confirmed_once = [], 0

    def propose(self, following: Sequence[Word]) -> list[Word]:
        """Take a new guess at the words after the committed ones. Return those it confirms."""
        agreed = 0
        # The last word may be cut in half, and its punctuation depends on what comes next.
        for old, new in zip(self.tentative, following[:-1], strict=False):
            if letters(old) != letters(new):
                break
            agreed += 1
        count = min(agreed, self._confirmed_once)
        while count < agreed and _reaches(following[count], _SURE):
            count += 1
        # Wild guesses stand only once the model has found its way back to the speech.
        agreed_after = following[count:agreed]
        if not any(_reaches(word, _PLAUSIBLE) for word in agreed_after):
            while count and not _reaches(following[count - 1], _PLAUSIBLE):
                count -= 1
        confirmed, self.tentative = list(following[:count]), list(following[count:])
        self._confirmed_once = agreed - count
        self.committed += confirmed
        return confirmed


def _reaches(word: Word, confidence: float) -> bool:
    return word.confidence is None or word.confidence >= confidence
