"""Where cues are drawn, judged by the pixels."""

import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage, QPainter

from app.render.caption import draw_cues
from app.subtitles.styles import load_style
from tests.support.subtitles import cue

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(*cues, style="netflix", size=(640, 360), time=None, **look):
    chosen = load_style(style)
    chosen = replace(chosen, look=replace(chosen.look, **look))
    image = QImage(*size, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        draw_cues(painter, image.rect(), cues, chosen, time)
    return np.array(image.constBits()).reshape(size[1], size[0], 4).astype(int)


def extent(marked):
    """Return the left, top, right and bottom of the marked pixels, as shares of the picture."""
    places = np.argwhere(marked)[:, ::-1] / marked.shape[::-1]
    return [*places.min(axis=0), *places.max(axis=0)]


def ink(pixels):
    return extent(pixels[..., 3] > 128)


def yellow(pixels):
    return (pixels[..., 0] - pixels[..., 2] > 100) & (pixels[..., 3] > 128)


def test_a_small_preview_is_the_full_picture_scaled():
    hello = cue(0, 1, "The last ferry\nleaves at dusk.")
    assert ink(drawn(hello)) == pytest.approx(ink(drawn(hello, size=(1920, 1080))), abs=0.005)


def test_positions():
    hello = cue(0, 1, "Hello")
    left, top, right, _ = ink(drawn(hello))
    assert left + right == pytest.approx(1, abs=0.01)
    assert top > 0.85
    assert ink(drawn(replace(hello, top=True)))[3] < 0.15
    assert ink(drawn(hello, position="middle"))[1] == pytest.approx(0.48, abs=0.02)


def test_a_phone_video_keeps_its_edges_clear_even_of_a_long_line():
    left, _, right, bottom = ink(drawn(cue(0, 1, "WOW " * 12), style="vertical", size=(360, 640)))
    assert left > 0.08 and right < 0.92 and bottom < 0.76


def test_cues_shown_together_do_not_cover_each_other():
    first, second = cue(0, 1, "Hello"), cue(0, 1, "A sign")
    alone, both = drawn(first), drawn(first, second)
    covered = alone[..., 3] > 0
    assert (both[covered] == alone[covered]).all()
    assert ink(both)[1] < ink(alone)[1] - 0.06


@pytest.mark.parametrize(("text", "leftwards"), [("one two", False), ("שלום עולם", True)])
def test_the_highlight_moves_in_reading_order(text, leftwards):
    first, second = (
        extent(yellow(drawn(cue(0, 2, text), time=time, highlight=True))) for time in (0.2, 1.8)
    )
    assert second[2] < first[0] if leftwards else first[2] < second[0]
    assert not yellow(drawn(cue(0, 2, text), time=0.2)).any()


def test_emoji_are_drawn():
    left, top, right, bottom = ink(drawn(cue(0, 1, "😀")))
    assert left < 0.49 and right > 0.51
    assert 0.85 < top < bottom < 0.95
