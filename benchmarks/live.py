"""Delay, accuracy and memory of live text.

    .venv/bin/python -m benchmarks.live              delay and accuracy, in real time (10 minutes)
    .venv/bin/python -m benchmarks.live memory       two hours of speech, faster than real time

In real time, the audio is played into a PulseAudio null sink and the text is read from
`wordcue listen --json`. With --simulate the audio arrives on a clock that runs on the job's own
CPU time, which a busy machine does not disturb: pin the run to one core with taskset.
"""

import argparse
import json
import os
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from app.base.cancel import CancelToken
from app.media.recording import Recording
from app.project.file import Project
from app.speech.live.events import HeardUntil, LiveControl, LiveText
from app.speech.live.recognition import Recognition
from app.speech.live.saving import LiveWriter
from app.speech.options import JobOptions
from app.subtitles.model import join_words
from benchmarks import corpus
from benchmarks.corpus import RATE
from benchmarks.live_delays import Shown, committed_text, print_delays
from tests.support.commands import WORDCUE, wordcue
from tests.support.models import link_model
from tests.support.pulse import pulse_server
from tests.support.speech import silence, write_audio

PARTS = ("delay", "accuracy", "memory")
_LOADING_SECONDS = 4
_BLOCK_SECONDS = 0.1
_MEMORY_BLOCK_SECONDS = 10
_MEMORY_REPORT_SECONDS = 900


def listen(samples, model):
    """Play the samples to `wordcue listen`, and return what it showed."""
    command = [*WORDCUE, "listen", "--json", "--model", model]
    with (
        pulse_server() as pulse,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, env=os.environ | pulse.variables
        ) as child,
        ThreadPoolExecutor() as pool,
    ):
        try:
            assert json.loads(child.stdout.readline()) == {"event": "ready"}
            lines = pool.submit(lambda: [(time.monotonic(), line) for line in child.stdout])
            time.sleep(_LOADING_SECONDS)
            # The player's own start counts against us.
            began = time.monotonic()
            pulse.say(np.concatenate([samples, silence(3)]))
        finally:
            child.send_signal(signal.SIGINT)
        events = [(when - began, json.loads(line)) for when, line in lines.result()]
    return [Shown(when, event["committed"], event["tentative"]) for when, event in events]


def follow(samples, seconds, model, clock, listener):
    """Run live recognition on the samples, looped. `clock(recorded)` says how much has arrived."""

    def record(event):
        listener(event)
        if isinstance(event, HeardUntil) and not recording.ended:
            until = min(seconds, clock(recording.seconds))
            places = np.arange(recording.frames, round(until * RATE))
            recording.append(samples.take(places, mode="wrap"))
            if until == seconds:
                recording.close()

    with tempfile.TemporaryDirectory() as folder:
        recording = Recording(Path(folder, "live.wav"), RATE)
        with Project.create(Path(folder, "live.wordcue"), recording.path) as project:
            writer, control = LiveWriter(project, "netflix"), LiveControl(model=model)
            recognition = Recognition(recording, writer, control, record, CancelToken())
            recognition.run(JobOptions(model=model))
            assert recognition.failure is None, recognition.failure


def simulate(samples, model):
    events, origin = [], None

    def clock(recorded):
        nonlocal origin
        origin = origin or time.process_time()
        now = max(time.process_time() - origin, recorded + _BLOCK_SECONDS)
        origin = time.process_time() - now
        return now

    def note(event):
        if isinstance(event, LiveText):
            texts = join_words(event.committed), join_words(event.tentative)
            events.append(Shown(time.process_time() - origin, *texts))

    samples = np.concatenate([samples, silence(3)])
    follow(samples, len(samples) / RATE, model, clock, note)
    return events


def measure_accuracy(samples, text, model, events):
    with tempfile.TemporaryDirectory() as folder:
        audio, output = write_audio(Path(folder, "long.wav"), samples), Path(folder, "long.json")
        wordcue("transcribe", audio, "--model", model, "-o", output).check_returncode()
        from_file = json.loads(output.read_text())["text"]
    for name, heard in (("live", committed_text(events)), ("file job", from_file)):
        print(f"WER, {name}: {corpus.word_error_rate(text, heard):.1%}")


def measure_memory(samples, model, hours):
    process, sizes = psutil.Process(), []

    def note(event):
        if isinstance(event, HeardUntil):
            sizes.append(process.memory_info().rss / 1e6)
            if len(sizes) * _MEMORY_BLOCK_SECONDS > _MEMORY_REPORT_SECONDS:
                print(f"to {event.position / 60:.0f} min: at most {max(sizes):.0f} MB", flush=True)
                del sizes[:-1]

    follow(samples, hours * 3600, model, lambda recorded: recorded + _MEMORY_BLOCK_SECONDS, note)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--model", default="whisper-base")
    parser.add_argument("--simulate", action="store_true")
    parser.add_argument("--hours", type=float, default=2.0)
    corpus.add_data_argument(parser)
    arguments = parser.parse_args()
    parts, model = [arguments.part] if arguments.part else PARTS[:2], arguments.model
    hear = simulate if arguments.simulate else listen
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORDCUE_HOME"] = home
        link_model(model)
        if "delay" in parts:
            samples, _, labels = corpus.joined_timit(arguments.data)
            print_delays(hear(samples, model), labels)
        samples, text = corpus.long_recording(arguments.data)
        if "accuracy" in parts:
            measure_accuracy(samples, text, model, hear(samples, model))
        if "memory" in parts:
            measure_memory(samples, model, arguments.hours)


if __name__ == "__main__":
    main()
