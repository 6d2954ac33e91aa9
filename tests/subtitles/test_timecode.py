from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.base.errors import WordcueError
from app.subtitles.timecode import Timecode, parse_clock, parse_frame_rate

NTSC = Fraction(30000, 1001)


@pytest.mark.parametrize(
    ("rate", "start"),
    [
        ("23.976", "01:00:00:00"),
        ("25", "23:59:50:00"),
        ("29.97", "00:59:59;28"),
        ("29.97", "00:00:00:00"),
        ("59.94", "10:00:00;00"),
        ("59.94", "10:00:00:00"),
    ],
)
@given(st.integers(0, 11 * 60), st.integers(-70, 70))
def test_every_frame_has_one_label_that_reads_back(rate, start, minute, nearby):
    timecode = Timecode.starting_at(start, parse_frame_rate(rate))
    frame = max(0, round(minute * 60 * timecode.rate) + nearby)
    time = float(frame / timecode.rate)
    assert timecode.format(0) == start
    assert timecode.parse(timecode.format(time)) == time
    assert timecode.format(round(time, 3)) == timecode.format(time)


def test_drop_frame_skips_two_labels_a_minute_but_not_every_tenth():
    timecode = Timecode(NTSC, drop_frame=True)
    labels = {1799: "00:00:59;29", 1800: "00:01:00;02", 17982: "00:10:00;00", 107892: "01:00:00;00"}
    assert {frame: timecode.format(float(frame / NTSC)) for frame in labels} == labels
    assert Timecode(NTSC * 2, drop_frame=True).format(float(3600 / (NTSC * 2))) == "00:01:00;04"


@pytest.mark.parametrize(
    ("label", "cause"),
    [
        ("01:01:00;01", "skips"),
        ("01:00:00;30", "no 01"),
        ("00:59:00;10", "before"),
        ("1h", "not a"),
    ],
)
def test_impossible_labels_are_refused(label, cause):
    with pytest.raises(WordcueError, match=cause):
        Timecode.starting_at("01:00:00;00", NTSC).parse(label)


def test_drop_frame_needs_an_ntsc_rate():
    with pytest.raises(WordcueError, match="only for"):
        Timecode.starting_at("01:00:00;00", Fraction(25))


def test_typed_times_and_rates():
    assert [parse_clock(text) for text in ("1:02:03,5", "2:03", "7.25")] == [3723.5, 123, 7.25]
    assert [parse_frame_rate(text) for text in ("23.98", "24", "12.5")] == [
        Fraction(24000, 1001),
        24,
        12.5,
    ]
