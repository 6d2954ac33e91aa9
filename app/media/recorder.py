"""Moves sound from an input to disk on a thread of its own, whatever recognition is doing."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

import numpy as np

from app.media.microphone import Microphone, list_inputs
from app.media.microphone_state import (
    InputLost,
    InputOpened,
    InputsListed,
    MicrophoneError,
    RecorderControl,
    RecorderEvent,
)
from app.media.recording import HIGHEST_RATE, Recording, RecordingError, Resampler
from app.media.recording_level import LevelWatch

_POLL_SECONDS = 0.025
_RETRY_SECONDS = 1.0
# Sound that is on its way from the device when the user stops or pauses.
_DRAIN_SECONDS = 0.15
# Marks a break, so that the words on its two sides are never taken for one sentence.
_BREAK_SECONDS = 0.8


class Recorder:
    """Records from entering its block until `control.stopped`, or the block's end.

    `report` is called on the recorder's thread, and must not wait.
    """

    def __init__(
        self, path: Path, control: RecorderControl, report: Callable[[RecorderEvent], None]
    ) -> None:
        self.failure: RecordingError | None = None
        self._control = control
        self._report = report
        self._microphone: Microphone | None = None
        self._lost = False
        self._announced = False
        self._retry_at = 0.0
        self._input_id = control.input_id
        microphone = Microphone(self._input_id)
        try:
            self.recording = Recording(path, min(microphone.rate, HIGHEST_RATE))
        except (OSError, RecordingError):
            microphone.close()
            raise
        self._attach(microphone)
        self._thread = threading.Thread(target=self._run, name="recorder")

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._control.stopped = True
        self._thread.join()

    def _run(self) -> None:
        try:
            while not self._control.stopped:
                self._obey()
                self._take()
                time.sleep(_POLL_SECONDS)
            self._drain()
        except RecordingError as error:
            self.failure = error
        finally:
            self._detach()
            self.recording.close()

    def _obey(self) -> None:
        control = self._control
        changed = control.input_id != self._input_id
        if self._microphone and (control.paused or changed):
            self._drain()
            self._mark_break()
        if changed:
            self._input_id, self._lost, self._retry_at = control.input_id, False, 0.0
        try:
            if control.list_inputs:
                control.list_inputs = False
                if self._microphone and self._microphone.blocks_listing:
                    self._drain()
                self._report(InputsListed(list_inputs()))
            if not (self._microphone or control.paused) and time.monotonic() >= self._retry_at:
                self._attach(Microphone(self._input_id))
        except MicrophoneError as error:
            self._lose(error)

    def _take(self) -> None:
        if self._microphone is None:
            return
        try:
            heard = self._microphone.read()
            if len(heard):
                self.recording.append(self._resampler.convert(heard))
                if not self._announced:
                    self._report(InputOpened(self._microphone.input, was_lost=self._lost))
                    self._announced, self._lost = True, False
                self._report(self._levels.measure(heard, self.recording.seconds))
            self._microphone.check_presence()
        except MicrophoneError as error:
            self._detach()
            self._mark_break()
            self._lose(error)

    def _attach(self, microphone: Microphone) -> None:
        self._microphone = microphone
        self._resampler = Resampler(microphone.rate, self.recording.rate)
        self._levels = LevelWatch(self.recording.seconds)
        self._announced = False

    def _drain(self) -> None:
        if self._microphone:
            time.sleep(_DRAIN_SECONDS)
            self._take()
            self._detach()

    def _detach(self) -> None:
        if self._microphone:
            self._microphone.close()
            self._microphone = None

    def _mark_break(self) -> None:
        if self._announced:
            self.recording.append(np.zeros(round(_BREAK_SECONDS * self.recording.rate), np.float32))

    def _lose(self, error: MicrophoneError) -> None:
        self._retry_at = time.monotonic() + _RETRY_SECONDS
        if not self._lost:
            self._lost = True
            self._report(InputLost(str(error)))
