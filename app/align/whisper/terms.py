"""Favouring the user's names and terms while decoding."""

from collections import defaultdict
from collections.abc import Sequence

from app.align.whisper.vocabulary import Vocabulary

# In log probability. Starting a term is favoured less than going on with one, and a branch that
# leaves a term unfinished pays its bonus back.
_FIRST_TOKEN, _LATER_TOKEN = 1.5, 2.5

Begun = tuple[int, ...]
"""The tokens so far of the term that a branch is in."""


class Terms:
    def __init__(self, terms: Sequence[str], vocabulary: Vocabulary) -> None:
        self._whole = {tuple(vocabulary.encode(f" {term}")) for term in terms}
        following = defaultdict(set)
        for tokens in self._whole:
            for length, token in enumerate(tokens):
                following[tokens[:length]].add(token)
        self._following = {begun: sorted(tokens) for begun, tokens in following.items()}

    def favoured(self, begun: Begun) -> list[int]:
        """Return the tokens that go on with the begun term or start another."""
        return self._following.get((), []) + (self._following.get(begun, []) if begun else [])

    def advance(self, begun: Begun, token: int) -> tuple[Begun, float]:
        """Return the state after one more token, and the change in the branch's bonus."""
        longer = (*begun, token)
        if longer in self._following or longer in self._whole:
            return longer, _bonus(longer) - _bonus(begun)
        if not begun:
            return (), 0.0
        kept = next(
            (begun[:end] for end in range(len(begun), 0, -1) if begun[:end] in self._whole), ()
        )
        begun_anew, gain = self.advance((), token)
        return begun_anew, gain + _bonus(kept) - _bonus(begun)


def _bonus(tokens: Begun) -> float:
    return _FIRST_TOKEN + _LATER_TOKEN * (len(tokens) - 1) if tokens else 0.0
