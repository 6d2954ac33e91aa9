"""Keeps the computer from sleeping during long work."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def keep_awake() -> Iterator[None]:
    """Hold off automatic sleep, where the system allows it. The screen may still turn off."""
    # Imported here so that the window opens without it.
    from wakepy import keep

    # A server or container has no power manager to ask, and that is no reason for a warning.
    logging.getLogger("wakepy").setLevel(logging.CRITICAL)
    with keep.running(on_fail="pass"):
        yield
