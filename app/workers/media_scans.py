"""Reading a recording for the timeline: its facts, its waveform and its shot changes."""

import hashlib
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from app.base.files import atomic_path
from app.base.paths import cache_dir
from app.media.info import MediaInfo
from app.workers.task import Run

if TYPE_CHECKING:
    from app.media.peaks import Peaks

_REPORT_EVERY = 0.25
_KEPT_WAVEFORMS = 20


def read_info(path: Path) -> MediaInfo:
    from app.media.probe import probe

    return probe(path)


def scan_waveform(path: Path, track: int, run: Run) -> None:
    """Report the peaks in consecutive blocks, a few times a second."""
    import numpy as np

    from app.media.peaks import iter_peaks

    kept = _waveform_path(path, track)
    with suppress(OSError, ValueError, EOFError):
        run.report(np.load(kept))
        return
    # One buffer: thousands of small arrays would each pin a freed block of audio in the heap.
    gathered = bytearray()

    def peaks_from(offset: int) -> "Peaks":
        return np.frombuffer(gathered[offset:], np.int16).reshape(-1, 2)

    shown, reported = 0, time.monotonic()
    for block in iter_peaks(path, track):
        run.cancel.check()
        gathered += block.tobytes()
        if time.monotonic() - reported > _REPORT_EVERY:
            run.report(peaks_from(shown))
            shown, reported = len(gathered), time.monotonic()
    if len(gathered) > shown:
        run.report(peaks_from(shown))
    if gathered:
        with suppress(OSError):
            _keep_waveform(kept, peaks_from(0))


def _waveform_path(media: Path, track: int) -> Path:
    facts = media.stat()
    identity = ascii((media.resolve(), facts.st_size, facts.st_mtime_ns, track))
    return cache_dir() / "waveforms" / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.npy"


def _keep_waveform(path: Path, peaks: "Peaks") -> None:
    """Spare the next opening its decoding, which takes seconds for each hour."""
    import numpy as np

    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as draft, draft.open("wb") as file:
        np.save(file, peaks)
    for old in sorted(path.parent.glob("*.npy"), key=os.path.getmtime)[:-_KEPT_WAVEFORMS]:
        old.unlink()


def scan_shot_changes(path: Path, run: Run) -> tuple[float, ...]:
    """Return the cuts, and report those found so far every few seconds."""
    from app.media.shots import scan_shots

    cuts: list[float] = []
    reported = time.monotonic()
    for position, is_cut in scan_shots(path):
        run.cancel.check()
        if is_cut:
            cuts.append(position)
            if time.monotonic() - reported > 3:
                run.report(tuple(cuts))
                reported = time.monotonic()
    return tuple(cuts)
