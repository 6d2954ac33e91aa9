"""What recognition is asked, and what it gives. Cheap to import."""

from msgspec import Struct
from msgspec.structs import replace

from app.subtitles.model import Marker, Word


class Passage(Struct, frozen=True):
    words: list[Word]
    markers: list[Marker]
    language: str | None
    """The language that is spoken, even if the words are a translation."""

    def shifted(self, seconds: float) -> "Passage":
        words = [replace(w, start=w.start + seconds, end=w.end + seconds) for w in self.words]
        markers = [replace(m, start=m.start + seconds, end=m.end + seconds) for m in self.markers]
        return Passage(words, markers, self.language)


class Request(Struct, frozen=True, kw_only=True):
    language: str | None = None
    """None: detect it."""
    timed: bool = True
    prefix: str = ""
    """The first words of the audio, already known. They are left out of the result."""
    quick: bool = False
    """One short pass with no second tries, for text that will be replaced soon."""


class Heard(Struct, frozen=True):
    """One pass of a model over one clip, on the clip's clock."""

    words: list[Word]
    language: str | None
    complete: bool = True
    """False if the model looped or ran out of room."""
    aligned: bool = False
