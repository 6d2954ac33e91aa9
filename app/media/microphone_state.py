"""What is said about audio inputs, and what is asked of a recorder. Cheap to import."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from msgspec import Struct

from app.base.errors import WordcueError

DEFAULT_INPUT = "default"
SoundProblem: TypeAlias = Literal["silent", "clipping"]


class MicrophoneError(WordcueError):
    """No audio can be taken from the input."""


class Input(Struct, frozen=True):
    id: str
    name: str
    system_audio: bool = False
    """It carries what the computer is playing."""


class InputsListed(Struct, frozen=True):
    inputs: tuple[Input, ...]


class InputOpened(Struct, frozen=True):
    """Audio is arriving: at first, and after a pause, a change of input or a loss."""

    input: Input
    was_lost: bool = False


class InputLost(Struct, frozen=True):
    """The recorder keeps trying, and reports InputOpened when it succeeds."""

    message: str


class Level(Struct, frozen=True):
    peak: float
    recorded: float
    """Seconds so far."""
    problem: SoundProblem | None


RecorderEvent: TypeAlias = InputsListed | InputOpened | InputLost | Level


@dataclass
class RecorderControl:
    """Set from any thread or signal handler. The recorder looks at it many times a second."""

    input_id: str = DEFAULT_INPUT
    paused: bool = False
    stopped: bool = False
    list_inputs: bool = False
