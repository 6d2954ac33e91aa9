import re
from types import SimpleNamespace

import pytest

from app.engine import abi, errors
from app.engine.library import ffi, library, text, verify
from app.engine.log import log_sink, recent_log

INFO, WARNING, DEBUG, CONTINUED = 1, 2, 4, 5


def altered(**functions):
    real = library()
    return SimpleNamespace(**({name: getattr(real, name) for name in dir(real)} | functions))


def test_every_declared_function_is_exported():
    names = set(re.findall(r"transcribe_\w+", abi.declarations()))
    assert len(names) > 90
    assert all(callable(getattr(library(), name)) for name in names)


def test_another_version_is_refused():
    other = altered(transcribe_version=lambda: ffi.new("char[]", b"0.5.0"))
    with pytest.raises(errors.IncompatibleEngine, match=r"not 0\.5\.0"):
        verify(other)


@pytest.mark.parametrize("function", ["transcribe_abi_struct_size", "transcribe_abi_struct_align"])
def test_another_layout_is_refused(function):
    real = getattr(library(), function)
    other = altered(**{function: lambda number: real(number) + 8 * (number == 8)})
    with pytest.raises(errors.IncompatibleEngine, match="token"):
        verify(other)


def test_every_status_of_the_engine_has_a_type():
    describe = library().transcribe_status_string
    known = {status for status in range(100) if text(describe(status)) != text(describe(999))}
    assert known == {errors.OK, errors.ABORTED, *errors.ERRORS}
    assert isinstance(errors.error_for(7, "run"), errors.BackendError)


def test_half_a_character_is_dropped():
    assert text(ffi.new("char[]", "日本".encode()[:-1])) == "日"


def test_log_joins_fragments_and_leaves_out_debug_messages():
    for level, message in [(WARNING, b"slow"), (CONTINUED, b" disk"), (DEBUG, b"private")]:
        log_sink()(level, message, ffi.NULL)
    log_sink()(CONTINUED, b"words", ffi.NULL)
    assert recent_log().splitlines()[-1] == "warning: slow disk"


def test_log_keeps_the_newest_whole_lines():
    for number in range(20_000):
        log_sink()(INFO, b"line %d" % number, ffi.NULL)
    lines = recent_log().splitlines()
    assert 1000 < len(lines) < 20_000
    assert lines == [f"line {number}" for number in range(20_000 - len(lines), 20_000)]
