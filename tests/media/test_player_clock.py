"""The editor's player hears each sound at the time that the decoder gives it."""

import numpy as np
import pytest
from PySide6.QtCore import QObject
from PySide6.QtMultimedia import QAudioBufferOutput

from app.views.editor.player import Player
from tests.support.media import PICTURE, beep_times, beeps, decoded, ffmpeg, write_wav

RECORDINGS = {
    "delayed.mkv": (["-itsoffset", 2], ["-c:a", "flac"]),
    "broadcast.ts": ([], ["-output_ts_offset", 600]),
    "hole.mkv": ([], ["-af", "asetpts='PTS+gte(T,0.5)/TB'", "-c:a", "flac"]),
}


class Ear(QObject):
    def __init__(self):
        super().__init__()
        self.beep = None
        self.output = QAudioBufferOutput(self)
        self.output.audioBufferReceived.connect(self.hear)

    def hear(self, buffer):
        if self.beep is None and buffer.isValid():
            kind = {"Int16": "i2", "Int32": "i4", "Float": "f4"}[
                buffer.format().sampleFormat().name
            ]
            samples = np.frombuffer(buffer.constData(), kind)
            scale = 1 if kind == "f4" else np.iinfo(kind).max
            if len(loud := np.flatnonzero(np.abs(samples / scale) > 0.2)):
                offset = buffer.duration() * loud[0] / len(samples)
                self.beep = (buffer.startTime() + offset) / 1e6


@pytest.mark.parametrize("name", RECORDINGS)
def test_the_player_and_the_decoder_share_one_clock(qtbot, tmp_path, name):
    before, after = RECORDINGS[name]
    source = write_wav(tmp_path / "source.wav", beeps([1], 2))
    path = ffmpeg(*PICTURE, *before, "-i", source, *after, "-t", 4, tmp_path / name)
    ear = Ear()
    player = Player(ear)
    player.open(path, 1)
    player.media.setAudioBufferOutput(ear.output)
    # Qt stamps these buffers by counting samples from where it began, so it begins past the hole.
    player.play(1.7 if name == "hole.mkv" else 0)
    qtbot.waitUntil(lambda: ear.beep is not None, timeout=60_000)
    player.close()
    assert beep_times(decoded(path)) == pytest.approx([ear.beep], abs=0.02)
