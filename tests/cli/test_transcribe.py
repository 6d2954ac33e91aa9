import json
import subprocess
import sys

import numpy as np
import pytest

from tests.support.commands import wordcue
from tests.support.media import write_wav
from tests.support.speech import (
    GERMAN,
    SENTENCES,
    narrate,
    silence,
    speak,
    word_error_rate,
    write_audio,
)

TINY = "--model", "whisper-tiny", "--device", "cpu"


@pytest.fixture
def talk(tmp_path, installed_tiny):
    return write_audio(tmp_path / "talk.wav", narrate(SENTENCES[2:3])[0])


def test_json_has_whispers_shape_and_qt_is_never_imported(tmp_path, talk):
    output = tmp_path / "talk.json"
    output.write_text("an explicit name is overwritten")
    command = [sys.executable, "-X", "importtime", "-m", "app", "transcribe", talk, "-o", output]
    result = subprocess.run([*command, *TINY], capture_output=True, text=True, check=True)
    assert result.stdout == f"{output}\n"
    assert "numpy" in result.stderr and "PySide6" not in result.stderr
    data = json.loads(output.read_text())
    assert data["language"] == "en" and word_error_rate(SENTENCES[2], data["text"]) <= 0.1
    first = data["segments"][0]["words"][0]
    assert set(first) == {"word", "start", "end", "probability"}
    assert first["start"] == pytest.approx(0.8, abs=0.1)


def test_speakers_languages_and_terms_reach_the_job(tmp_path, installed_tiny):
    english = speak("Yesterday I spoke with Doctor Kathryn Smyth about the harbour.")
    german = speak(GERMAN, "de")
    left = np.concatenate([english, silence(1), 0 * german])
    right = np.concatenate([0 * english, silence(1), german])
    media, output = write_wav(tmp_path / "pair.wav", left, right), tmp_path / "pair.json"
    (terms := tmp_path / "terms.txt").write_text("Kathryn Smyth\n")
    flags = "--speakers", "channels", "--language", "de,en", "--vocabulary", terms
    assert wordcue("transcribe", media, "-o", output, *flags, *TINY).returncode == 0
    data = json.loads(output.read_text("utf-8"))
    first, *_, last = data["segments"]
    assert (data["language"], first["speaker"]) == ("en", "Speaker 1")
    assert (last["language"], last["speaker"]) == ("de", "Speaker 2")
    assert "Kathryn Smyth" in data["text"]


def test_a_bad_file_stops_no_other_and_derived_names_overwrite_nothing(tmp_path, talk):
    (bad := tmp_path / "notes.mp3").write_text("not a recording")
    (folder := tmp_path / "out").mkdir()
    (folder / "talk.srt").write_text("mine")
    result = wordcue("transcribe", bad, talk, "--format", "srt,vtt", "--output-dir", folder, *TINY)
    assert result.returncode == 1 and "notes.mp3" in result.stderr
    assert (folder / "talk.srt").read_text() == "mine"
    written = [path for path in folder.iterdir() if "window" in path.read_text()]
    assert sorted(map(str, written)) == sorted(result.stdout.splitlines()) and len(written) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["-o", "a.srt", "--format", "vtt"], 2, "-o goes with neither"),
        (["--format", "doc"], 2, "“doc” is not one of"),
        (["-o", "missing/a.srt"], 1, "does not exist"),
        (["--device", "vulkan:none", "--model", "whisper-tiny"], 1, "vulkan:none"),
        (["--style", "fancy"], 1, "fancy"),
    ],
)
def test_wrong_arguments_name_their_cause(tmp_path, talk, arguments, status, cause):
    result = wordcue("transcribe", talk, *arguments, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (status, "")
    assert cause in result.stderr and "Traceback" not in result.stderr


def test_align_times_a_script_as_notepad_saves_it(tmp_path, talk):
    script, output = tmp_path / "script.txt", tmp_path / "timed.json"
    unspoken = "Penguins migrate across frozen oceans."
    script.write_text(f"{SENTENCES[2]}\r\n\r\n{unspoken}\r\n", "utf-16")
    result = wordcue("align", talk, script, "-o", output, *TINY)
    assert result.returncode == 0 and f"not spoken: “{unspoken}”" in result.stderr
    data = json.loads(output.read_text())
    assert data["text"].split() == f"{SENTENCES[2]} {unspoken}".split()
    assert data["segments"][0]["start"] == pytest.approx(0.8, abs=0.1)
