import shutil
import threading

import numpy as np
import pytest

from app.base.cancel import CancelToken
from app.base.errors import Cancelled
from app.base.paths import resource_path
from app.engine import errors
from app.engine.capabilities import Feature, Role
from app.engine.log import recent_log
from app.engine.options import ParakeetStream, RunOptions, WhisperRun
from app.engine.results import Timestamps
from app.engine.session import Session
from tests.support.random_models import write_moonshine, write_parakeet
from tests.support.speech import SENTENCES, word_error_rate


def test_whisper_transcribes_from_a_path_that_is_not_ascii(load, tiny_model, tmp_path, speech):
    path = tmp_path / "José Иван 日本" / "模型.gguf"
    path.parent.mkdir()
    shutil.copy(tiny_model, path)
    session = Session(load(path), threads=64)

    # Text that looks like a control token must not fail the run.
    transcript = session.run(speech, RunOptions(vocabulary=("<|en|>", "weather")))

    assert word_error_rate(SENTENCES[1], transcript.text) < 0.3
    assert transcript.language == "en"
    assert transcript.timestamps is Timestamps.SEGMENT
    assert session.timings().encode > 0
    assert session.whisper_traces()[0].no_speech_probability < 0.5
    assert "windy" not in recent_log()


def test_model_describes_itself(load, tiny_model):
    model = load(tiny_model)
    assert (model.architecture, model.roles) == ("whisper", Role.RECOGNITION)
    assert model.metadata("general.architecture") == "whisper"
    assert model.metadata("no.such.key") is None
    assert model.capabilities.translates and not model.capabilities.streams
    assert Feature.VOCABULARY in model.capabilities.features
    assert model.accepts(WhisperRun) and not model.accepts(ParakeetStream)
    assert len(model.tokenize(" hello")) == 1
    assert len(model.tokenize("𠮷")) > 1


def test_language_codes_are_matched_to_the_models_own(load, tmp_path):
    capabilities = load(write_parakeet(tmp_path / "model.gguf")).capabilities
    codes = [capabilities.language_code(code) for code in ("de", "EN_us", "fr")]
    assert codes == ["de-DE", "en", None]


def test_word_rows_point_at_their_tokens(load, tmp_path, speech):
    transcript = Session(load(write_parakeet(tmp_path / "model.gguf"))).run(speech)
    assert " ".join(word.text for word in transcript.words) == transcript.text != ""
    for word in transcript.words:
        tokens = transcript.tokens[word.first_token : word.first_token + word.token_count]
        assert b"".join(token.piece for token in tokens).decode().strip() == word.text
        assert (word.start, word.end) == (tokens[0].start, tokens[-1].end)
        assert all(0 < token.probability <= 1 for token in tokens)


def test_one_bad_clip_does_not_spoil_a_batch(load, tmp_path, speech):
    session = Session(load(write_parakeet(tmp_path / "model.gguf")))
    whole, empty, half = session.run_batch([speech, speech[:0], speech[:20_000]])
    assert whole.text == session.run(speech).text
    assert isinstance(empty, errors.InvalidArgument)
    assert half.text == session.run(speech[:20_000]).text


def test_refusals_are_typed(load, tmp_path, speech):
    model = load(write_parakeet(tmp_path / "model.gguf"))
    session = Session(model)
    for samples, options, error in [
        (speech[:0], RunOptions(), errors.InvalidArgument),
        (speech * np.nan, RunOptions(), errors.InvalidArgument),
        (speech, RunOptions(language="fr"), errors.UnsupportedLanguage),
        (speech, RunOptions(translate_to="en"), errors.UnsupportedTask),
    ]:
        with pytest.raises(error):
            session.run(samples, options)
    with pytest.raises(errors.UnsupportedRole):
        Session(load(resource_path("vad/silero-vad.gguf")))


def test_bad_model_files_are_named(load, tmp_path):
    with pytest.raises(errors.ModelNotFound, match=r"missing\.gguf"):
        load(tmp_path / "missing.gguf")
    path = write_parakeet(tmp_path / "half.gguf")
    path.write_bytes(path.read_bytes()[:100_000])
    with pytest.raises(errors.DamagedModel, match=r"half\.gguf"):
        load(path)


def test_audio_past_the_models_limit_is_refused(load, tmp_path, speech):
    session = Session(load(write_moonshine(tmp_path / "model.gguf", positions=100)))
    assert session.limits().max_seconds == session.model.capabilities.max_seconds == 2
    with pytest.raises(errors.InputTooLong):
        session.run(speech)


def test_a_looping_run_keeps_its_text_but_is_not_complete(load, tmp_path, speech):
    session = Session(load(write_moonshine(tmp_path / "model.gguf", loops=True)))
    with pytest.raises(errors.IncompleteRun) as raised:
        session.run(speech)
    assert raised.value.partial.text.startswith("ba be bi")


def test_cancelling_aborts_the_run(load, tiny_model, speech):
    session = Session(load(tiny_model), cancel=CancelToken())
    session.cancel.cancel()
    with pytest.raises(Cancelled) as raised:
        session.run(speech)
    assert raised.value.partial.text == ""


def test_closing_a_model_waits_for_its_run_and_closes_its_sessions(load, tmp_path, speech):
    session = Session(load(write_parakeet(tmp_path / "model.gguf")))
    closing = threading.Thread(target=session.model.close)
    with session.computing():
        closing.start()
        closing.join(0.1)
        assert session.run(speech).text
    closing.join()
    with pytest.raises(ValueError, match="closed"):
        session.run(speech)
