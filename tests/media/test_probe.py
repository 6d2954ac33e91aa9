"""Tracks, pictures and timecode are found, and bad files are named for what they are."""

import os
import struct
from fractions import Fraction

import numpy as np
import pytest

from app.base.audio import SAMPLE_RATE
from app.media.info import MediaError
from app.media.probe import probe
from tests.support.media import PICTURE, beep_times, beeps, decoded, ffmpeg, write_wav


@pytest.fixture
def source(tmp_path):
    return write_wav(tmp_path / "source.wav", beeps([1, 6], 8))


@pytest.fixture
def two_tracks(source, tmp_path):
    return ffmpeg(
        *("-f", "lavfi", "-i", "anullsrc", "-i", source, "-map", 0, "-map", 1, "-t", 8),
        *("-metadata:s:a:0", "title=Effects", "-metadata:s:a:1", "language=fra"),
        *("-c:a", "flac", tmp_path / "José Иван 日本.mkv"),
    )


def test_tracks_are_listed_with_language_and_title(two_tracks):
    info = probe(two_tracks)
    assert [track.label for track in info.audio_tracks] == ["Track 1 (Effects)", "Track 2 (fra)"]
    assert [track.channels for track in info.audio_tracks] == [2, 1]
    assert info.duration == pytest.approx(8, abs=0.1)
    assert info.video is None
    assert beep_times(decoded(two_tracks, 2)) == pytest.approx([1, 6], abs=0.01)


def test_a_silent_or_missing_track_is_named_with_the_others(two_tracks):
    warnings = []
    decoded(two_tracks, 1, warn=warnings.append)
    assert warnings == [f"Track 1 (Effects) of {two_tracks.name} is silent; try Track 2 (fra)."]
    with pytest.raises(MediaError, match=r"no audio track 3, only Track 1 .*, Track 2"):
        decoded(two_tracks, 3)


def test_picture_rotation_and_drop_frame_timecode(tmp_path):
    timing = ["-t", 1, "-r", "30000/1001", "-timecode", "00:59:58;00"]
    path = ffmpeg(*PICTURE, *timing, tmp_path / "phone.mov")
    # FFmpeg's options for rotation differ between versions, so the track's matrix is set here.
    content = bytearray(path.read_bytes())
    struct.pack_into(">5i", content, content.index(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    path.write_bytes(content)
    info = probe(path)
    assert info.video.frame_rate == Fraction(30000, 1001)
    assert info.video.display_size == (48, 64)
    assert info.timecode == "00:59:58;00"


def test_a_video_without_audio_says_so(tmp_path):
    path = ffmpeg(*PICTURE, "-t", 1, tmp_path / "mute.mkv")
    assert probe(path).audio_tracks == ()
    with pytest.raises(MediaError, match=r"mute\.mkv has no audio track\."):
        decoded(path)


def test_cover_art_is_not_video(source, tmp_path):
    cover = ffmpeg(*PICTURE, "-frames:v", 1, tmp_path / "cover.png")
    song = ffmpeg("-i", source, "-i", cover, "-map", 0, "-map", 1, tmp_path / "a.mp3")
    assert probe(song).video is None


@pytest.mark.parametrize("name", ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.mkv"])
def test_a_cut_off_file_gives_what_it_has_with_a_warning(tmp_path, name):
    hiss = ["-f", "lavfi", "-i", "anoisesrc=duration=20:seed=1"]
    path = ffmpeg(*hiss, "-movflags", "+faststart", tmp_path / name)
    os.truncate(path, path.stat().st_size // 2)
    warnings = []
    assert len(decoded(path, warn=warnings.append)) / SAMPLE_RATE == pytest.approx(10, abs=2)
    assert len(warnings) == 1
    assert "is incomplete" in warnings[0]


def test_damage_in_the_middle_does_not_move_what_follows(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.01, 8 * SAMPLE_RATE).astype("f4")
    source = write_wav(tmp_path / "source.wav", beeps([1, 6], 8) + hiss)
    path = ffmpeg("-i", source, "-movflags", "+faststart", tmp_path / "a.m4a")
    with path.open("rb+") as file:
        file.seek(path.stat().st_size // 2)
        file.write(bytes(3000))
    warnings = []
    times = beep_times(decoded(path, warn=warnings.append))
    assert (times[0], times[-1]) == pytest.approx((1, 6), abs=0.01)
    assert warnings == ["Parts of a.m4a are damaged, so only the readable audio was used."]


def test_samples_that_are_not_numbers_are_cleaned(tmp_path):
    samples = beeps([1], 2)
    samples[[10, 20]] = np.nan, np.inf
    assert np.isfinite(decoded(write_wav(tmp_path / "a.wav", samples, samples))).all()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", "", "is empty"),
        ("a.mp4", "just some words\n" * 50, "not a recording or video"),
        ("a.txt", "just some words\n" * 500, "not a recording or video"),
        ("a.mp4", "ffconcat version 1.0\nfile source.wav\n", "playlist"),
        ("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:8\n#EXTINF:8,\nsource.wav\n", "playlist"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nHello\n", "neither audio nor video"),
    ],
)
def test_other_files_are_refused_with_the_cause(source, tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(MediaError, match=cause):
        probe(tmp_path / name)


def test_missing_files_and_folders_are_named(tmp_path):
    with pytest.raises(MediaError, match="does not exist"):
        probe(tmp_path / "gone.wav")
    with pytest.raises(MediaError, match="is a folder"):
        probe(tmp_path)
