"""JSON in the shape that Whisper tools write, and the variants of whisper.cpp and others."""

import json
import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from msgspec.structs import replace

from app.base.errors import WordcueError
from app.subtitles.formats.blocks import Warn
from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.runs import one_line
from app.subtitles.formats.times import rounded_times
from app.subtitles.model import Cue, Document, Word, join_words
from app.subtitles.text import needs_space, split_words, spread_times
from app.subtitles.timecode import Timecode

_LANGUAGE_NAMES = {
    "arabic": "ar", "chinese": "zh", "dutch": "nl", "english": "en", "french": "fr",
    "german": "de", "hebrew": "he", "hindi": "hi", "italian": "it", "japanese": "ja",
    "korean": "ko", "polish": "pl", "portuguese": "pt", "russian": "ru", "spanish": "es",
    "swedish": "sv", "thai": "th", "turkish": "tr", "ukrainian": "uk",
}  # fmt: skip
_LATEST = 1e7


def write(document: Document, options: ExportOptions) -> str:
    segments = []
    for cue, (start, end) in zip(document.cues, rounded_times(document.cues), strict=True):
        first = cue.words[0] if cue.words else Word("", 0, 0)
        more = {
            "speaker": first.speaker,
            "language": first.language,
            "top": cue.top,
            "dashed": cue.dashed,
        }
        words = [_word_entry(word) for word in cue.words]
        segments.append(
            {"start": start, "end": end, "text": cue.text, **_set(more), "words": words}
        )
    clock = {"frame_rate": document.frame_rate, "start_timecode": document.start_timecode}
    result = {
        "language": document.language,
        "text": join_words(document.words),
        **_set(clock),
        "segments": segments,
    }
    return json.dumps(result, ensure_ascii=False, indent=1) + "\n"


def _word_entry(word: Word) -> dict[str, Any]:
    return {
        "word": word.text,
        "start": round(word.start, 3),
        "end": round(word.end, 3),
        "probability": None if word.confidence is None else round(word.confidence, 4),
        **_set({"speaker": word.speaker, "italic": word.italic, "estimated": word.estimated}),
    }


