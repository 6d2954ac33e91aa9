import pytest

from app.engine.devices import choose_device
from app.engine.model import Model
from tests.support.speech import SENTENCES, speak


@pytest.fixture
def speech():
    return speak(SENTENCES[1])


@pytest.fixture
def load():
    """Loads models on the CPU, and closes them after the test."""
    loaded = []

    def load(path):
        loaded.append(Model(path, choose_device("cpu")))
        return loaded[-1]

    yield load
    for model in loaded:
        model.close()
