"""Running Wordcue as a user's terminal does."""

import subprocess
import sys

WORDCUE = [sys.executable, "-m", "app"]


def wordcue(*arguments, **options):
    command = [*WORDCUE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)
