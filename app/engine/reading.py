"""Copies results out of a session, which reuses their memory on its next call."""

from collections.abc import Iterator
from typing import Any

from app.engine.errors import check
from app.engine.library import library, new_struct, raw, text
from app.engine.results import SegmentRow, SpeakerTurn, Timestamps, TokenRow, Transcript, WordRow


def read_transcript(session: Any, batch_index: int | None = None) -> Transcript:
    engine = library()
    prefix = "transcribe_" if batch_index is None else "transcribe_batch_"
    source = (session,) if batch_index is None else (session, batch_index)

    def call(name: str, *arguments: object) -> Any:
        return getattr(engine, prefix + name)(*source, *arguments)

    def rows(kind: str) -> Iterator[Any]:
        row = new_struct(kind)
        for index in range(call(f"n_{kind}s")):
            check(call(f"get_{kind}", index, row), "read the transcript")
            yield row

    return Transcript(
        text=text(call("full_text")),
        raw_text=text(call("raw_text")),
        language=text(call("detected_language")) or None,
        timestamps=Timestamps(call("returned_timestamp_kind")),
        segments=tuple(
            SegmentRow(text(row.text), *_span(row), row.speaker_id or None)
            for row in rows("segment")
        ),
        words=tuple(
            WordRow(text(row.text), *_span(row), row.seg_index, row.first_token, row.n_tokens)
            for row in rows("word")
        ),
        tokens=tuple(
            TokenRow(raw(row.text), *_span(row), row.id, row.p if row.p > 0 else None)
            for row in rows("token")
        ),
        turns=tuple(read_turn(row) for row in rows("speaker_segment")),
    )


def read_turn(row: Any) -> SpeakerTurn:
    return SpeakerTurn(*_span(row), row.speaker_id)


def _span(row: Any) -> tuple[float, float]:
    return row.t0_ms / 1000, row.t1_ms / 1000
