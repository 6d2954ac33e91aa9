"""YouTube's SubViewer format: times and plain text."""

from app.subtitles.formats.blocks import Warn, protect_line, read_blocks
from app.subtitles.formats.options import ExportOptions
from app.subtitles.formats.runs import JOINER, Run, with_names_in_text, words_from_runs
from app.subtitles.formats.times import rounded_times
from app.subtitles.model import Cue, Document, join_words
from app.subtitles.timecode import format_clock

_BREAK, _NOT_A_BREAK = "[br]", f"[{JOINER}br]"


def read(text: str, warn: Warn) -> Document:
    cues = []
    for block in read_blocks(text, warn)[1]:
        run = Run(block.text.replace(_BREAK, "\n").replace(_NOT_A_BREAK, _BREAK))
        cues.append(Cue(block.start, block.end, words_from_runs([run], block.start, block.end)))
    return Document(cues=tuple(cues))


def write(document: Document, options: ExportOptions) -> str:
    cues = with_names_in_text(document.cues) if options.names else document.cues
    blocks = []
    for cue, times in zip(cues, rounded_times(cues), strict=True):
        timing = ",".join(format_clock(time).removeprefix("0") for time in times)
        lines = [protect_line(join_words(line).replace(_BREAK, _NOT_A_BREAK)) for line in cue.lines]
        blocks.append("\n".join([timing, *lines, "", ""]))
    return "".join(blocks)
