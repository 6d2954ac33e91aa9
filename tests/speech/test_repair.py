"""Fault A: a real model's second tries, after a first pass that is spoilt on purpose."""

import pytest
from msgspec.structs import replace

from app.speech.passage import Heard, Request
from app.speech.repair import repair
from app.speech.utterances import detect_voice, join_clips
from app.subtitles.model import join_words
from tests.support.speech import SENTENCES, narrate, word_error_rate

SAID = SENTENCES[:3]


@pytest.fixture
def hear(tiny):
    return lambda clip: tiny.models.hear([clip], Request(language="en"), tiny.options)[0]


def without_sentence(index, hear):
    samples, spans = narrate(SAID)
    clip, (start, end) = join_clips(detect_voice([samples])), spans[index]
    heard = hear(clip)
    kept = [word for word in heard.words if not start - 0.3 < word.start < end]
    return clip, replace(heard, words=kept), spans[index]


@pytest.mark.parametrize("index", [1, 2])
def test_skipped_speech_is_heard_again(hear, index):
    clip, heard, _ = without_sentence(index, hear)
    passage = repair(clip, heard, hear)
    assert word_error_rate(" ".join(SAID), join_words(passage.words)) <= 0.15
    assert not passage.markers


def test_speech_that_stays_empty_is_flagged(hear):
    clip, heard, span = without_sentence(2, hear)
    passage = repair(clip, heard, lambda _: Heard([], "en"))
    [marker] = passage.markers
    assert marker.flag == "untranscribed" and passage.words == heard.words
    assert (marker.start, marker.end) == pytest.approx(span, abs=0.5)


def test_a_model_that_always_loops_is_not_passed_off_as_complete(hear):
    clip, heard, _ = without_sentence(0, hear)
    looped = replace(heard, complete=False)
    passage = repair(clip, looped, lambda _: replace(looped, words=[]))
    assert {marker.flag for marker in passage.markers} == {"incomplete"}
