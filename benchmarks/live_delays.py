"""How long after a word was said it was shown, and committed."""

from statistics import median, quantiles
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

# A later pass may divide the words before this one differently.
_NEARBY = 2


class Shown(NamedTuple):
    time: float
    """Seconds since the audio began."""
    committed: str
    tentative: str


def _letters(text):
    return ["".join(filter(str.isalnum, word.casefold())) for word in text.split()]


def committed_text(events):
    return " ".join(event.committed for event in events if event.committed)


def word_delays(events, labels):
    """Return (first showing, commit) for each labelled word that was recognised.

    A word counts as shown only once it is spelt as it will be committed.
    """
    committed, first_seen = [], {}
    for event in events:
        new = _letters(event.committed)
        for place, word in enumerate(new + _letters(event.tentative), len(committed)):
            first_seen.setdefault((place, word), event.time)
        committed += [(word, event.time) for word in new]
    said = ["".join(_letters(label["word"])) for label in labels]
    delays = []
    for block in Levenshtein.opcodes(said, [word for word, _ in committed]).as_matching_blocks():
        for offset in range(block.size):
            place, end = block.b + offset, labels[block.a + offset]["end"]
            word, commit = committed[place]
            places = range(place - _NEARBY, place + _NEARBY + 1)
            times = [first_seen.get((near, word), commit) for near in places]
            # The same word, said just before, is not this one.
            start = labels[block.a + offset]["start"]
            delays.append(
                (min(t for t in [*times, commit] if t >= min(start, commit)) - end, commit - end)
            )
    return delays


def print_delays(events, labels):
    delays = word_delays(events, labels)
    print(f"{len(delays)} of {len(labels)} words recognised")
    for name, values in zip(("first showing", "commit"), zip(*delays, strict=True), strict=True):
        slow = quantiles(values, n=10)[-1]
        print(f"delay to {name}: median {median(values):.2f} s, nine in ten within {slow:.2f} s")
