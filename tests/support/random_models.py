"""Tiny models with random weights. They talk nonsense, but run the engine's real code.

Shapes are written as ggml orders them, fastest axis first.
"""

import gguf
import numpy as np

WIDTH, HEADS, MELS, KERNEL, CHANNELS = 64, 2, 80, 9, 8
SYLLABLES = [consonant + vowel for consonant in "bdklmnst" for vowel in "aeiou"]
PIECES = ["<unk>", "<s>", "</s>", *(f"▁{syllable}" for syllable in SYLLABLES), "s", "ed", "é", "."]
MOONSHINE_SENTENCE = " ".join(SYLLABLES[:6])
LANGUAGES = ["en", "de-DE"]
MEL_FRONTEND = {
    "type": "mel",
    "num_mels": MELS,
    "sample_rate": 16_000,
    "n_fft": 512,
    "win_length": 400,
    "hop_length": 160,
    "window": "hann",
    "normalize": "per_feature",
    "dither": 0.0,
    "pre_emphasis": 0.97,
    "f_min": 0.0,
    "f_max": 8000.0,
}
CONFORMER = {
    "n_layers": 1,
    "d_model": WIDTH,
    "n_heads": HEADS,
    "d_ff": WIDTH,
    "conv_kernel": KERNEL,
    "subsampling_factor": 8,
    "subsampling_channels": CHANNELS,
    "pos_emb_max_len": 5000,
    "use_bias": True,
    "conv_norm_type": "batch_norm",
}
PARAKEET_ATTENTION = {
    "offline": {},
    "cache-aware": {
        "att_context_style": "chunked_limited",
        "att_context_left": 70,
        "att_context_right": 6,
        "att_context_size_choices": [70, 6, 70, 1],
        "conv_context_left": KERNEL - 1,
        "conv_context_right": 0,
        "streaming.pre_encode_cache_size": 9,
        "streaming.drop_extra_pre_encoded": 2,
        "streaming.sampling_frames_first": 1,
    },
    "buffered": {
        "att_context_style": "chunked_limited_with_rc",
        "att_chunk_left_choices": [70],
        "att_chunk_chunk_choices": [2, 7],
        "att_chunk_right_choices": [2, 7],
    },
}


