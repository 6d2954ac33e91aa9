"""The Linux bundle builds, passes its smoke test, and holds what it should."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from app.engine.location import library_path
from tests.support.hub import Hub, write_small_checkpoint

ROOT = Path(__file__).parents[2]

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="other systems run packaging/build itself"),
    pytest.mark.timeout(1200),
]


@pytest.fixture(scope="module")
def bundle(tmp_path_factory, tiny_model):
    work = tmp_path_factory.mktemp("bundle")
    environment = os.environ | {"WORDCUE_BUILD_DIR": str(work / "build")}
    options = ["--bundle-only", "--model", tiny_model, "--dist", work / "José Иван 日本"]
    subprocess.run([ROOT / "packaging/build", *options], env=environment, check=True)
    yield work / "José Иван 日本/wordcue"
    shutil.rmtree(work)


def names(bundle, pattern):
    return {path.name for path in bundle.rglob(pattern)}


def test_it_holds_every_backend_and_the_libraries_that_hosts_lack(bundle):
    engine = library_path("transcribe").parent
    assert names(bundle / "_internal/transcribe_cpp_native", "*.so") == names(engine, "*.so")
    assert {"libportaudio.so.2", "libxcb-cursor.so.0"} <= names(bundle, "lib*")


def test_it_leaves_out_what_would_break_the_hosts_drivers(bundle):
    for pattern in ("libstdc++.so*", "libasound.so*", "libvulkan.so*", "libgtk*"):
        assert not names(bundle, pattern)


def test_it_holds_no_unused_qt_module(bundle):
    modules = {name.split(".")[0].removeprefix("libQt6") for name in names(bundle, "libQt6*.so.6")}
    used = {"Core", "Gui", "Widgets", "Multimedia", "Network", "Svg"}
    platform = {"DBus", "OpenGL", "WaylandClient", "XcbQpa"}
    linked_by_multimedia = {"Concurrent", "Quick", "Qml", "QmlMeta", "QmlModels", "QmlWorkerScript"}
    assert used <= modules <= used | platform | linked_by_multimedia


def test_it_carries_its_licences(bundle):
    licences = bundle / "_internal/licences"
    assert {"wordcue", "av", "transcribe-cpp-native", "GPL-3.txt"} <= names(licences, "*")
    assert (licences / "system/libportaudio2.txt").exists()
    assert "PySide6_Essentials" in (licences / "PACKAGES.txt").read_text()


def test_it_downloads_and_converts_a_checkpoint(bundle, tmp_path):
    hub = Hub()
    hub.publish("openai/whisper-base", write_small_checkpoint(tmp_path))
    environment = os.environ | {"HF_ENDPOINT": hub.url, "no_proxy": "127.0.0.1"}
    try:
        command = [bundle / "wordcue", "models", "add", "whisper-base"]
        assert subprocess.check_output(command, env=environment) == b"whisper-base\n"
    finally:
        hub.close()
