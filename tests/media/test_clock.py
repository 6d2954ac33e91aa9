"""Decoded audio lies on the clock that a player shows."""

import numpy as np
import pytest

from app.base.audio import SAMPLE_RATE
from app.media.decode import decode_audio, read_span
from app.media.info import PEAKS_PER_SECOND
from app.media.peaks import FULL_SCALE, iter_peaks
from tests.support.media import PICTURE, beep_times, beeps, decoded, ffmpeg, write_wav

TIMES = [1.0, 3.0, 6.5]


@pytest.fixture
def source(tmp_path):
    return write_wav(tmp_path / "source.wav", beeps(TIMES, 8))


@pytest.mark.parametrize(
    "name",
    ["a.wav", "a.flac", "a.mp3", "a.m4a", "a.ogg", "a.opus", "a.webm", "a.aiff", "a.wma", "a.aac"],
)
def test_sounds_keep_their_times_from_the_start_and_after_a_seek(source, tmp_path, name):
    path = ffmpeg("-i", source, "-ar", 48000, "-ac", 2, tmp_path / name)
    warnings = []
    whole = beep_times(decoded(path, warn=warnings.append))
    # WMA and bare AAC do not record their encoder's delay.
    assert whole == pytest.approx(TIMES, abs=0.05 if name in ("a.wma", "a.aac") else 0.01)
    assert warnings == []
    span = read_span(path, 1, 6, 7)
    assert len(span) == SAMPLE_RATE
    assert beep_times(span) == pytest.approx([whole[-1] - 6], abs=0.05 if "wma" in name else 0.01)


def test_delayed_audio_is_delayed_in_samples_spans_and_waveform(source, tmp_path):
    inputs = [*PICTURE, "-itsoffset", 2, "-i", source]
    path = ffmpeg(*inputs, "-t", 10, "-c:a", "flac", tmp_path / "late.mkv")
    assert beep_times(decoded(path)) == pytest.approx([3, 5, 8.5], abs=0.005)
    assert beep_times(read_span(path, 1, 1.5, 4)) == pytest.approx([1.5], abs=0.005)
    peaks = np.concatenate(list(iter_peaks(path)))
    assert len(peaks) == pytest.approx(10 * PEAKS_PER_SECOND, abs=2)
    assert np.argmax(peaks[:, 1] > FULL_SCALE / 4) == 3 * PEAKS_PER_SECOND
    assert peaks.min() / FULL_SCALE == pytest.approx(-0.5, abs=0.01)


def test_a_transport_stream_counts_from_its_own_start(source, tmp_path):
    path = ffmpeg(*PICTURE, "-i", source, "-t", 8, "-output_ts_offset", 600, tmp_path / "tv.ts")
    assert beep_times(decoded(path)) == pytest.approx(TIMES, abs=0.04)
    assert beep_times(decoded(path, start=5)) == pytest.approx([1.5], abs=0.04)


def test_a_hole_in_the_timestamps_becomes_silence(source, tmp_path):
    shift = "asetpts='PTS+gte(T,2)/TB'"
    path = ffmpeg("-i", source, "-af", shift, "-c:a", "pcm_s16le", tmp_path / "hole.mkv")
    assert beep_times(decoded(path)) == pytest.approx([1, 4, 7.5], abs=0.005)
    assert beep_times(decoded(path, start=2.6)) == pytest.approx([1.4, 4.9], abs=0.005)


def test_joined_recordings_whose_clock_rate_and_channels_change_lose_nothing(source, tmp_path):
    first = ffmpeg("-i", source, "-ar", 48000, "-ac", 2, "-c:a", "aac", tmp_path / "1.ts")
    second = ffmpeg("-i", source, "-ar", 22050, "-ac", 1, "-c:a", "aac", tmp_path / "2.ts")
    joined = tmp_path / "joined.ts"
    joined.write_bytes(first.read_bytes() + second.read_bytes())
    assert beep_times(decoded(joined)) == pytest.approx([1, 3, 6.5, 9, 11, 14.5], abs=0.15)


def test_decoding_is_repeatable_and_comes_in_small_blocks(source, tmp_path):
    path = ffmpeg("-stream_loop", 3, "-i", source, "-ac", 2, "-ar", 44100, tmp_path / "a.mp3")
    blocks = list(decode_audio(path))
    assert max(map(len, blocks)) <= 3 * SAMPLE_RATE
    assert {block.dtype for block in blocks} == {np.dtype(np.float32)}
    assert np.array_equal(np.concatenate(blocks), decoded(path))


def test_a_span_stops_with_the_track(source):
    assert len(read_span(source, 1, 7, 20)) == SAMPLE_RATE
    assert len(read_span(source, 1, 30, 40)) == 0
