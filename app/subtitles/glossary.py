"""The user's names and terms: stored once, and used for prompts, corrections and line breaks."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import ClassVar, NamedTuple

from app.base.errors import WordcueError
from app.base.settings import Settings
from app.subtitles.language import bare
from app.subtitles.model import Word
from app.subtitles.text import ends_sentence, read_text_file, split_words
from app.subtitles.word_classes import small_words, word_classes

MAX_TERMS = 10_000
MAX_TERM_LENGTH = 100

_HEADING = re.compile(r"(?i)(terms?|names?|words?|glossary|vocabulary|phrases?|entry|begriff):?")
_BULLET = re.compile(r"^(?:[-*•–]|\d{1,4}[.)])\s+")
_SAME_SOUNDS = [
    (re.compile(spelling), sound)
    for spelling, sound in (
        ("ph", "f"),
        ("ck|c(?![eihy])|q", "k"),
        ("c(?=[eiy])|z", "s"),
        ("(?<![cst])h|(?<=...)e$", ""),
        ("y|ee|ie", "i"),
        (r"(.)\1+", r"\1"),
    )
]


class _Stored(Settings):
    group: ClassVar[str] = "glossary"

    terms: tuple[str, ...] = ()


class NearMiss(NamedTuple):
    """words[first:stop] are probably the term, misheard or miswritten."""

    first: int
    stop: int
    term: str


class Glossary:
    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.terms = tuple(terms)
        self._letters = {_letters(term): term for term in self.terms if _letters(term)}
        self._sounds = {_sound(letters): term for letters, term in self._letters.items()}
        self._sound_list = list(self._sounds)
        self._prefixes = {key[:end] for key in self._letters for end in range(1, len(key))}
        parts = [split_words(term) for term in self.terms]
        self._longest = max(map(len, parts), default=0) + 1
        self.words = frozenset(bare(word.text) for part in parts for word in part)
        """Every word of every term in lower case, for the spelling check."""

    def find_phrases(self, words: Sequence[Word]) -> list[tuple[int, int]]:
        """Return the ranges of several words that make up one term."""
        found = []
        for first in range(len(words) if self.terms else 0):
            letters, stop = _letters(words[first].text), first + 1
            while letters in self._prefixes and stop < len(words):
                letters += _letters(words[stop].text)
                stop += 1
                if letters in self._letters:
                    found.append((first, stop))
        return found

    def near_misses(self, words: Sequence[Word], language: str = "en") -> list[NearMiss]:
        """Return the runs of words that sound or look like a term but are not written as it is."""
        scored = []
        for first in range(len(words) if self.terms else 0):
            for stop in range(first + 1, min(first + self._longest, len(words)) + 1):
                score, term = self._likeness(words[first:stop], language)
                if term:
                    scored.append((-score, stop - first, NearMiss(first, stop, term)))
                if ends_sentence(words[stop - 1]):
                    break
        taken: set[int] = set()
        misses = []
        for _, _, miss in sorted(scored):
            span = range(miss.first, miss.stop)
            if taken.isdisjoint(span):
                taken.update(span)
                if not _is_written_as(words[miss.first : miss.stop], miss.term):
                    misses.append(miss)
        return sorted(misses)

    def _likeness(self, words: Sequence[Word], language: str) -> tuple[float, str | None]:
        from rapidfuzz import process
        from rapidfuzz.distance import Levenshtein

        common = small_words(language) | word_classes(language).modifiers
        if all(bare(word.text) in common for word in words):
            return 0, None
        letters = "".join(_letters(word.text) for word in words)
        if letters in self._letters:
            return 2, self._letters[letters]
        if len(letters) < 4 or (len(words) == 1 and bare(words[0].text) in self.words):
            return 0, None
        # A capital shows that the model took it for a name too, so less likeness will do.
        cutoff = 0.66 if words[0].text.lstrip("\"'“‘(")[:1].isupper() and len(letters) > 4 else 0.8
        if len(words) > 1 and {bare(words[0].text), bare(words[-1].text)} & common:
            cutoff = 0.85
        scorer = Levenshtein.normalized_similarity
        best = process.extractOne(
            _sound(letters), self._sound_list, scorer=scorer, score_cutoff=cutoff
        )
        return (best[1], self._sounds[best[0]]) if best else (0, None)


@lru_cache(maxsize=50_000)
def _letters(text: str) -> str:
    plain = unicodedata.normalize("NFKD", bare(text).removesuffix("'s"))
    return "".join(filter(str.isalnum, plain))


@lru_cache(maxsize=50_000)
def _sound(letters: str) -> str:
    for spelling, sound in _SAME_SOUNDS:
        letters = spelling.sub(sound, letters)
    return letters


def _is_written_as(words: Sequence[Word], term: str) -> bool:
    text = "".join(" " * word.space_before + word.text for word in words).replace("’", "'")
    term = term.replace("’", "'")
    return term in text or term[:1].upper() + term[1:] in text or term.upper() in text


def correction(words: Sequence[Word], term: str) -> str:
    """Return the term with the punctuation, and any "'s", that stood around the words."""
    opening = re.match(r"\W*", words[0].text)
    closing = re.search(r"(?:['’]s)?\W*$", words[-1].text)
    before, after = opening[0] if opening else "", closing[0] if closing else ""
    return before + term + ("" if term.endswith(after) else after)


def parse_terms(text: str) -> list[str]:
    """Read pasted terms: one on each line, or with commas, semicolons or tabs between them."""
    lines = [line for line in text.splitlines() if not line.lstrip().startswith("#")]
    rows = _rows("\n".join(lines))
    if _has_heading(rows):
        return _first_column(rows)
    return _clean(cell for row in rows for cell in row)


def read_terms(path: Path) -> list[str]:
    """Read a list of terms, or the first column of a CSV or TSV table."""
    text = read_text_file(path)
    rows = _rows(text) if path.suffix.lower() in (".csv", ".tsv") else []
    return _first_column(rows) if len(rows) > 1 else parse_terms(text)


def _rows(text: str) -> list[list[str]]:
    text = re.sub(r"\A\"?sep=.\"?\n", "", text)
    delimiter = max("\t;,，、", key=text.count)
    try:
        rows = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        return [row for row in rows if any(cell.strip() for cell in row)]
    except csv.Error as error:
        raise WordcueError(f"The glossary is not a list of terms: {error}.") from error


def _heading_cell(rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    cells = (
        (at, column, cell) for at, row in enumerate(rows[:6]) for column, cell in enumerate(row)
    )
    return next(
        ((at, column) for at, column, cell in cells if _HEADING.fullmatch(cell.strip())), None
    )


def _has_heading(rows: Sequence[Sequence[str]]) -> bool:
    heading = _heading_cell(rows)
    return (
        heading is not None
        and heading[0] + 1 < len(rows)
        and (heading[0] == 0 or len(rows[heading[0]]) > 1)
    )


def _first_column(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the column under a heading such as "Term", or else the first that has text."""
    heading = _heading_cell(rows)
    if heading is None:
        return _clean(next(cell for cell in row if cell.strip()) for row in rows)
    at, column = heading
    return _clean(row[column] for row in rows[at + 1 :] if len(row) > column and row != rows[at])


def _clean(cells: Iterable[str]) -> list[str]:
    terms: dict[str, str] = {}
    for cell in cells:
        term = _BULLET.sub(
            "", " ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split())
        )
        if len(term) > MAX_TERM_LENGTH:
            raise WordcueError(
                f'The term "{term[:30]}…" is over {MAX_TERM_LENGTH} characters: '
                "put each name or term on a line of its own."
            )
        if any(map(str.isalnum, term)):
            terms.setdefault(term.casefold(), term)
        if len(terms) > MAX_TERMS:
            raise WordcueError(f"A glossary holds at most {MAX_TERMS:,} terms.")
    return list(terms.values())


def load_terms() -> tuple[str, ...]:
    return _Stored.load().terms


def save_terms(terms: Iterable[str]) -> None:
    _Stored(terms=tuple(_clean(terms))).save()


def stored_glossary() -> Glossary:
    return _glossary_of(load_terms())


@lru_cache(maxsize=1)
def _glossary_of(terms: tuple[str, ...]) -> Glossary:
    return Glossary(terms)
