import pytest

from tests.support.hub import Hub, write_small_checkpoint
from tests.support.random_models import write_parakeet


@pytest.fixture
def hub(monkeypatch):
    server = Hub()
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    server.close()


@pytest.fixture(scope="session")
def parakeet_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("parakeet") / "My Parakeet 日本.gguf"
    write_parakeet(path)
    return path


@pytest.fixture(scope="session")
def small_checkpoint(tmp_path_factory):
    return write_small_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture
def parakeet_hub(hub, parakeet_file):
    """A hub with a small stand-in at the place of the catalogue's Parakeet."""
    name = "parakeet-tdt-0.6b-v3"
    hub.publish(f"handy-computer/{name}-gguf", {f"{name}-Q8_0.gguf": parakeet_file.read_bytes()})
    return hub
