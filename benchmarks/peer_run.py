"""faster-whisper at its fastest with word times. Runs in the peer's environment."""

import json
import os
import sys
from pathlib import Path

# CTranslate2 imports these if it finds them, which takes seconds that its users do not pay.
sys.modules["torch"] = sys.modules["transformers"] = None

from faster_whisper import BatchedInferencePipeline, WhisperModel  # noqa: E402

folder, audio, output = sys.argv[1:]
model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=len(os.sched_getaffinity(0)))
segments, _ = BatchedInferencePipeline(model).transcribe(
    audio, beam_size=1, batch_size=8, word_timestamps=True
)
segments = [
    {"text": s.text, "words": [{"word": w.word, "start": w.start, "end": w.end} for w in s.words]}
    for s in segments
]
text = "".join(segment["text"] for segment in segments)
Path(output).write_text(json.dumps({"text": text, "segments": segments}))
