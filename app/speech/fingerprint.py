"""What a transcript depends on. Saved progress holds only while this stays the same."""

import hashlib
from pathlib import Path

import msgspec
from msgspec.structs import replace

from app.speech.options import JobOptions

_SAMPLED_PLACES = 64
_SAMPLE_BYTES = 16_384


def job_fingerprint(media: Path, track: int, model: Path, options: JobOptions) -> str:
    """The device is left out, so that a job can go on on another, and so are the files' paths."""
    digest = hashlib.sha256(msgspec.json.encode((track, replace(options, model="", device=""))))
    for path in (media, model):
        digest.update(_content_digest(path))
    return digest.hexdigest()


def _content_digest(path: Path) -> bytes:
    """Tell files apart by size and by samples of their bytes: a copy or a move changes neither."""
    size = path.stat().st_size
    digest = hashlib.sha256(str(size).encode())
    step = max(_SAMPLE_BYTES, size // _SAMPLED_PLACES)
    with path.open("rb") as file:
        for place in (*range(0, size, step), max(0, size - _SAMPLE_BYTES)):
            file.seek(place)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.digest()
