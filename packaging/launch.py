"""The entry point of the bundled programs."""

import os
import sys
from pathlib import Path

_PORTAUDIO = "libportaudio.so.2"


def _restore_environment() -> None:
    """Let the host's programs, such as its file manager, start with the host's libraries."""
    original = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original:
        os.environ["LD_LIBRARY_PATH"] = original
    # The host's Qt plugins are built for another Qt than ours.
    os.environ.pop("QT_PLUGIN_PATH", None)
    # A Wordcue that this one starts must then set its own library path again.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


def _load_missing_libraries(fallback: Path) -> None:
    """Load our copy of each system library that the host lacks, so that it is found by name."""
    import ctypes

    cache = Path("/etc/ld.so.cache")
    known = cache.read_bytes() if cache.exists() else b""
    missing = [path for path in fallback.iterdir() if path.name.encode() + b"\0" not in known]

    def loads(path: Path) -> bool:
        try:
            return bool(ctypes.CDLL(str(path)))
        except OSError:
            return False

    # Some need others. Those that need what only a host can give, such as ALSA, are left.
    while len(failed := [path for path in missing if not loads(path)]) < len(missing):
        missing = failed


def _find_portaudio_by_name() -> None:
    """sounddevice asks ldconfig for PortAudio, which knows nothing of our copy."""
    import ctypes.util

    search = ctypes.util.find_library
    ctypes.util.find_library = lambda name: _PORTAUDIO if name == "portaudio" else search(name)


if sys.platform == "linux":
    _restore_environment()
    _load_missing_libraries(Path(__file__).with_name("fallback"))
    _find_portaudio_by_name()

from app.__main__ import main  # noqa: E402

sys.exit(main())
