"""faster-whisper, the peer of the benchmarks, in an environment of its own."""

import subprocess
import sys
from pathlib import Path

HOME = Path.home() / ".cache" / "wordcue-peer"
PYTHON = HOME / "bin" / "python"
# PyTorch and transformers only convert the checkpoints, so that both programs get the same weights.
PACKAGES = ["faster-whisper==1.2.1", "torch==2.13.0", "transformers<5"]


def peer_command(size, audio, output):
    """Return the command that writes Whisper JSON, setting the peer up first if need be."""
    if not (HOME / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", HOME], check=True)
        subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", *PACKAGES], check=True)
        (HOME / "ready").touch()
    model = HOME / f"whisper-{size}"
    if not (model / "model.bin").exists():
        convert = [HOME / "bin" / "ct2-transformers-converter", "--model", f"openai/whisper-{size}"]
        options = ["--quantization", "int8", "--copy_files", "tokenizer.json", "--force"]
        subprocess.run([*convert, *options, "--output_dir", model], check=True)
    return [PYTHON, Path(__file__).with_name("peer_run.py"), model, audio, output]
