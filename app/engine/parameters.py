"""Turns options into the engine's structs."""

import re
from typing import Any

from msgspec.structs import asdict

from app.engine.library import c_string, ffi, new_struct
from app.engine.options import Extension, RunOptions

_TRANSLATE = 1
_SWITCH = {None: 0, False: 1, True: 2}
_CONTROL_TOKEN_BRACKETS = re.compile(r"<\||\|>")


def extension_struct(extension: Extension | None) -> Any:
    if extension is None:
        return ffi.NULL
    chosen = {name: value for name, value in asdict(extension).items() if value is not None}
    return new_struct(extension.struct, **chosen)


class RunParameters:
    """The C form of a run's options. `struct` is valid while this object lives."""

    def __init__(self, options: RunOptions, extension: Extension | None) -> None:
        self._strings: list[Any] = []
        self._family = extension_struct(extension)
        terms = [self._string(term) for term in options.vocabulary if term.strip()]
        self._terms = ffi.new("char *[]", terms) if terms else ffi.NULL
        self.struct = new_struct(
            "run_params",
            task=_TRANSLATE if options.translate_to else 0,
            timestamps=options.timestamps,
            pnc=_SWITCH[options.punctuation],
            itn=_SWITCH[options.format_numbers],
            diarize=_SWITCH[options.speakers],
            language=self._string(options.language),
            target_language=self._string(options.translate_to),
            family=self._family,
            vocabulary=self._terms,
            n_vocabulary=len(terms),
            prompt=self._string(options.prompt),
            prefix=self._string(options.prefix),
        )

    def _string(self, value: str | None) -> Any:
        if not value:
            return ffi.NULL
        # The engine refuses a whole run over text that looks like a control token.
        self._strings.append(c_string(_CONTROL_TOKEN_BRACKETS.sub(" ", value)))
        return self._strings[-1]