def _set(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def read(text: str, warn: Warn) -> Document:
    try:
        top = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise WordcueError(f"its JSON is damaged at line {error.lineno} ({error.msg})") from error
    except (RecursionError, ValueError) as error:
        raise WordcueError("its JSON is nested too deeply or holds an endless number") from error
    top = top if isinstance(top, dict) else {"segments": top}
    loose_words = sorted(
        filter(_times, _entries(top.get("words"))), key=lambda entry: _times(entry) or ()
    )
    segments = next(
        (
            top[key]
            for key in ("segments", "transcription", "chunks")
            if isinstance(top.get(key), list)
        ),
        None,
    )
    if segments is None and loose_words:
        segments = [
            {"start": entry["start"], "end": entry["end"], "words": [entry]}
            for entry in loose_words
        ]
    if segments is None:
        raise WordcueError('it is JSON without the "segments" of a Whisper transcript')
    language = _language(top) or _language(top.get("result"))
    middles = [sum(_times(entry) or ()) / 2 for entry in loose_words]
    cues = []
    for number, segment in enumerate(segments, 1):
        times = _times(segment) if isinstance(segment, dict) else None
        if times is None or not (
            isinstance(segment.get("text"), str) or _entries(segment.get("words"))
        ):
            warn(0, f"segment {number} lacks its times or text, so it is left out")
            continue
        inside = loose_words[bisect_right(middles, times[0]) : bisect_right(middles, times[1])]
        cues.append(_read_cue(segment, _entries(segment.get("words")) or inside, *times, language))
    document = Document(tuple(cues), language, frame_rate=_frame_rate(top.get("frame_rate")))
    if isinstance(label := top.get("start_timecode"), str):
        try:
            Timecode.starting_at(label, document.frames_per_second)
        except WordcueError:
            warn(0, "its start timecode cannot be read")
        else:
            document = replace(document, start_timecode=label)
    return document


def _entries(value: object) -> list[dict[str, Any]]:
    return [entry for entry in value if isinstance(entry, dict)] if isinstance(value, list) else []


def _number(value: object) -> float | None:
    try:
        number = float(value) if isinstance(value, int | float | str) else math.nan
    except (ValueError, OverflowError):
        return None
    return max(number, 0.0) if abs(number) < _LATEST * 1000 else None


def _times(entry: dict[str, Any]) -> tuple[float, float] | None:
    pair, scale = entry.get("timestamp") or [entry.get("start"), entry.get("end")], 1
    if isinstance(offsets := entry.get("offsets"), dict):
        pair, scale = [offsets.get("from"), offsets.get("to")], 1000
    if not isinstance(pair, list) or len(pair) != 2:
        return None
    start, end = map(_number, pair)
    return None if start is None or end is None else (start / scale, end / scale)


def _language(entry: object) -> str | None:
    name = entry.get("language") if isinstance(entry, dict) else None
    return (
        _LANGUAGE_NAMES.get(name.lower(), one_line(name)) or None if isinstance(name, str) else None
    )


def _frame_rate(value: object) -> tuple[int, int] | None:
    match value:
        case [int(frames), int(seconds)] if 0 < seconds <= frames <= 1000 * seconds:
            return frames, seconds
    return None


def _speaker(entry: dict[str, Any]) -> str | None:
    name = entry.get("speaker")
    return one_line(str(name)) or None if isinstance(name, str | int) else None


def _read_cue(
    segment: dict[str, Any],
    entries: Sequence[dict[str, Any]],
    start: float,
    end: float,
    language: str | None,
) -> Cue:
    own_language = _language(segment)
    texts = [str(entry.get("word", entry.get("text", ""))) for entry in entries]
    text = segment["text"] if isinstance(segment.get("text"), str) else " ".join(texts)
    whole = split_words(text, own_language or language)
    words = _match_entries(join_words(whole, line_breaks=True), texts, entries)
    if words is None and len(whole) == len(entries):  # The text has punctuation that they lack.
        words = [_described(word, entry) for word, entry in zip(whole, entries, strict=True)]
    words = _fill_times(words, start, end) if words else spread_times(whole, start, end)
    speaker, spoken = _speaker(segment), own_language if own_language != language else None
    described = tuple(
        replace(word, speaker=word.speaker or speaker, language=spoken) for word in words
    )
    return Cue(
        start, end, described, top=segment.get("top") is True, dashed=segment.get("dashed") is True
    )


def _match_entries(
    text: str, texts: Sequence[str], entries: Sequence[dict[str, Any]]
) -> list[Word] | None:
    """Return the entries as words, spaced as in the text, or None if they do not spell it."""
    words: list[Word] = []
    done = 0
    for piece, entry in zip((piece.strip(" \n") for piece in texts), entries, strict=True):
        if not piece:
            continue
        gap = text[done] if text[done : done + 1] in (" ", "\n") else ""
        done += len(gap)
        if not text.startswith(piece, done) or "\n" in piece:
            return None
        done += len(piece)
        previous = words[-1].text if words else ""
        spaced = gap == " " or ((gap == "\n" or not words) and needs_space(previous, piece))
        words.append(
            _described(Word(piece, 0, 0, space_before=spaced, break_before=gap == "\n"), entry)
        )
    return words if done == len(text) else None


def _described(word: Word, entry: dict[str, Any]) -> Word:
    start, end = _times(entry) or (math.nan, math.nan)
    return replace(
        word,
        start=start,
        end=max(start, end),
        confidence=_number(entry.get("probability", entry.get("score", entry.get("confidence")))),
        speaker=_speaker(entry),
        italic=entry.get("italic") is True,
        estimated=entry.get("estimated") is True,
    )


def _fill_times(words: Sequence[Word], start: float, end: float) -> list[Word]:
    """Place the words that an aligner left untimed, such as numbers, between their neighbours."""
    filled: list[Word] = []
    for untimed, members in groupby(words, lambda word: math.isnan(word.start)):
        run = list(members)
        if untimed:
            following = len(filled) + len(run)
            until = words[following].start if following < len(words) else end
            run = spread_times(run, filled[-1].end if filled else start, until)
        filled += run
    return filled
