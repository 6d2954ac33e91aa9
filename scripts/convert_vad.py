"""Rebuilds resources/vad from the wheel of Silero VAD's makers.

pip download --no-deps silero-vad==6.3
.venv/bin/python scripts/convert_vad.py silero_vad-6.3-py3-none-any.whl
"""

import argparse
from pathlib import Path
from zipfile import ZipFile

import gguf
import safetensors.numpy

FOLDER = Path(__file__).parent.parent / "resources" / "vad"
SIZES = {
    "stt.frontend.sample_rate": 16_000,
    "stt.frontend.n_fft": 256,
    "stt.frontend.hop_length": 128,
    "stt.vad.frame_samples": 512,
    "stt.silero_vad.context_samples": 64,
    "stt.silero_vad.reflect_pad": 64,
    "stt.silero_vad.lstm_hidden": 128,
}
LAYERS = {
    "stft_conv.weight": "frontend.stft_basis",
    **{f"conv{layer + 1}.": f"enc.{layer}.conv." for layer in range(4)},
    "lstm_cell.": "lstm.",
    "final_conv.": "head.",
}


def convert(wheel: ZipFile) -> None:
    licence = next(name for name in wheel.namelist() if name.endswith("/LICENSE"))
    (FOLDER / "LICENSE").write_bytes(wheel.read(licence))

    writer = gguf.GGUFWriter(FOLDER / "silero-vad.gguf", "silero_vad")
    writer.add_name("Silero VAD")
    writer.add_license("mit")
    writer.add_string("stt.variant", licence.split(".dist-info")[0].replace("_", "-"))
    for key, size in SIZES.items():
        writer.add_uint32(key, size)
    writer.add_array("stt.silero_vad.encoder_channels", [129, 128, 64, 64, 128])
    writer.add_array("stt.silero_vad.encoder_strides", [1, 2, 2, 1])

    tensors = safetensors.numpy.load(wheel.read("silero_vad/data/silero_vad_16k.safetensors"))
    for name, tensor in sorted(tensors.items()):
        prefix = next(prefix for prefix in LAYERS if name.startswith(prefix))
        flattened = tensor.squeeze() if tensor.ndim == 3 else tensor
        writer.add_tensor(name.replace(prefix, LAYERS[prefix]), flattened)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=ZipFile)
    convert(parser.parse_args().wheel)
