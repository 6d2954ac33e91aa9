"""Live text from a model that does not stream: it hears the open utterance again and again."""

from collections.abc import Callable, Sequence

from app.speech.live.agreement import Agreement, words_after
from app.speech.live.events import LiveText
from app.speech.live.language import LiveLanguage
from app.speech.live.timing import time_committed
from app.speech.live.utterances import LiveUtterance
from app.speech.passage import Passage, Request
from app.speech.transcriber import Transcriber
from app.subtitles.model import Word, join_words

# Passes that are closer together agree on more mistakes, and keep a laptop's fan running.
_STEP_SECONDS = 0.6
_FIRST_PASS_SECONDS = 1.0


class Passes:
    def __init__(
        self, transcriber: Transcriber, show: Callable[[LiveText], None], committed: Sequence[Word]
    ) -> None:
        self._transcriber = transcriber
        self._show = show
        self._language = LiveLanguage(transcriber)
        self._agreement = Agreement(committed)
        self._next_pass = _FIRST_PASS_SECONDS

    def hear(self, utterance: LiveUtterance) -> None:
        clip, agreement = utterance.clip, self._agreement
        if clip.duration < self._next_pass:
            return
        self._next_pass = clip.duration + _STEP_SECONDS
        prefix = join_words(agreement.committed) if self._transcriber.takes_prefix else ""
        request = Request(language=self._language.of(clip), timed=False, quick=True, prefix=prefix)
        words = self._transcriber.hear_clips([clip], request)[0].words
        following = words if prefix else words_after(agreement.committed, words)
        if not self._language.is_sure(clip):
            agreement.tentative = []
        confirmed = agreement.propose(following)
        self._show(LiveText(tuple(confirmed), tuple(agreement.tentative)))

    def drop(self) -> None:
        self._agreement, self._next_pass = Agreement(), _FIRST_PASS_SECONDS

    def close(self, utterance: LiveUtterance) -> Passage:
        clip, committed = utterance.clip, self._agreement.committed
        request = Request(language=self._language.of(clip))
        heard = self._transcriber.hear_clips([clip], request)[0].shifted(utterance.start)
        rest = words_after(committed, heard.words)
        self._show(LiveText(tuple(rest), closed=True))
        self._language.close(clip, heard.language)
        self.drop()
        return time_committed([*committed, *rest], heard, utterance, self._transcriber)
