"""Finding words in every project."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from app.base.cancel import CancelToken
from app.project.database import ProjectError
from app.project.file import Project
from app.project.folding import fold, joint
from app.project.library import LibraryEntry
from app.subtitles.model import Cue, join_words

MOST_HITS = 300
_MOST_PER_PROJECT = 50


class Hit(Struct, frozen=True):
    project: Path
    title: str
    time: float
    """When the first matching word starts."""
    before: str
    match: str
    after: str


def search_projects(
    entries: list[LibraryEntry], query: str, cancel: CancelToken | None = None
) -> list[Hit]:
    """Return the places where a phrase is said, also where it runs on into the next cue."""
    phrase = fold(query)
    hits: list[Hit] = []
    for entry in entries if phrase else ():
        if cancel:
            cancel.check()
        try:
            with Project.open(entry.path) as project:
                hits += islice(_search(project, phrase), _MOST_PER_PROJECT)
        except ProjectError:
            continue
        if len(hits) >= MOST_HITS:
            break
    return hits[:MOST_HITS]


def _search(project: Project, phrase: str) -> Iterator[Hit]:
    rows = project.search_texts()
    parts, starts, length, previous = [], [], 0, ""
    for _, text in rows:
        gap = joint(previous, text)
        parts.append(gap + text)
        starts.append(length + len(gap))
        length, previous = starts[-1] + len(text), text
    whole = "".join(parts)
    at = whole.find(phrase)
    while at >= 0:
        end = at + len(phrase)
        first, last = bisect_right(starts, at) - 1, bisect_right(starts, end - 1) - 1
        cues = [cue for row in rows[first : last + 1] if (cue := project.cue(row[0]))]
        if cues:
            yield _hit(project, cues, at - starts[first], end - 1 - starts[last])
        at = whole.find(phrase, end)


def _hit(project: Project, cues: list[Cue], first_offset: int, last_offset: int) -> Hit:
    words = [word for cue in cues for word in cue.words]
    first = _word_at(cues[0], first_offset)
    stop = len(words) - len(cues[-1].words) + _word_at(cues[-1], last_offset) + 1
    text, match = join_words(words), join_words(words[first:stop])
    end = len(join_words(words[:stop]))
    before, after = text[: end - len(match)], text[end:]
    return Hit(project.path, project.title, words[first].start, before, match, after)


def _word_at(cue: Cue, offset: int) -> int:
    """Return the index of the word that holds an offset into the cue's folded text."""
    return bisect_right(
        range(len(cue.words) - 1),
        offset,
        key=lambda index: len(fold(join_words(cue.words[: index + 1], line_breaks=True))),
    )
