"""What an installation reports while it runs. Cheap to import."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct


class InstallProgress(Struct, frozen=True):
    name: str
    """Of the model being worked on, which may be the timing model."""
    stage: Literal["download", "copy", "prepare"]
    done: int = 0
    total: int = 0
    """In bytes, or 0 where the stage has no measure."""


Report: TypeAlias = Callable[[InstallProgress], None]
