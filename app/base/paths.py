"""Where Wordcue keeps its files, and where its own resources are."""

import os
import sys
from functools import cache
from importlib.resources import files
from pathlib import Path

import platformdirs

_NAME = "Wordcue"


def _home() -> Path | None:
    home = os.environ.get("WORDCUE_HOME")
    return Path(home).absolute() if home else None


def settings_dir() -> Path:
    return (_home() or platformdirs.user_config_path(_NAME, appauthor=False)) / "settings"


def data_dir() -> Path:
    """Return the folder that holds models, projects and recordings, each in its own subfolder."""
    return _home() or platformdirs.user_data_path(_NAME, appauthor=False)


def cache_dir() -> Path:
    """Return the folder for files that can be made again."""
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path(_NAME, appauthor=False)


def resource_path(name: str) -> Path:
    """Return a file or folder of resources/, such as "styles/netflix.json"."""
    return _resources_dir() / name


@cache
def _resources_dir() -> Path:
    return Path(str(files("app") / "resources"))


def native_library_path() -> Path:
    suffix = "dll" if sys.platform == "win32" else "so"
    return Path(str(files("app") / "lib")) / f"wordcue_native.{suffix}"
