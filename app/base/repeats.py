"""Telling when a model is stuck repeating itself."""

from collections.abc import Sequence

_LONGEST_PERIOD = 50
_FEWEST_REPEATS = 4


def find_loop(items: Sequence[object], length: int = 40) -> tuple[int, int] | None:
    """Return the start and period of a repeating tail of at least `length` items, or None."""
    for period in range(1, min(_LONGEST_PERIOD, len(items) // _FEWEST_REPEATS) + 1):
        start = len(items) - period
        while start and items[start - 1] == items[start - 1 + period]:
            start -= 1
        if len(items) - start >= max(length, _FEWEST_REPEATS * period):
            return start, period
    return None
