"""Starts the window or a command."""

import sys

from app.cli.main import is_command, run_command


def main() -> int:
    arguments = sys.argv[1:]
    if len(arguments) == 2 and arguments[0] == "--probe-driver":
        # The engine starts the program again in this way, to try a GPU driver at a safe distance.
        from app.engine.probe import try_backend

        return try_backend(arguments[1])
    if is_command(arguments):
        return run_command(arguments)
    # Imported here so that commands never load Qt.
    from app.views.application import run_window

    return run_window(arguments)


if __name__ == "__main__":
    sys.exit(main())
