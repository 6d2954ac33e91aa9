"""The engine's log, which its threads write to a queue in C."""

from functools import cache
from typing import Any

from cffi import FFI

from app.base.paths import native_library_path

_READ_BYTES = 1 << 15


@cache
def _queue() -> tuple[Any, Any]:
    ffi = FFI()
    ffi.cdef(
        "void wordcue_log_write(int, const char *, void *);size_t wordcue_log_read(char *, size_t);"
    )
    return ffi, ffi.dlopen(str(native_library_path()))


def log_sink() -> Any:
    """Return the C function that the engine logs to."""
    return _queue()[1].wordcue_log_write


def recent_log() -> str:
    """Return the newest lines, without debug messages, which alone can quote a transcript."""
    ffi, queue = _queue()
    buffer = ffi.new("char[]", _READ_BYTES)
    length = queue.wordcue_log_read(buffer, _READ_BYTES)
    lines = bytes(ffi.unpack(buffer, length)).decode(errors="replace").splitlines()
    first_whole = 1 if length == _READ_BYTES else 0
    return "\n".join(line for line in lines[first_whole:] if line.strip())
