"""Ownership of the engine's objects, so that none is freed twice, early or while in use."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np

from app.base.audio import Samples
from app.engine.library import ffi


class Handle:
    """An engine object. Closing it waits for the call in progress, then closes its dependants."""

    def __init__(self, pointer: Any, free: Callable[[Any], None], parent: Handle | None) -> None:
        self._pointer = pointer
        self._parent = parent
        # A model and its sessions share one lock, as they may run only one computation.
        self._lock: threading.RLock = parent._lock if parent else threading.RLock()
        self._dependants: list[Callable[[], object]] = []
        self._release = weakref.finalize(self, _free, pointer, free, self._lock, self._dependants)
        if parent:
            parent._dependants.append(self._release)

    def close(self) -> None:
        with self._lock:
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def using(self) -> Iterator[Any]:
        """Yield the C pointer, which no other thread uses or frees until the block ends."""
        with self._lock:
            if not self._release.alive:
                raise ValueError(f"This {type(self).__name__} is closed.")
            yield self._pointer


def _free(
    pointer: Any,
    free: Callable[[Any], None],
    lock: threading.RLock,
    dependants: list[Callable[[], object]],
) -> None:
    with lock:
        for release in dependants:
            release()
        free(pointer)


def c_samples(samples: Samples) -> Any:
    """Return mono audio as a C array, without copying it if it already is one."""
    if samples.ndim != 1:
        raise ValueError("The engine takes one channel of audio.")
    return ffi.from_buffer("float[]", np.ascontiguousarray(samples, dtype=np.float32))
