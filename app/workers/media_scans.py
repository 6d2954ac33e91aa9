"""Reading a recording for the timeline: its facts, its waveform and its shot changes."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

from app.media.info import MediaInfo
from app.workers.task import Run

if TYPE_CHECKING:
    from app.media.peaks import Peaks

_REPORT_EVERY = 0.25


def read_info(path: Path) -> MediaInfo:
    from app.media.probe import probe

    return probe(path)


def scan_waveform(path: Path, track: int, run: Run) -> None:
    """Report the peaks in consecutive blocks, a few times a second."""
    import numpy as np

    from app.media.peaks import iter_peaks

    blocks: list[Peaks] = []
    reported = time.monotonic()
    for block in iter_peaks(path, track):
        run.cancel.check()
        blocks.append(block)
        if time.monotonic() - reported > _REPORT_EVERY:
            run.report(np.concatenate(blocks))
            blocks, reported = [], time.monotonic()
    if blocks:
        run.report(np.concatenate(blocks))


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
