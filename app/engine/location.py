"""Where the engine's shared libraries are. Cheap to import."""

import os
import sys
from functools import cache
from pathlib import Path

import transcribe_cpp_native

_FILE_NAME = {"win32": "{}.dll", "darwin": "lib{}.dylib"}.get(sys.platform, "lib{}.so")


@cache
def _folder() -> Path:
    folder = Path(transcribe_cpp_native.descriptor()["artifact_dir"])
    if sys.platform == "win32":
        # Windows does not look beside a DLL for the DLLs that it needs.
        os.add_dll_directory(str(folder))
    return folder


def library_path(name: str) -> Path:
    """Return the file of "transcribe", "ggml", "ggml-base" or a backend such as "ggml-vulkan"."""
    return _folder() / _FILE_NAME.format(name)
