"""How soon the window is usable, and how long its thread stalls during a job.

    xvfb-run -a .venv/bin/python -m benchmarks.window

Each figure comes from a whole process with a home folder of its own.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import soundfile

from benchmarks.corpus import RATE, add_data_argument, long_recording
from tests.support.media import ffmpeg
from tests.support.models import link_model
from tests.support.projects import cue_at, library_project

LIBRARY_SIZE = 30
H264 = ("-c:v", "libx264", "-pix_fmt", "yuv420p")


def run_probe(*arguments):
    command = [sys.executable, "-m", "benchmarks.window_probe", *map(str, arguments)]
    return json.loads(subprocess.check_output(command))


def measure_launch():
    started = time.time()
    return run_probe("launch") - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_data_argument(parser)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--launches", type=int, default=9)
    parser.add_argument("--jobs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=420, help="of the long recording")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORDCUE_HOME"] = home
        # The first launch, which is not counted, leaves compiled modules as an install does.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        link_model(arguments.model)
        for number in range(LIBRARY_SIZE):
            library_project(
                f"Project {number}", *(cue_at(3 * n, "a few words") for n in range(300))
            )
        measure_launch()
        if launches := sorted(measure_launch() for _ in range(arguments.launches)):
            median = statistics.median(launches)
            print(
                f"launch to usable window: {median:.2f} s ({launches[0]:.2f} to {launches[-1]:.2f})"
            )
        samples = long_recording(arguments.data)[0][: round(arguments.seconds * RATE)]
        video = make_video(samples, Path(home))
        for number in range(arguments.jobs):
            report_stalls(run_probe("job", shutil.copy(video, Path(home, f"take-{number}.mkv"))))


def make_video(samples, folder):
    """Return the samples with a moving 720p picture."""
    soundfile.write(folder / "long.flac", samples, RATE)
    picture = ffmpeg("-f", "lavfi", "-i", "testsrc=s=1280x720:d=4", *H264, folder / "picture.mkv")
    inputs = ("-stream_loop", -1, "-i", picture, "-i", folder / "long.flac")
    return ffmpeg(*inputs, "-t", len(samples) / RATE, "-c", "copy", folder / "long.mkv")


def report_stalls(ticks):
    """Print a line for a job. Each tick is its time since the click, and the gap before it."""
    getting_ready = max(gap for at, gap in ticks if at < 0)
    ticks = [tick for tick in ticks if tick[0] >= 0]
    at, longest = max(ticks, key=lambda tick: tick[1])
    gaps = sorted(gap for _, gap in ticks)
    print(
        f"job of {ticks[-1][0]:.1f} s: longest stall {longest * 1e3:.0f} ms (at {at:.1f} s), "
        f"99th percentile {gaps[len(gaps) * 99 // 100] * 1e3:.1f} ms, "
        f"{sum(gap > 0.016 for gap in gaps)} of {len(gaps)} gaps over 16 ms; "
        f"before the click {getting_ready * 1e3:.0f} ms"
    )


if __name__ == "__main__":
    main()
