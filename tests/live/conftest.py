import shutil

import pytest

from tests.shell.conftest import open_window, window  # noqa: F401
from tests.support.pulse import pulse_server


@pytest.fixture
def pulse(monkeypatch):
    """A sound server with one input, "room.monitor", for this process and its children."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs PulseAudio")
    with pulse_server() as server:
        for name, value in server.variables.items():
            monkeypatch.setenv(name, value)
        yield server
