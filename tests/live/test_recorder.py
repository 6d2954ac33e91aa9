import os
import subprocess
import sys
import time
import wave

import numpy as np
import pytest
import soundfile

from app.media.microphone import Microphone, list_inputs
from app.media.microphone_state import (
    InputLost,
    InputOpened,
    InputsListed,
    Level,
    MicrophoneError,
    RecorderControl,
)
from app.media.recorder import Recorder
from app.media.recording import Recording, RecordingReader
from app.media.recording_level import LevelWatch
from tests.support.speech import RATE


def tone(hertz, seconds=0.5, rate=RATE):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)).astype(np.float32)


def tones_in(path):
    """Return the pitches that were recorded, in order, each with its length in seconds."""
    samples, rate = soundfile.read(path)
    steps = samples[: len(samples) // (rate // 50) * (rate // 50)].reshape(-1, rate // 50)
    pitches = list(50 * np.abs(np.fft.rfft(steps[steps.std(axis=1) > 0.3])).argmax(axis=1))
    return {pitch: pitches.count(pitch) / 50 for pitch in pitches}


class Events(list):
    def wait_for(self, kind):
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            if not self:
                time.sleep(0.01)
            elif isinstance(event := self.pop(0), kind):
                return event
        pytest.fail(f"No {kind.__name__} was reported")


def test_a_recording_is_a_whole_file_after_every_block(tmp_path):
    recording = Recording(tmp_path / "José 日本.wav", 44_100)
    reader, heard = RecordingReader(recording), []
    for blocks in (1, 2):
        recording.append(tone(400, rate=44_100))
        with wave.open(str(recording.path)) as opened:
            assert opened.getnframes() == blocks * 22_050
        heard.append(reader.read(0.3))
    recording.close()
    while not reader.exhausted:
        heard.append(reader.read(0.3))
    assert np.concatenate(heard)[100:15_000] == pytest.approx(tone(400, 1)[100:15_000], abs=0.01)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_ends_the_recording_and_keeps_it(tmp_path, pulse):
    code = """
import pathlib, resource, sys
from app.media.recorder import Recorder, RecorderControl
with Recorder(pathlib.Path(sys.argv[1]), RecorderControl(), lambda event: None) as recorder:
    resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))
    with recorder.recording.grew:
        recorder.recording.grew.wait_for(lambda: recorder.recording.ended)
print(recorder.failure)
"""
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.wav"], text=True)
    assert "is the disk full" in output
    assert 25_000 < soundfile.info(tmp_path / "a.wav").frames <= 30_000


def test_silence_and_clipping_are_noticed_and_then_forgotten():
    watch, quiet = LevelWatch(0), tone(400) / 1000
    blocks = [(quiet, 1), (quiet, 7), (tone(400), 8), (tone(400) * 3, 9), (tone(400), 13)]
    problems = [watch.measure(*block).problem for block in blocks]
    assert problems == [None, "silent", None, "clipping", None]


def test_inputs_are_listed_afresh_and_opened_at_their_own_rate(pulse):
    assert [each.id for each in list_inputs()] == ["room.monitor"]
    pulse.plug("hall", rate=22_050, channels=1)
    room, hall = list_inputs()
    assert (hall.name, hall.system_audio) == ("Monitor of hall", True)
    for input_id, rate in [(room.id, 48_000), (hall.name, 22_050)]:
        microphone = Microphone(input_id)
        microphone.close()
        assert microphone.rate == rate
    with pytest.raises(MicrophoneError, match="attic is not connected"):
        Microphone("attic")


def test_recording_works_without_pactl(tmp_path, pulse, monkeypatch):
    events, path = Events(), os.environ["PATH"]
    monkeypatch.setenv("PATH", "")
    with Recorder(tmp_path / "a.wav", RecorderControl(), events.append):
        events.wait_for(InputOpened)
        monkeypatch.setenv("PATH", path)
        pulse.say(tone(400))
    assert tones_in(tmp_path / "a.wav") == pytest.approx({400: 0.5}, abs=0.1)


def test_pausing_leaves_sound_out_and_inputs_can_be_changed(tmp_path, pulse):
    events, control = Events(), RecorderControl()
    with Recorder(tmp_path / "a.wav", control, events.append):
        events.wait_for(InputOpened)
        pulse.say(tone(400))
        assert max(each.peak for each in events if isinstance(each, Level)) > 0.4
        pulse.plug("hall", rate=22_050)
        control.paused = True
        control.list_inputs = True
        assert len(events.wait_for(InputsListed).inputs) == 2
        pulse.say(tone(600))
        control.input_id = "hall.monitor"
        control.paused = False
        assert events.wait_for(InputOpened).input.id == "hall.monitor"
        pulse.say(tone(800), "hall")
    assert tones_in(tmp_path / "a.wav") == pytest.approx({400: 0.5, 800: 0.5}, abs=0.1)


@pytest.mark.parametrize("another_input", [False, True])
def test_an_unplugged_input_is_reported_and_taken_up_again(tmp_path, pulse, another_input):
    if another_input:
        pulse.plug("hall")
    events = Events()
    with Recorder(tmp_path / "a.wav", RecorderControl("room.monitor"), events.append):
        events.wait_for(InputOpened)
        pulse.say(tone(400))
        pulse.unplug()
        assert "Monitor of room has stopped" in events.wait_for(InputLost).message
        pulse.plug(rate=44_100)
        assert events.wait_for(InputOpened).was_lost
        pulse.say(tone(800))
    assert tones_in(tmp_path / "a.wav") == pytest.approx({400: 0.5, 800: 0.5}, abs=0.1)
