"""The makers' binding is the oracle. It starts drivers on import, so it gets its own process."""

import json
import subprocess
import sys

import numpy as np
import pytest

from app.base.paths import resource_path
from app.engine.diarize import Diarizer
from app.engine.session import Session
from app.engine.stream import Stream
from app.engine.vad import VoiceDetector
from tests.support.random_models import write_parakeet, write_sortformer

ORACLE = """
import dataclasses, json, sys, numpy, transcribe_cpp as engine
speech = numpy.load(sys.argv[1])
whisper, parakeet, sortformer, vad = (engine.Model(path, backend="cpu") for path in sys.argv[2:])
stream = parakeet.session().stream()
streamed = []
for block in numpy.array_split(speech, 8):
    stream.feed(block)
    streamed.append(stream.text().committed)
stream.reset()
preset = engine.SortformerDiarizeOptions(preset="very_high_latency")
print(json.dumps({
    "whisper": whisper.session().run(speech, timestamps="segment"),
    "languages": whisper.capabilities.languages,
    "tokens": whisper.tokenize("Grüße, 世界"),
    "parakeet": parakeet.session().run(speech, timestamps="token"),
    "streamed": streamed,
    "turns": sortformer.diarize_session().run(speech, family=preset),
    "voice": vad.vad_session().stream_feed(speech).probs,
}, default=dataclasses.asdict))
"""


def spans(rows):
    return [(round(row.start * 1000), round(row.end * 1000)) for row in rows]


def their_spans(rows):
    return [(row["t0_ms"], row["t1_ms"]) for row in rows]


def test_results_equal_the_makers(load, tiny_model, tmp_path, speech):
    np.save(tmp_path / "speech.npy", speech)
    paths = [
        tiny_model,
        write_parakeet(tmp_path / "parakeet.gguf", "cache-aware"),
        write_sortformer(tmp_path / "sortformer.gguf"),
    ]
    command = [sys.executable, "-c", ORACLE, tmp_path / "speech.npy", *paths]
    theirs = json.loads(subprocess.check_output([*command, resource_path("vad/silero-vad.gguf")]))
    whisper, parakeet, sortformer = map(load, paths)

    assert list(whisper.capabilities.languages) == theirs["languages"]
    assert whisper.tokenize("Grüße, 世界") == theirs["tokens"]
    for name, model in [("whisper", whisper), ("parakeet", parakeet)]:
        ours = Session(model).run(speech)
        assert ours.text == theirs[name]["text"] != ""
        for rows in ("segments", "words", "tokens"):
            assert spans(getattr(ours, rows)) == their_spans(theirs[name][rows])
    probabilities = [token["p"] for token in theirs["parakeet"]["tokens"]]
    assert [token.probability for token in ours.tokens] == pytest.approx(probabilities)

    with Stream(Session(parakeet)) as stream:
        streamed = [stream.feed(block).committed for block in np.array_split(speech, 8)]
    assert streamed == theirs["streamed"]
    assert sorted(spans(Diarizer(sortformer).run(speech))) == sorted(their_spans(theirs["turns"]))
    with VoiceDetector() as detector:
        assert detector.feed(speech) == pytest.approx(theirs["voice"], abs=1e-5)