class _ModelFile:
    def __init__(self, path, architecture):
        self.writer = gguf.GGUFWriter(path, architecture)
        self.random = np.random.default_rng(7)
        self.writer.add_name(f"Random {architecture}")

    def set(self, prefix, values):
        for name, value in values.items():
            key = f"{prefix}.{name}"
            if type(value) is int and "_context_" not in name and "streaming." not in name:
                self.writer.add_uint32(key, value)
            else:
                self.writer.add_key_value(key, value, gguf.GGUFValueType.get_type(value))

    def vocabulary(self, pieces):
        special = {"unknown_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
        self.set("tokenizer.ggml", {"model": "bpe", "tokens": pieces, **special})
        self.set("general", {"languages": LANGUAGES})

    def add(self, name, values):
        self.writer.add_tensor(name, np.asarray(values, np.float32))

    def weight(self, name, *shape, gain=1.0):
        inputs = np.prod(shape[:-1])
        self.add(name, self.random.normal(0, gain / np.sqrt(inputs), shape[::-1]))

    def layer(self, name, *shape, gain=1.0):
        self.weight(f"{name}.weight", *shape, gain=gain)
        self.add(f"{name}.bias", np.zeros(shape[-1]))

    def norm(self, name, bias=True):
        self.add(f"{name}.weight", np.ones(WIDTH))
        if bias:
            self.add(f"{name}.bias", np.zeros(WIDTH))

    def conformer(self, subsampled_mels):
        for index in (0, 2, 5):
            self.layer(f"enc.pre_encode.conv.{index}", 3, 3, 1, CHANNELS)
        for index in (3, 6):
            self.layer(f"enc.pre_encode.conv.{index}", 1, 1, CHANNELS, CHANNELS)
        self.layer("enc.pre_encode.out", CHANNELS * subsampled_mels, WIDTH, gain=8)
        block = "enc.blocks.0"
        for name in ("norm_ff1", "norm_attn", "norm_conv", "norm_ff2", "norm_out", "conv.bn"):
            self.norm(f"{block}.{name}")
        for name in ("ff1.linear1", "ff1.linear2", "ff2.linear1", "ff2.linear2"):
            self.layer(f"{block}.{name}", WIDTH, WIDTH)
        for name in ("q", "k", "v", "out"):
            self.layer(f"{block}.attn.linear_{name}", WIDTH, WIDTH)
        self.weight(f"{block}.attn.linear_pos.weight", WIDTH, WIDTH)
        for name in "uv":
            self.weight(f"{block}.attn.pos_bias_{name}", WIDTH // HEADS, HEADS)
        self.layer(f"{block}.conv.pointwise1", 1, WIDTH, 2 * WIDTH)
        self.layer(f"{block}.conv.depthwise", KERNEL, 1, WIDTH)
        self.layer(f"{block}.conv.pointwise2", 1, WIDTH, WIDTH)
        self.add(f"{block}.conv.bn.running_mean", np.zeros(WIDTH))
        self.add(f"{block}.conv.bn.running_var", np.ones(WIDTH))

    def save(self):
        self.writer.write_header_to_file()
        self.writer.write_kv_data_to_file()
        self.writer.write_tensors_to_file()
        self.writer.close()


def write_parakeet(path, kind="offline"):
    """Write a model with word and token times. "cache-aware" and "buffered" ones also stream."""
    model = _ModelFile(path, "parakeet")
    classes = len(PIECES) + 1
    model.vocabulary([*PIECES, "<blank>"])
    model.set("tokenizer.ggml", {"blank_token_id": classes - 1})
    causal = kind == "cache-aware"
    model.set("stt.frontend", MEL_FRONTEND | ({"normalize": "none"} if causal else {}))
    model.set("stt.parakeet.encoder", CONFORMER | PARAKEET_ATTENTION[kind])
    model.set("stt.parakeet.predictor", {"hidden": WIDTH, "n_layers": 1, "vocab": classes})
    durations = [2, 4] if kind == "offline" else []
    joint = {"hidden": WIDTH, "num_extra_outputs": len(durations), "activation": "tanh"}
    model.set("stt.parakeet.joint", joint)
    model.set("stt.parakeet", {"tdt.durations": durations} if durations else {"head_kind": "rnnt"})

    model.conformer(subsampled_mels=11 if causal else 10)
    model.weight("pred.embed.weight", WIDTH, classes, gain=8)
    model.weight("pred.lstm.0.Wx", WIDTH, 4 * WIDTH)
    model.weight("pred.lstm.0.Wh", WIDTH, 4 * WIDTH)
    model.add("pred.lstm.0.bias", np.zeros(4 * WIDTH))
    model.layer("joint.enc", WIDTH, WIDTH)
    model.layer("joint.pred", WIDTH, WIDTH, gain=4)
    model.weight("joint.out.weight", WIDTH, classes + len(durations))
    # No special tokens, and enough blanks for about the pace of speech.
    bias = np.zeros(classes + len(durations))
    bias[:3] = -20
    bias[classes - 1] = 0 if durations else 1.3 if causal else 0.9
    model.add("joint.out.bias", bias)
    model.save()
    return path


def write_moonshine(path, positions=4096, loops=False):
    """Write a model that streams, gives no times, and hears `positions` frames of 20 ms."""
    model = _ModelFile(path, "moonshine_streaming")
    model.vocabulary(PIECES)
    model.set("stt.frontend", {"type": "raw", "sample_rate": 16_000})
    family = "stt.moonshine_streaming"
    tokens = {"bos_token_id": 1, "eos_token_id": 2, "pad_token_id": 0, "decoder_start_token_id": 1}
    model.set(family, tokens)
    sizes = {"n_layers": 1, "d_model": WIDTH, "n_heads": HEADS, "head_dim": WIDTH // HEADS}
    sizes["ffn_dim"] = WIDTH
    frames = {"frame_ms": 5.0, "frame_len": 80, "sliding_windows": [16, 4]}
    model.set(f"{family}.encoder", sizes | frames | {"activation": "gelu"})
    limits = {"vocab_size": len(PIECES), "max_position_embeddings": positions}
    model.set(f"{family}.decoder", sizes | limits | {"activation": "silu"})

    model.add("enc.embedder.comp.log_k", [0])
    model.weight("enc.embedder.linear.weight", 80, WIDTH)
    model.layer("enc.embedder.conv1", 5, WIDTH, 2 * WIDTH)
    model.layer("enc.embedder.conv2", 5, 2 * WIDTH, WIDTH)
    for name in ("final_norm", "blocks.0.norm_attn", "blocks.0.norm_ffn"):
        model.norm(f"enc.{name}", bias=False)
    for name in ("final_norm", "blocks.0.norm_self", "blocks.0.norm_cross", "blocks.0.norm_ffn"):
        model.norm(f"dec.{name}", bias=False)
    for attention in ("enc.blocks.0.attn", "dec.blocks.0.self_attn", "dec.blocks.0.cross_attn"):
        for name in ("q", "k", "v", "out"):
            model.weight(f"{attention}.{name}.weight", WIDTH, WIDTH, gain=0.3)
    model.layer("enc.blocks.0.ffn.fc1", WIDTH, WIDTH)
    model.layer("enc.blocks.0.ffn.fc2", WIDTH, WIDTH)
    model.layer("dec.blocks.0.ffn.fc1", WIDTH, 2 * WIDTH, gain=0.3)
    model.layer("dec.blocks.0.ffn.fc2", WIDTH, WIDTH, gain=0.3)
    model.weight("adapter.pos_emb.weight", WIDTH, positions)

    # Each token predicts the next of one short sentence, so that decoding comes to an end.
    embeddings = model.random.normal(size=(len(PIECES), WIDTH))
    head = np.zeros_like(embeddings)
    sentence = [1, *range(3, 9), 3 if loops else 2]
    np.add.at(head, sentence[1:], embeddings[sentence[:-1]])
    model.add("dec.token_embd.weight", embeddings)
    model.add("dec.lm_head.weight", head)
    model.save()
    return path


def write_sortformer(path):
    """Write a model that tells up to four speakers apart."""
    model = _ModelFile(path, "sortformer")
    model.set("stt.frontend", MEL_FRONTEND | {"normalize": "none"})
    model.set("stt.sortformer", {"max_speakers": 4, "frame_hop": 1280})
    model.set("stt.sortformer.encoder", CONFORMER | {"feat_in": MELS})
    sizes = {"n_layers": 1, "d_model": WIDTH, "n_heads": HEADS, "d_ff": WIDTH}
    model.set("stt.sortformer.transformer", sizes | {"activation": "relu"})
    cache = {"chunk_len": 188, "spkcache_len": 188, "fifo_len": 0, "spkcache_update_period": 188}
    model.set("stt.sortformer.stream", cache)

    model.conformer(subsampled_mels=10)
    for name in ("norm_1", "norm_2"):
        model.norm(f"tf.blocks.0.{name}")
    for name in ("attn.q", "attn.k", "attn.v", "attn.out", "ff.in", "ff.out"):
        model.layer(f"tf.blocks.0.{name}", WIDTH, WIDTH)
    model.layer("diar.encoder_proj", WIDTH, WIDTH)
    model.layer("diar.fc1", WIDTH, WIDTH)
    model.layer("diar.single_spk_head", WIDTH, 4, gain=4)
    model.layer("diar.spk_head", 2 * WIDTH, 4)
    model.save()
    return path
