"""One cancel flag that Python code and engine threads both watch."""

from functools import cache
from typing import Any

from app.base.errors import Cancelled
from app.base.paths import native_library_path


@cache
def _library() -> tuple[Any, Any]:
    # Imported here so that the window opens without paying for the C parser.
    from cffi import FFI

    ffi = FFI()
    ffi.cdef("bool wordcue_cancel_is_set(void *);")
    return ffi, ffi.dlopen(str(native_library_path()))


class CancelToken:
    """Set once, from any thread. It must outlive the engine runs that it is given to."""

    def __init__(self) -> None:
        self._flag = bytearray(1)

    def cancel(self) -> None:
        # A one-byte store is atomic, and spares the GUI thread loading the library.
        self._flag[0] = 1

    @property
    def cancelled(self) -> bool:
        return bool(self._flag[0])

    def check(self) -> None:
        """Raise Cancelled if the flag is set."""
        if self.cancelled:
            raise Cancelled

    @property
    def abort_callback(self) -> Any:
        """The C function `bool (*)(void *)` to give the engine or ggml, with `abort_data`."""
        return _library()[1].wordcue_cancel_is_set

    @property
    def abort_data(self) -> Any:
        return _library()[0].from_buffer(self._flag)
