"""The flags that transcribe, align and listen share."""

import argparse
from pathlib import Path

from app.cli.models import install_with_progress
from app.cli.printing import print_warning
from app.engine import backends
from app.engine.device import AUTOMATIC, names_cpu
from app.engine.devices import choose_device
from app.engine.errors import DeviceGone
from app.models.catalogue import DEFAULT_MODEL, catalogue_language
from app.models.store import find_model
from app.speech.options import JobOptions, RecognitionSettings
from app.subtitles.glossary import load_terms, read_terms


def add_recognition_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="ID|PATH",
        help=f"fetched if need be (default: the one you chose, else {DEFAULT_MODEL})",
    )
    parser.add_argument("--device", metavar="ID", help='from "wordcue devices", or cpu, or auto')
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="such as de; or several, such as de,fr,es (default: detect from the first speech)",
    )
    parser.add_argument(
        "--vocabulary", type=Path, metavar="FILE", help="names and terms, besides your glossary"
    )
    parser.add_argument(
        "--whisper-decoder",
        choices=("wordcue", "engine"),
        help="on the CPU, decode Whisper with Wordcue's one-pass graph (default) or the engine",
    )


def add_track_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--track", type=int, default=1, metavar="N", help="the audio track, from 1")


def job_options(arguments: argparse.Namespace) -> JobOptions:
    """Return the options that the flags and settings give, with the model installed."""
    settings = RecognitionSettings.load()
    terms = read_terms(arguments.vocabulary) if arguments.vocabulary else []
    device = _device(arguments.device, settings.device)
    model = arguments.model or settings.model or DEFAULT_MODEL
    if find_model(model) is None:
        model = install_with_progress(model).id
    codes = [catalogue_language(code.strip()) for code in (arguments.language or "").split(",")]
    return JobOptions(
        model=model,
        device=device,
        languages=tuple(dict.fromkeys(code for code in codes if code not in ("", "auto"))),
        vocabulary=tuple(dict.fromkeys([*terms, *load_terms()])),
        whisper_decoder=arguments.whisper_decoder or settings.whisper_decoder,
    )


def _device(asked: str | None, saved: str) -> str:
    if names_cpu(asked or saved):
        backends.use_cpu_only()
    backends.initialize()
    for notice in backends.startup_notices():
        print_warning(notice)
    try:
        choose_device(asked or saved)
    except DeviceGone as error:
        if asked:
            raise
        print_warning(f"{error} Choosing another.")
        return AUTOMATIC
    return asked or saved
