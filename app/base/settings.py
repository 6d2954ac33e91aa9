"""Settings, kept as one small JSON file per group."""

import logging
from pathlib import Path
from typing import ClassVar, Self

import msgspec

from app.base.files import write_atomically
from app.base.paths import settings_dir

_log = logging.getLogger(__name__)


class Settings(msgspec.Struct, kw_only=True):
    """A group of settings. Subclasses name their `group` and give every field a default."""

    group: ClassVar[str]

    @classmethod
    def path(cls) -> Path:
        return settings_dir() / f"{cls.group}.json"

    @classmethod
    def load(cls) -> Self:
        try:
            return msgspec.json.decode(cls.path().read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except (OSError, msgspec.DecodeError) as error:
            _log.warning("Using default settings, as %s is unreadable: %s", cls.path(), error)
            return cls()

    def save(self) -> None:
        self.path().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path(), msgspec.json.format(msgspec.json.encode(self)))
