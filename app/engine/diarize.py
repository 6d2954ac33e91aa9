"""Who spoke when, with a Sortformer model."""

from app.base.audio import Samples
from app.base.cancel import CancelToken
from app.engine.errors import check
from app.engine.handle import Handle, c_samples
from app.engine.library import ffi, library, new_struct
from app.engine.model import Model
from app.engine.options import SortformerRun
from app.engine.parameters import extension_struct
from app.engine.reading import read_turn
from app.engine.results import SpeakerTurn
from app.engine.session import usable_threads

_ACTION = "tell the speakers apart"


class Diarizer(Handle):
    """Each run stands alone: its speakers are numbered by their first appearance in it."""

    def __init__(self, model: Model, *, threads: int = 0) -> None:
        engine = library()
        opened = model.open_session("diarize_", n_threads=usable_threads(threads))
        super().__init__(opened, engine.transcribe_diarize_session_free, model)
        self._extension = SortformerRun() if model.accepts(SortformerRun) else None
        info = new_struct("diarize_info")
        with model.using() as pointer:
            check(engine.transcribe_diarize_get_info(pointer, info), _ACTION)
        self.max_speakers: int = info.max_speakers

    def run(self, samples: Samples, cancel: CancelToken | None = None) -> list[SpeakerTurn]:
        """Return the turns in order of their starts. Those of different speakers may overlap."""
        engine = library()
        family = extension_struct(self._extension)
        parameters = new_struct("diarize_params", family=family)
        watch = (cancel.abort_callback, cancel.abort_data) if cancel else (ffi.NULL, ffi.NULL)
        row = new_struct("speaker_segment")
        turns = []
        with self.using() as session:
            engine.transcribe_diarize_set_abort_callback(session, *watch)
            audio = c_samples(samples)
            check(engine.transcribe_diarize_run(session, audio, len(audio), parameters), _ACTION)
            for index in range(engine.transcribe_diarize_n_segments(session)):
                check(engine.transcribe_diarize_get_segment(session, index, row), _ACTION)
                turns.append(read_turn(row))
        return sorted(turns, key=lambda turn: (turn.start, turn.speaker))
