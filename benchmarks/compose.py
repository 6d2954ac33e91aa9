"""Speed of composing and checking, and the cues that a real transcript gives in each style."""

import argparse
import time
from itertools import count, islice
from pathlib import Path

from msgspec.structs import replace

from app.subtitles.check import check
from app.subtitles.compose import compose
from app.subtitles.formats.files import read_subtitles
from app.subtitles.glossary import Glossary
from app.subtitles.model import Document, Word
from app.subtitles.styles import BUILT_IN_STYLES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("transcript", type=Path, help="JSON from wordcue transcribe")
    source = read_subtitles(parser.parse_args().transcript)[0]

    print("style     cues  hard problems  under 5/6 s  too fast")
    for style in BUILT_IN_STYLES:
        document = _composed(source.words, Document(language=source.language, style=style))
        problems, cues = check(document), document.cues
        hard = sum(problem.hard for problem in problems)
        short = sum(cue.duration < 5 / 6 for cue in cues) / len(cues)
        fast = sum(problem.rule == "reading_speed" for problem in problems) / len(cues)
        print(f"{style:8} {len(cues):5} {hard:14} {short:12.1%} {fast:9.1%}")

    print("\nstyle     words    composing  checking (CPU seconds)")
    for style, size in [
        *(("netflix", size) for size in (25_000, 50_000, 100_000, 200_000)),
        ("bbc", 100_000),
        ("vertical", 100_000),
    ]:
        words = _repeated(source.words, size)
        started = time.process_time()
        document = _composed(words, Document(language=source.language, style=style))
        composed = time.process_time()
        check(document)
        checked = time.process_time()
        print(f"{style:8} {size:7,} {composed - started:10.2f} {checked - composed:9.2f}")


def _composed(words: list[Word], document: Document) -> Document:
    return replace(document, cues=tuple(compose(words, document, glossary=Glossary())))


def _repeated(words: list[Word], size: int) -> list[Word]:
    endless = (
        replace(word, start=word.start + offset, end=word.end + offset)
        for offset in count(0, words[-1].end + 0.5)
        for word in words
    )
    return list(islice(endless, size))


if __name__ == "__main__":
    main()
