"""Times by key, by dialog and on the timeline."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support.editor import make_project, story
from tests.support.keys import press, turn_wheel, write
from tests.support.media import PICTURE, ffmpeg


def test_in_and_out_are_set_at_the_playhead_on_a_frame(with_video):
    editor = with_video
    for time, key in ((0.81, "F11"), (3.51, "F12")):
        QTest.mouseClick(editor.panes.timeline.viewport(), Qt.LeftButton, pos=editor.point_at(time))
        press(key)
    assert editor.times[0] == (0.8, 3.52)
    assert editor.cues[0].words == story()[0].words


def test_nudges_in_a_row_are_one_step(with_video):
    press("Alt+Right", "Alt+Right", "Alt+Right", "Alt+Left")
    assert with_video.times[0] == (1.08, 3.28)
    press("Shift+F11", "Ctrl+F12")
    assert with_video.times[0] == (1.04, 3.32)
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert with_video.times[0] == (1, 3.2)


@pytest.mark.parametrize(
    ("typed", "end", "refusal"), [("3,5", 3.5, ""), ("0.5", 3.2, "end after"), ("x", 3.2, "time")]
)
def test_a_typed_out_time_is_taken_or_refused_with_the_reason(editor, typed, end, refusal):
    editor.panes.cue_panel.out_time.setFocus()
    press("Ctrl+A")
    write(typed + "\n")
    assert editor.times[0] == (1, end)
    assert editor.panes.cue_panel.out_time.text() == f"00:00:0{end}00"
    assert refusal in editor.toast


def test_a_dragged_edge_snaps_to_words_neighbours_and_cuts(open_editor):
    editor = open_editor(make_project(story(), shot_changes=(0.5,)))
    editor.drag(1, 0.53)
    assert editor.times[0] == (0.5, 3.2)
    editor.drag(3.2, 2.97)
    assert editor.times[0] == (0.5, 3)
    editor.drag(3, 5)
    assert editor.times[0] == (0.5, 3.917)
    editor.drag(3.91, 4.5, modifiers=Qt.ShiftModifier)
    assert editor.cues[0].end == pytest.approx(4.5, abs=0.02)
    assert len(editor.session.history.undo_steps) == 4


def test_a_whole_cue_is_dragged_by_its_block(editor):
    editor.drag(2, 1.5, on_cue=True)
    assert editor.times[0] == (0.5, 2.7)


def test_redrawing_only_what_changed_leaves_nothing_stale(with_video):
    editor, view = with_video, with_video.panes.timeline.viewport()
    for key in ("Alt+Down", "Ctrl+Alt+V", "Alt+Right", "F7", "Ctrl+Shift+B", "Del", "Ctrl+Z"):
        press(key)
        QApplication.processEvents()
        area = view.rect().translated(view.mapTo(editor.window, QPoint()))
        on_screen = editor.window.screen().grabWindow(editor.window.winId()).copy(area)
        form = QImage.Format_RGB32
        assert on_screen.toImage().convertedTo(form) == view.grab().toImage().convertedTo(form), key


def test_the_wheel_scrolls_and_zooms_about_the_pointer(editor):
    timeline = editor.panes.timeline
    middle = timeline.viewport().rect().center().x()
    time, scale = timeline.scale.time(middle), timeline.scale.pixels_per_second
    turn_wheel(timeline, 3, Qt.ControlModifier)
    assert timeline.scale.pixels_per_second > 2 * scale
    assert timeline.scale.time(middle) == pytest.approx(time, abs=0.01)
    turn_wheel(timeline, -1)
    assert timeline.scale.time(middle) > time + 0.1
    press("Ctrl+0")
    assert timeline.scale.x(0) == 0 and timeline.scale.x(10.6) == pytest.approx(2 * middle, abs=20)


def test_shifting_moves_cues_and_their_words(editor):
    editor.command("Shift Times")
    editor.fill("-0,5")
    editor.wait(lambda: editor.times[0] == (0.5, 2.7))
    assert editor.cues[2].words[0].start == 7.5


def test_a_shift_to_before_the_start_is_refused(editor):
    editor.command("Shift Times")
    editor.fill("-5")
    editor.wait(lambda: "before the start" in editor.toast)
    assert editor.times[0] == (1, 3.2)


def test_stretching_moves_all_between_two_points_in_proportion(editor):
    editor.command("Stretch")
    form = editor.fill("9", "2")
    assert "after the first" in form.error.text()
    press("Shift+Tab")
    editor.fill("2", "16")
    editor.wait(lambda: [start for start, _ in editor.times] == [2, 8, 16])


def test_another_frame_rate_keeps_cues_on_their_frames(editor):
    editor.command("Change Frame Rate")
    editor.fill("25", "23.976")
    editor.wait(lambda: editor.session.document.frame_rate == (24000, 1001))
    assert editor.cues[2].start == pytest.approx(200 * 1001 / 24000, abs=1e-6)


def test_timecode_from_a_typed_start_is_shown_and_accepted(editor):
    editor.command("Set Start Timecode")
    editor.fill("00:59:58;00", "29.97")
    panel = editor.panes.cue_panel
    assert panel.in_time.text() == "00:59:59;00"
    panel.out_time.setFocus()
    press("Ctrl+A")
    write("01:00:01;15\n")
    assert editor.cues[0].end == pytest.approx(105 * 1001 / 30000)
    assert editor.stored().start_timecode == "00:59:58;00"


def test_timecode_embedded_in_the_video_is_used(open_editor, tmp_path):
    video = ffmpeg(*PICTURE, "-t", 2, "-timecode", "10:00:00:00", tmp_path / "master.mov")
    editor = open_editor(make_project(story(), video))
    editor.command("Show SMPTE")
    assert editor.panes.cue_panel.out_time.text() == "10:00:03:05"
