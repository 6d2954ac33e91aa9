import os

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Every test has a WORDCUE_HOME of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("WORDCUE_HOME", str(folder))
    return folder
