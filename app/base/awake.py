"""Keeps the computer from sleeping during long work."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def keep_awake(*, screen: bool = False) -> Iterator[None]:
    """Hold off automatic sleep, or the screen saver too, where the system allows it."""
    # Imported here so that the window opens without it.
    from wakepy import keep

    # A server or container has no power manager to ask, and that is no reason for a warning.
    logging.getLogger("wakepy").setLevel(logging.CRITICAL)
    with (keep.presenting if screen else keep.running)(on_fail="pass"):
        yield
