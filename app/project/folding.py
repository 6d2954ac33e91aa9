"""The form of text that searches compare: no case, accents or punctuation."""

import re
import unicodedata
from functools import cache

_DROPPED = re.compile("[\u0300-\u036f'’]")
# Thai, Lao, Burmese, Khmer, kana and Chinese characters, which are written without spaces.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"


def fold(text: str) -> str:
    plain = _DROPPED.sub("", unicodedata.normalize("NFKD", text.casefold()))
    letters = "".join(c if unicodedata.category(c)[0] in "LNM" else " " for c in plain)
    return _needless_space().sub("", " ".join(letters.split()))


def joint(left: str, right: str) -> str:
    """Return what stands between two folded texts that follow each other."""
    return "" if _needless_space().search(f"{left[-1:]} {right[:1]}") else " "


@cache
def _needless_space() -> re.Pattern[str]:
    # Compiled on first use, as the wide ranges cost milliseconds at start-up.
    return re.compile(f"(?<=[{_UNSPACED}]) | (?=[{_UNSPACED}])")
