"""Starts the window or a command."""

import sys

from app.cli.main import is_command, run_command


def main() -> int:
    arguments = sys.argv[1:]
    if is_command(arguments):
        return run_command(arguments)
    # Imported here so that commands never load Qt.
    from app.views.application import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
