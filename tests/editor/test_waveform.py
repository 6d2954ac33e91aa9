import numpy as np
from PySide6.QtCore import QSize

from app.base.paths import cache_dir
from app.views.editor.waveform import Waveform
from app.workers.media_scans import scan_waveform
from app.workers.task import Run
from tests.support.media import beeps, write_wav


def loud_seconds(path):
    """Return the seconds in which the drawn waveform nearly reaches the top."""
    waveform = Waveform()
    scan_waveform(path, 1, Run(waveform.extend))
    image = waveform.image(0, 1.0, QSize(9, 40), [(0, 9, 0xFF000000)])
    return [x for x in range(9) if image.pixelColor(x, 4).alpha()]


def test_the_waveform_is_kept_until_its_recording_changes(tmp_path):
    path = write_wav(tmp_path / "beeps.wav", beeps([1.4, 4.4], 6))
    assert loud_seconds(path) == [1, 4]
    [kept] = (cache_dir() / "waveforms").iterdir()
    np.save(kept, np.load(kept)[::-1][200:])
    assert loud_seconds(path) == [0, 3]
    kept.write_bytes(kept.read_bytes()[:200])
    assert loud_seconds(path) == [1, 4]
    assert loud_seconds(write_wav(path, beeps([2.4], 7))) == [2]
