"""Making small media files with known sounds at known times."""

import subprocess

import numpy as np
import soundfile

from app.base.audio import SAMPLE_RATE
from app.media.decode import decode_audio

PICTURE = ("-f", "lavfi", "-i", "testsrc2=size=64x48:rate=25")


def ffmpeg(*arguments):
    """Run FFmpeg and return its output file, which is the last argument."""
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)
    return arguments[-1]


def beeps(times, seconds):
    """Return silence with a beep of 0.2 s at each of the times."""
    samples = np.zeros(round(seconds * SAMPLE_RATE), np.float32)
    beep = 0.5 * np.sin(np.arange(SAMPLE_RATE // 5) * 2 * np.pi * 880 / SAMPLE_RATE)
    for time in times:
        samples[round(time * SAMPLE_RATE) :][: len(beep)] = beep
    return samples


def beep_times(samples):
    loud = np.flatnonzero(np.abs(samples) > 0.2)
    return list(loud[np.diff(loud, prepend=-SAMPLE_RATE) > SAMPLE_RATE // 10] / SAMPLE_RATE)


def write_wav(path, *channels):
    soundfile.write(path, np.stack(channels, axis=1), SAMPLE_RATE, subtype="FLOAT")
    return path


def decoded(path, *arguments, **options):
    return np.concatenate(list(decode_audio(path, *arguments, **options)))
