"""Adds each closed utterance to the project as cues."""

from collections.abc import Sequence

from msgspec.structs import replace

from app.project.file import Project
from app.speech.passage import Passage
from app.subtitles.compose import compose
from app.subtitles.model import Cue, Word


class LiveWriter:
    def __init__(self, project: Project, style: str) -> None:
        self._project = project
        self._details = replace(project.details(), style=style)
        self._last: Cue | None = None
        self._end_before_last: float | None = None
        project.append((), self._details, None)

    def add(self, passage: Passage) -> None:
        words, markers = passage.words, passage.markers
        # A cough has a language too, as far as the model is concerned.
        language = passage.language if words else None
        details = self._details
        details = self._details = replace(
            details, language=details.language or language, markers=(*details.markers, *markers)
        )
        if language not in (None, details.language):
            words = [replace(word, language=language) for word in words]
        if words or markers:
            self._project.append(self._compose(words) if words else (), details, None)

    def finish(self) -> None:
        self._project.append((), None, None, finished=True)

    def _compose(self, words: Sequence[Word]) -> list[Cue]:
        # The last cue is composed again, as its out time was set without knowing what follows.
        last = self._last
        known = last.words if last else ()
        cues = compose([*known, *words], self._details, after=self._end_before_last)
        if last:
            cues[0] = replace(cues[0], id=last.id)
        self._last = cues[-1]
        if len(cues) > 1:
            self._end_before_last = cues[-2].end
        return cues
