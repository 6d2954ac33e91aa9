"""Words from a model's tokens, which may hold half a character or parts of two words."""

import codecs
import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from app.subtitles.model import Word
from app.subtitles.text import split_words

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufeff\ufffd\ufffe\uffff]")


class Piece(NamedTuple):
    utf8: bytes
    probability: float | None = None
    start: float = 0.0
    end: float = 0.0


def words_from_pieces(pieces: Sequence[Piece], language: str | None) -> list[Word]:
    """Return the words, each with its tokens' times and the product of their probabilities."""
    text, owners = _decode(pieces)
    return _describe(split_words(text, language), text, owners, pieces)


def rate_words(words: Sequence[Word], pieces: Sequence[Piece]) -> list[Word]:
    """Give confidences to words, from the tokens of their own text."""
    rated = _describe(words, *_decode(pieces), pieces)
    return [replace(w, confidence=r.confidence) for w, r in zip(words, rated, strict=True)]


def _decode(pieces: Sequence[Piece]) -> tuple[str, list[range]]:
    """Return the text, and the pieces that made each of its characters."""
    decoder = codecs.getincrementaldecoder("utf-8")(errors="ignore")
    text, first = "", 0
    owners: list[range] = []
    for index, piece in enumerate(pieces):
        decoded = _UNPRINTABLE.sub(" ", decoder.decode(piece.utf8))
        text += decoded
        owners += [range(first, index + 1)] * len(decoded)
        if decoded:
            first = index if decoder.getstate()[0] else index + 1
    return text, owners


def _describe(
    words: Sequence[Word], text: str, owners: Sequence[range], pieces: Sequence[Piece]
) -> list[Word]:
    described, position = [], 0
    for word in words:
        places = []
        for character in word.text.replace(" ", ""):
            if (found := text.find(character, position)) >= 0:
                places.append(found)
                position = found + 1
        # Doubt about a comma is no doubt about the word.
        places = [place for place in places if text[place].isalnum()] or places
        own = [pieces[index] for index in sorted({i for place in places for i in owners[place]})]
        odds = [piece.probability for piece in own if piece.probability is not None]
        confidence = round(math.prod(odds), 3) if odds else None
        if own:
            word = replace(word, start=own[0].start, end=own[-1].end, confidence=confidence)
        described.append(word)
    return described
