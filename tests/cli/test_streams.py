"""What scripts meet: typing slips, no display, closed streams and odd file names."""

import os
import subprocess
import sys

import pytest

from tests.support.commands import WORDCUE, wordcue
from tests.support.speech import SENTENCES, narrate, write_audio

TINY = "--model", "whisper-tiny", "--device", "cpu"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def talk(tmp_path, installed_tiny):
    return write_audio(tmp_path / "talk.wav", narrate(SENTENCES[2:3])[0])


@pytest.mark.parametrize("arguments", [["transcibe", "talk.mp4"], ["talk.mp4", "-o", "talk.srt"]])
def test_a_misspelt_or_forgotten_command_opens_no_window(arguments):
    result = wordcue(*arguments, timeout=60)
    assert result.returncode == 2 and "transcribe" in result.stderr


@linux_only
def test_a_missing_display_is_named(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    result = wordcue("talk.mp4", timeout=60)
    assert result.returncode == 1 and "no display" in result.stderr


@linux_only
def test_every_format_is_written_although_nobody_listens(talk):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*WORDCUE, "transcribe", talk, "--format", "srt,vtt", *TINY]
    subprocess.run(["sh", "-c", '"$@" 2>&-', "sh", *command], stdout=writer, check=True)
    os.close(writer)
    assert "window" in talk.with_suffix(".vtt").read_text()


@linux_only
def test_a_printed_path_keeps_bytes_that_are_not_utf8(talk):
    media = talk.rename(talk.with_name(os.fsdecode(b"caf\xe9.wav")))
    result = subprocess.run([*WORDCUE, "transcribe", media, *TINY], capture_output=True, check=True)
    assert result.stdout == os.fsencode(media.with_suffix(".srt")) + b"\n"
