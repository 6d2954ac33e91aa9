"""Families other than Whisper, with random weights: their text is nonsense, their paths real."""

import pytest
from msgspec.structs import replace

from app.engine.errors import BackendError
from app.speech.events import DeviceInUse, Notice
from tests.support.jobs import assert_well_timed, open_transcriber, text_of, transcribe
from tests.support.random_models import write_moonshine, write_parakeet
from tests.support.speech import RATE, SENTENCES, narrate, word_error_rate, write_audio


@pytest.fixture
def talk(tmp_path):
    samples = narrate(SENTENCES[2:3])[0]
    return write_audio(tmp_path / "talk.wav", samples), len(samples) / RATE


def test_a_models_own_word_times_need_no_timing_model(tmp_path, talk):
    write_parakeet(model := tmp_path / "parakeet.gguf")
    with open_transcriber(model) as transcriber:
        words = transcribe(transcriber, talk[0]).words
    assert_well_timed(words, talk[1])
    assert not any(word.estimated for word in words)


def test_without_a_timing_model_times_are_marked_as_estimated(tmp_path, talk, events):
    write_moonshine(model := tmp_path / "moonshine.gguf")
    with open_transcriber(model, events.append) as transcriber:
        words = transcribe(transcriber, talk[0]).words
    assert_well_timed(words, talk[1])
    assert all(word.estimated for word in words)
    assert any("times are estimated" in e.message for e in events if isinstance(e, Notice))


def test_the_timing_model_times_and_rates_any_models_words(tmp_path, talk, installed_tiny):
    write_moonshine(model := tmp_path / "moonshine.gguf")
    with open_transcriber(model) as transcriber:
        document = transcribe(transcriber, talk[0])
    assert_well_timed(document.words, talk[1])
    assert document.language == "en"
    assert all(not word.estimated and word.confidence is not None for word in document.words)


def test_a_gpu_that_fails_mid_job_hands_over_to_the_cpu(talk, tiny_model, events):
    """No device here can be made to fail, so the CPU stands in for one."""

    def fail(*_):
        raise BackendError("The card ran out of memory.")

    with open_transcriber(tiny_model, events.append) as transcriber:
        models = transcriber.models
        cpu = models.compute.device
        models.compute.device, models.hear = as_gpu(cpu), fail
        document = transcribe(transcriber, talk[0])
    assert word_error_rate(SENTENCES[2], text_of(document)) <= 0.15
    assert Notice("The card ran out of memory. Going on with the CPU instead of Card.") in events
    assert [e.id for e in events if isinstance(e, DeviceInUse)][-2:] == ["vulkan:card", cpu.id]


def as_gpu(device):
    return replace(device, id="vulkan:card", name="Card", kind="vulkan", is_gpu=True)
