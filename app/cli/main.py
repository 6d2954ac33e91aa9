"""Finds the command, runs it, and turns its failures into exit statuses."""

import argparse
import importlib
import io
import sys
from collections.abc import Sequence

from app import __version__
from app.base.errors import Cancelled, WordcueError, describe_error

# Each command is the module of that name, with `add_arguments(parser)` and `run(arguments)`.
# Only the one that is asked for is imported.
COMMANDS = {
    "transcribe": "turn recordings or videos into subtitles or transcripts",
    "align": "time a plain-text script, or retime subtitles",
    "listen": "transcribe the microphone until Ctrl+C",
    "convert": "write subtitles or a project in another format, or into a video",
    "check": "check subtitles against a style's rules",
    "devices": "list the processors that models can run on",
    "models": "list, add or remove models",
}
_INTERRUPTED = 130


class UsageError(Exception):
    """Arguments that parse but do not go together."""


def is_command(arguments: Sequence[str]) -> bool:
    """Tell a command line for the terminal from one that opens the window."""
    return bool(arguments) and (arguments[0] in COMMANDS or arguments[0].startswith("-"))


def run_command(arguments: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    parsed = _build_parser(arguments[0]).parse_args(arguments)
    try:
        status: int = parsed.run(parsed)
    except UsageError as error:
        parsed.parser.error(str(error))
    except (WordcueError, OSError) as error:
        print(describe_error(error), file=sys.stderr)
        return 1
    except (Cancelled, KeyboardInterrupt):
        print("Stopped.", file=sys.stderr)
        return _INTERRUPTED
    return status


def _build_parser(wanted: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wordcue",
        description="Timed words and finished subtitles, offline. "
        "With no command, opens the window with the given media, subtitle or project files.",
    )
    parser.add_argument("--version", action="version", version=f"wordcue {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == wanted:
            module = importlib.import_module(f"app.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run, parser=command)
    return parser
