"""CSV, one row for each cue."""

import csv
import io

from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.times import rounded_times
from app.subtitles.model import Document, join_words
from app.subtitles.timecode import Timecode


def write(document: Document, options: ExportOptions) -> str:
    timecode = Timecode.of(document) if document.start_timecode else None
    table = io.StringIO()
    table.write("\ufeff")  # Without it, Excel misreads UTF-8.
    rows = csv.writer(table)
    rows.writerow(["start", "end", "speaker", "text", *(["in", "out"] if timecode else [])])
    for cue, times in zip(document.cues, rounded_times(document.cues), strict=True):
        speakers = " / ".join(dict.fromkeys(word.speaker for word in cue.words if word.speaker))
        text = join_words(cue.shown_words, line_breaks=True)
        labels = map(timecode.format, times) if timecode else ()
        rows.writerow(
            [*(f"{time:.3f}" for time in times), _as_text(speakers), _as_text(text), *labels]
        )
    return table.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
