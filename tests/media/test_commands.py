"""Awkward recordings give the same subtitles as clean ones, from the command line."""

import json
import os

import numpy as np
import pytest

from tests.support.commands import wordcue
from tests.support.media import PICTURE, ffmpeg, write_wav
from tests.support.models import link_model
from tests.support.speech import SENTENCES, narrate, word_error_rate

SPOKEN = (SENTENCES[2], SENTENCES[5])
VOICE, SPANS = narrate(SPOKEN, pause=1.0)
TEXT = " ".join(SPOKEN)
OPTIONS = ("--model", "whisper-tiny", "--language", "en", "--device", "cpu")


def write_recordings(folder):
    clean = write_wav(folder / "clean.wav", VOICE)
    ffmpeg(*PICTURE, "-itsoffset", 2, "-i", clean, "-t", 13, "-c:a", "flac", folder / "delayed.mkv")
    ffmpeg(*PICTURE, "-i", clean, "-t", 11, "-output_ts_offset", 600, folder / "broadcast.ts")
    hole = f"asetpts='PTS+gte(T,{SPANS[0][1] + 0.4})/TB'"
    ffmpeg("-i", clean, "-af", hole, "-c:a", "pcm_s16le", folder / "hole.mkv")

    write_wav(folder / "inverted.wav", VOICE, -VOICE)
    flipped = np.arange(len(VOICE)) // 40_000 % 3 != 0
    write_wav(folder / "partly inverted.wav", VOICE, np.where(flipped, -VOICE, VOICE))
    ffmpeg("-i", clean, "-af", "pan=5.1|FC=c0", "-c:a", "pcm_f32le", folder / "centre.mkv")

    cut = write_wav(folder / "cut.wav", VOICE)
    os.truncate(cut, round((SPANS[0][1] + 0.5) * 16_000) * 4)
    ffmpeg(*PICTURE, "-t", 1, folder / "mute.mp4")


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    """One run over all the recordings, with the models and media under a non-ASCII path."""
    folder = tmp_path_factory.mktemp("batch") / "José Иван 日本"
    folder.mkdir()
    write_recordings(folder)
    recordings = sorted(folder.iterdir())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WORDCUE_HOME", str(folder / "home"))
        link_model()
        result = wordcue("transcribe", *recordings, *OPTIONS, "--format", "json")
    result.written = {path.stem: json.loads(path.read_bytes()) for path in folder.glob("*.json")}
    return result


def words_of(transcript):
    return [word for segment in transcript["segments"] for word in segment["words"]]


@pytest.mark.parametrize(
    ("name", "delays"),
    [("clean", [0, 0]), ("delayed", [2, 2]), ("broadcast", [0, 0]), ("hole", [0, 1])],
)
def test_words_are_on_the_players_clock(batch, name, delays):
    starts = [word["start"] for word in words_of(batch.written[name])]
    second = starts[-len(SPOKEN[1].split())]
    assert [starts[0], second] == pytest.approx(np.array(SPANS)[:, 0] + delays, abs=0.1)


@pytest.mark.parametrize("name", ["inverted", "partly inverted", "centre"])
def test_speech_survives_the_mono_mix(batch, name):
    assert word_error_rate(TEXT, batch.written["clean"]["text"]) < 0.15
    assert batch.written[name]["text"] == batch.written["clean"]["text"]


def test_a_wav_shorter_than_its_header_is_used_with_a_warning(batch):
    assert word_error_rate(SPOKEN[0], batch.written["cut"]["text"]) < 0.2
    assert batch.stderr.count("cut.wav is incomplete") == 1


def test_a_video_without_audio_is_named_and_fails_alone(batch):
    assert "mute.mp4 has no audio track.\n" in batch.stderr
    assert (batch.returncode, len(batch.written)) == (1, 8)


def test_a_silent_track_is_named_and_another_can_be_chosen(installed_tiny, tmp_path):
    film = ffmpeg(
        *("-f", "lavfi", "-i", "anullsrc", "-i", write_wav(tmp_path / "voice.wav", VOICE)),
        *("-map", 0, "-map", 1, "-t", 11, "-metadata:s:a:1", "language=eng"),
        *("-metadata:s:a:1", "title=Dialogue", "-c:a", "flac", tmp_path / "film.mkv"),
    )
    output = tmp_path / "film.txt"
    silent = wordcue("transcribe", film, *OPTIONS, "-o", output)
    assert "Track 1 of film.mkv is silent; try Track 2 (eng, Dialogue)." in silent.stderr
    assert (silent.returncode, output.read_text().strip()) == (0, "")

    assert wordcue("transcribe", film, *OPTIONS, "--track", 2, "-o", output).returncode == 0
    assert word_error_rate(TEXT, output.read_text()) < 0.15

    missing = wordcue("transcribe", film, *OPTIONS, "--track", 3, "-o", output)
    assert missing.returncode == 1
    assert (
        missing.stderr == "film.mkv has no audio track 3, only Track 1, Track 2 (eng, Dialogue).\n"
    )
