"""A model in whisper.cpp's own format can be added, and transcribes."""

import re
import struct

import gguf
import numpy as np

from tests.support.commands import wordcue
from tests.support.speech import SENTENCES, speak, word_error_rate, write_audio

RENAMES = [
    (r"^enc\.", "encoder."),
    (r"^dec\.", "decoder."),
    (r"conv\.0", "conv1"),
    (r"conv\.1", "conv2"),
    (r"pos_emb\.weight", "positional_embedding"),
    ("token_embd", "token_embedding"),
    (r"encoder\.final_norm", "encoder.ln_post"),
    ("final_norm", "ln"),
    ("self_attn", "attn"),
    ("norm_(attn|self)", "attn_ln"),
    ("norm_cross", "cross_attn_ln"),
    ("norm_ffn", "mlp_ln"),
    (r"ffn\.fc1", "mlp.0"),
    (r"ffn\.fc2", "mlp.2"),
    (r"\.q\.", ".query."),
    (r"\.k\.", ".key."),
    (r"\.v\.", ".value."),
]
TEXT_TOKENS = 50257
TINY_HEADER = (0x67676D6C, 51865, 1500, 384, 6, 4, 448, 384, 6, 4, 80, 1)


def token_bytes(token):
    """Undo GPT-2's spelling of bytes as printable characters."""
    plain = [*range(33, 127), *range(161, 173), *range(174, 256)]
    others = sorted(set(range(256)) - set(plain))
    return bytes(ord(c) if ord(c) < 256 else others[ord(c) - 256] for c in token)


def write_whisper_cpp_file(tiny_model, path):
    reader = gguf.GGUFReader(tiny_model)
    tensors = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in reader.tensors}
    filters = tensors.pop("frontend.mel_filterbank")
    del tensors["frontend.window"]
    with path.open("wb") as file:
        file.write(struct.pack("<14i", *TINY_HEADER, *filters.shape) + filters.tobytes())
        file.write(struct.pack("<i", TEXT_TOKENS))
        for token in reader.fields["tokenizer.ggml.tokens"].contents()[:TEXT_TOKENS]:
            file.write(struct.pack("<i", len(token)) + token_bytes(token))
        for name, values in tensors.items():
            for pattern, replacement in RENAMES:
                name = re.sub(pattern, replacement, name)
            half = values.ndim > 1 and "positional" not in name
            shape = (1, len(values)) if re.search(r"conv\d\.bias", name) else values.shape[::-1]
            file.write(struct.pack(f"<{3 + len(shape)}i", len(shape), len(name), half, *shape))
            file.write(name.encode() + values.astype(np.float16 if half else np.float32).tobytes())


def test_it_is_added_and_transcribes(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    write_whisper_cpp_file(tiny_model, tmp_path / "ggml-tiny.bin")
    added = wordcue("models", "add", tmp_path / "ggml-tiny.bin")
    assert added.stdout == "ggml-tiny\n", added.stderr

    write_audio(tmp_path / "speech.wav", speak(SENTENCES[0]))
    result = wordcue("transcribe", "speech.wav", "--language", "en", "-o", "out.txt", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert word_error_rate(SENTENCES[0], (tmp_path / "out.txt").read_text()) < 0.3
