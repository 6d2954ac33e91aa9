"""Speech survives the mono mix."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.audio import SAMPLE_RATE
from app.media.decode import decode_channels
from app.media.mix import mix_to_mono
from tests.support.media import decoded, ffmpeg, write_wav


def noise(seed, seconds=8.03):
    return np.random.default_rng(seed).normal(0, 0.1, round(seconds * SAMPLE_RATE)).astype("f4")


VOICE, OTHER = noise(1), noise(2)
SILENCE = np.zeros_like(VOICE)


def surround(tmp_path, *channels):
    plain = write_wav(tmp_path / "six.wav", *channels)
    layout = "channelmap=channel_layout=5.1"
    return ffmpeg("-i", plain, "-af", layout, "-c:a", "pcm_f32le", tmp_path / "surround.wav")


@pytest.mark.parametrize(
    "channels",
    [(VOICE, VOICE), (VOICE, -VOICE), (VOICE, SILENCE), (SILENCE, VOICE)],
    ids=["same", "inverted", "left only", "right only"],
)
def test_stereo_gives_the_clean_voice(tmp_path, channels):
    assert np.allclose(decoded(write_wav(tmp_path / "a.wav", *channels)), VOICE, atol=1e-6)


@pytest.mark.parametrize("gain", [1, 0, -1])
def test_a_voice_that_starts_out_of_digital_silence_keeps_its_onset(tmp_path, gain):
    voice = np.pad(VOICE, (SAMPLE_RATE, 0))
    assert np.allclose(
        decoded(write_wav(tmp_path / "a.wav", voice, gain * voice)), voice, atol=1e-6
    )


def test_five_inverted_seconds_give_the_clean_voice(tmp_path):
    right = VOICE.copy()
    right[round(1.96 * SAMPLE_RATE) : round(6.93 * SAMPLE_RATE)] *= -1
    assert np.allclose(decoded(write_wav(tmp_path / "a.wav", VOICE, right)), VOICE, atol=1e-6)


def test_two_people_on_their_own_channels_are_both_heard_and_can_be_told_apart(tmp_path):
    path = write_wav(tmp_path / "a.wav", VOICE, OTHER)
    assert np.allclose(decoded(path), (VOICE + OTHER) / 2, atol=1e-6)
    assert np.array_equal(np.concatenate(list(decode_channels(path))).T, [VOICE, OTHER])


def test_centre_dialogue_is_kept_whole(tmp_path):
    path = surround(tmp_path, SILENCE, SILENCE, VOICE, SILENCE, SILENCE, SILENCE)
    assert np.allclose(decoded(path), VOICE, atol=1e-6)


@pytest.mark.parametrize("right", [OTHER, -OTHER], ids=["in phase", "inverted"])
def test_centre_dialogue_stands_above_music_all_around(tmp_path, right):
    mono = decoded(surround(tmp_path, OTHER, right, VOICE, SILENCE, OTHER, right))
    assert np.std(mono - VOICE) < 0.55 * np.std(VOICE)


@pytest.mark.parametrize("count", [4, 6, 8, 12])
def test_a_voice_on_any_channel_of_a_field_recorder_is_heard(tmp_path, count):
    channels = [VOICE if number == 3 else SILENCE for number in range(count)]
    mono = decoded(write_wav(tmp_path / "a.wav", *channels))
    assert mono @ VOICE / (VOICE @ VOICE) > 0.49


@given(st.lists(st.integers(0, SAMPLE_RATE), max_size=6))
def test_the_mix_does_not_depend_on_block_sizes(cuts):
    stereo = np.stack([VOICE, OTHER], axis=1)[:SAMPLE_RATE]
    stereo[5000:9000, 1] = -stereo[5000:9000, 0]
    whole = np.concatenate(list(mix_to_mono([stereo], ["FL", "FR"])))
    pieces = mix_to_mono(np.split(stereo, sorted(cuts)), ["FL", "FR"])
    assert np.array_equal(np.concatenate(list(pieces)), whole)
