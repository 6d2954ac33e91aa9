"""The sources of PulseAudio or PipeWire.

PortAudio shows all of them as one device, so they are listed with pactl, which also names those
that carry system audio.
"""

import os
import re
import shutil
import subprocess
import sys

from msgspec import Struct

from app.media.microphone_state import Input

_TIME_LIMIT = 3.0
_FIELD = re.compile(r"^\t([A-Z][\w ]+): (.*)$", re.MULTILINE)
_FORMAT = re.compile(r"(\d+)ch (\d+)Hz")


class PulseSource(Struct, frozen=True):
    input: Input
    rate: int
    channels: int


def pulse_sources() -> list[PulseSource] | None:
    """Return the sources, or None if no such sound server answers."""
    listing = _pactl("list", "sources")
    if listing is None:
        return None
    sources = []
    for section in re.split(r"^Source #", listing, flags=re.MULTILINE)[1:]:
        fields = dict(_FIELD.findall(section))
        if form := _FORMAT.search(fields.get("Sample Specification", "")):
            monitor = fields.get("Monitor of Sink", "n/a") != "n/a"
            name = fields.get("Description", fields["Name"])
            described = Input(fields["Name"], name, system_audio=monitor)
            sources.append(PulseSource(described, rate=int(form[2]), channels=int(form[1])))
    return sources


def default_pulse_source() -> str | None:
    if chosen := os.environ.get("PULSE_SOURCE"):
        return chosen
    found = re.search(r"^Default Source: (.*)$", _pactl("info") or "", re.MULTILINE)
    return found[1] if found else None


def _pactl(*arguments: str) -> str | None:
    program = shutil.which("pactl") if sys.platform == "linux" else None
    if program is None:
        return None
    environment = os.environ | {"LC_ALL": "C.UTF-8", "LANGUAGE": ""}
    if getattr(sys, "frozen", False):
        # The host's program must not load the bundle's libraries.
        environment["LD_LIBRARY_PATH"] = environment.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        return subprocess.check_output(
            [program, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            timeout=_TIME_LIMIT,
        ).decode(errors="replace")
    except (OSError, subprocess.SubprocessError):
        return None
