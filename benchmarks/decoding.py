"""Speed and memory of decoding: a LibriSpeech clip as 48 kHz stereo AAC, looped to hours."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from app.base.audio import SAMPLE_RATE
from app.media.decode import decode_audio, read_span
from benchmarks.corpus import DEFAULT_DATA


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument("--hours", type=float, default=1.0)
    arguments = parser.parse_args()
    seconds = arguments.hours * 3600
    with tempfile.TemporaryDirectory() as folder:
        clip, looped = Path(folder, "clip.m4a"), Path(folder, "looped.mkv")
        source = min((arguments.data / "librispeech").glob("*.flac"))
        for options in (
            ["-i", source, "-ar", 48000, "-ac", 2, clip],
            ["-stream_loop", -1, "-i", clip, "-t", seconds, "-c", "copy", looped],
        ):
            subprocess.run(["ffmpeg", "-v", "error", *map(str, options)], check=True)

        process, memory, samples = psutil.Process(), [], 0
        started = time.process_time()
        for number, block in enumerate(decode_audio(looped)):
            samples += len(block)
            if number % 30 == 29:
                memory.append(process.memory_info().rss / 1e6)
        print(f"{samples / SAMPLE_RATE / (time.process_time() - started):.0f} times real time")
        print(f"memory: {memory[0]:.0f} MB after a minute, {max(memory):.0f} MB at most")
        started = time.process_time()
        read_span(looped, 1, seconds - 60, seconds - 50)
        print(f"10 s from near the end: {(time.process_time() - started) * 1000:.0f} ms")


if __name__ == "__main__":
    main()
