import pytest

from tests.support.jobs import open_transcriber


@pytest.fixture(scope="module")
def _loaded_tiny(tiny_model):
    with open_transcriber(tiny_model) as transcriber:
        yield transcriber


@pytest.fixture
def events():
    return []


@pytest.fixture
def tiny(_loaded_tiny, events):
    """A transcriber of whisper-tiny with the default options, which reports to `events`."""
    options = _loaded_tiny.options
    _loaded_tiny.listener = events.append
    yield _loaded_tiny
    _loaded_tiny.set_options(options)
