"""Locks between running copies of Wordcue. The system frees them when a process dies."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from app.base.errors import WordcueError
from app.base.paths import cache_dir


class InUse(WordcueError):
    """Another job, in this process or another, holds the lock."""


@contextmanager
def exclusive(path: Path, refusal: str, *, wait: float = 0) -> Iterator[None]:
    """Hold the lock that stands for a path, or raise InUse with the given sentence."""
    # Imported here because it loads asyncio, which the start screen can do without.
    from filelock import FileLock, Timeout

    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:24]
    lock = FileLock(cache_dir() / "locks" / f"{name}.lock", thread_local=False)
    try:
        lock.acquire(timeout=wait)
    except Timeout:
        raise InUse(refusal) from None
    try:
        yield
    finally:
        lock.release()
