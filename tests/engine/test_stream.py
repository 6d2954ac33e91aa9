from itertools import pairwise

import numpy as np
import pytest

from app.engine import errors
from app.engine.options import MoonshineStream, ParakeetBufferedStream, ParakeetStream, RunOptions
from app.engine.session import Session
from app.engine.stream import Stream
from tests.support.random_models import MOONSHINE_SENTENCE, write_moonshine, write_parakeet


@pytest.mark.parametrize(
    ("kind", "extension"),
    [
        ("cache-aware", None),
        ("cache-aware", ParakeetStream(lookahead_frames=1)),
        ("buffered", ParakeetBufferedStream(chunk_ms=160, right_ms=160)),
    ],
)
def test_parakeet_commits_a_growing_text_with_timed_tokens(load, tmp_path, speech, kind, extension):
    session = Session(load(write_parakeet(tmp_path / "model.gguf", kind)))
    with Stream(session, RunOptions(extension=extension)) as stream:
        texts = [stream.feed(block).committed for block in np.array_split(speech, 20)]
        transcript = stream.finish()
    assert texts[-1]
    assert all(later.startswith(earlier) for earlier, later in pairwise([*texts, transcript.text]))
    starts = [token.start for token in transcript.tokens]
    assert starts == sorted(starts) and starts[-1] > 0


def test_moonshine_shows_text_before_it_commits_it(load, tmp_path, speech):
    session = Session(load(write_moonshine(tmp_path / "model.gguf")))
    with Stream(session, RunOptions(extension=MoonshineStream(decode_interval_ms=0))) as stream:
        texts = [stream.feed(block) for block in np.array_split(speech, 5)]
        assert stream.finish().text == MOONSHINE_SENTENCE
    assert (texts[0].committed, texts[0].tentative) == ("", MOONSHINE_SENTENCE)
    assert (texts[-1].committed, texts[-1].tentative) == (MOONSHINE_SENTENCE, "")


def test_audio_that_the_model_ignored_is_an_error(load, tmp_path, speech):
    with Stream(Session(load(write_moonshine(tmp_path / "model.gguf", positions=100)))) as stream:
        for block in np.array_split(speech, 5):
            stream.feed(block)
        with pytest.raises(errors.OutputTruncated) as raised:
            stream.finish()
    assert raised.value.partial.text == MOONSHINE_SENTENCE


def test_a_stream_has_its_model_to_itself(load, tmp_path, speech):
    model = load(write_moonshine(tmp_path / "model.gguf"))
    with Stream(Session(model)), pytest.raises(errors.ModelBusy):
        Session(model).run(speech)
    assert Session(model).run(speech).text == MOONSHINE_SENTENCE


def test_a_model_that_cannot_stream_says_so(load, tmp_path):
    with pytest.raises(errors.Unsupported):
        Stream(Session(load(write_parakeet(tmp_path / "model.gguf"))))
