"""Reading a text file as people save it."""

import re
from pathlib import Path

from app.base.errors import WordcueError

_MOST_BYTES = 50_000_000
_RARE_ENCODINGS = [f"iso8859-{part}" for part in (3, 4, 7, 10, 13, 14, 16)]
"""Short Western files are taken for these more often than files are really in them."""


def read_text_file(path: Path) -> str:
    """Return a text file's content in whatever encoding it has, with "\\n" for line ends."""
    import chardet

    with path.open("rb") as file:
        too_large = path.stat().st_size > _MOST_BYTES
        content = b"" if too_large else file.read(_MOST_BYTES + 1)
    if too_large or len(content) > _MOST_BYTES:
        raise WordcueError(f"{path.name} is over the 50 MB limit for subtitle and text files.")
    encoding = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO,
        exclude_encodings=_RARE_ENCODINGS,
        max_bytes=len(content) + 1,
    )["encoding"]
    if encoding is None:
        raise WordcueError(f"{path.name} is not a text file.")
    text = content.decode(encoding, errors="replace")
    return re.sub(r"\r{0,2}\n|\r", "\n", text.removeprefix("\ufeff"))
