import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from app.views.editor.cue_model import Column
from app.views.editor.playback_actions import REWIND_SECONDS
from tests.support.editor import make_project, said
from tests.support.keys import press, write
from tests.support.media import ffmpeg
from tests.support.window import PATIENCE


def lit_words(edit):
    return [mark.cursor.selectedText() for mark in edit.extraSelections()]


def test_space_plays_except_in_text_where_ctrl_space_does(with_video):
    editor = with_video
    press("Space")
    editor.wait(lambda: editor.player.media.position() > 1100)
    press("F2", "Ctrl+Space", "Space")
    assert not editor.player.playing
    assert editor.panes.text_box.toPlainText().endswith("dawn. ")


def test_playing_a_cue_lights_its_words_in_turn_and_stops_at_its_end(open_editor, video):
    editor = open_editor(make_project([said(1, "one two three"), said(2.5, "four")], video))
    lit = []
    editor.page.workspace.spoken_changed.connect(
        lambda: lit.extend(lit_words(editor.panes.text_box))
    )
    press("F5")
    editor.wait(lambda: not editor.player.playing)
    assert lit and lit == sorted(set(lit), key=["one", "two", "three"].index)
    assert editor.player.position == pytest.approx(2.4, abs=0.01)
    assert editor.panes.picture.shown_cues() == [editor.cues[0]]


def test_leaving_a_cue_that_is_played_alone_stops_but_playing_through_goes_on(with_video):
    press("F5", "Alt+Down")
    assert (with_video.player.playing, with_video.player.position) == (False, 4)
    press("Space", "Alt+Down")
    assert (with_video.player.playing, with_video.player.position) == (True, 8)


def test_pausing_takes_the_light_off_the_word(with_video):
    press("Space")
    assert lit_words(with_video.panes.text_box) == ["The"]
    press("Space")
    assert lit_words(with_video.panes.text_box) == []


def test_a_click_on_a_word_plays_from_it_in_every_pane(with_video):
    editor, panes = with_video, with_video.panes
    editor.click_word(panes.text_box, "left")
    assert (editor.player.playing, editor.player.position) == (True, 1.8)
    on_coast = editor.point_at(9.4, on_cue=True)
    QTest.mouseClick(panes.timeline.viewport(), Qt.LeftButton, pos=on_coast)
    assert editor.player.position == 9.2
    cell = panes.cue_list.cells(1)[Column.TEXT]
    on_from = QPoint(cell.left() + 12, cell.center().y() + 8)
    QTest.mouseClick(panes.cue_list.viewport(), Qt.LeftButton, pos=on_from)
    assert editor.player.position == 5.6
    press("Ctrl+2")
    editor.click_word(panes.transcript, "noon")
    assert editor.player.position == 8.4
    assert lit_words(panes.transcript) == ["noon"]


def test_speed_runs_from_half_to_double(with_video):
    press(*["Ctrl+]"] * 9)
    assert with_video.player.media.playbackRate() == 2
    press(*["Ctrl+["] * 9)
    assert with_video.player.media.playbackRate() == 0.5
    assert with_video.panes.transport.speed.currentText() == "0.5×"


def test_a_looped_cue_starts_again(open_editor, video):
    editor = open_editor(make_project([said(1, "one")], video))
    positions = []
    editor.player.moved.connect(positions.append)
    press("Ctrl+L")
    editor.wait(lambda: positions.count(1) > 2 and max(positions) > 1)
    assert editor.player.playing and max(positions) <= 1.6


def test_typing_in_the_transcript_pauses_rewinds_and_goes_on(with_video):
    editor = with_video
    press("Ctrl+2")
    editor.click_word(editor.panes.transcript, "noon")
    write("o")
    assert not editor.player.playing
    assert editor.player.position == pytest.approx(8.4 - REWIND_SECONDS)
    editor.wait(lambda: editor.player.playing)


def test_the_picture_shows_the_video_and_the_subtitle_where_it_belongs(with_video):
    editor, picture = with_video, with_video.panes.picture
    editor.wait(lambda: editor.player.frame)

    def halves():
        image, height = picture.grab().toImage(), picture.height() // 2
        return [image.copy(0, top, picture.width(), height) for top in (0, height)]

    editor.wait(lambda: editor.player.frame.startTime() == 1_000_000)
    picture.scaler.clear()
    with editor.qtbot.waitSignal(picture.scaler.ready, timeout=PATIENCE):
        editor.player.frame_changed.emit()
    top, bottom = halves()
    press("F2")
    write(" Yes")
    assert halves()[0] == top and halves()[1] != bottom
    press("Ctrl+T")
    assert halves()[0] != top


@pytest.mark.parametrize(
    ("encoding", "turn"),
    [
        (("-pix_fmt", "yuv420p"), 0),
        (("-pix_fmt", "yuv420p"), 90),
        (("-pix_fmt", "yuv420p10le"), 270),
        (("-c:v", "prores"), 180),
        (("-c:v", "png"), 90),
    ],
)
def test_the_picture_has_the_colours_and_the_turn_that_ffmpeg_gives_it(
    open_editor, tmp_path, encoding, turn
):
    bars = ffmpeg("-f", "lavfi", "-i", "smptebars=size=322x242:d=1", *encoding, tmp_path / "a.mov")
    video = ffmpeg("-i", bars, "-c", "copy", "-metadata:s:v", f"rotate={turn}", tmp_path / "b.mov")
    editor = open_editor(make_project([], video))
    editor.wait(lambda: editor.panes.picture.scaler.image)
    shown = editor.panes.picture.scaler.image
    wanted = QImage(str(ffmpeg("-i", video, "-frames:v", 1, tmp_path / "frame.png")))
    assert shown.width() / shown.height() == pytest.approx(wanted.width() / wanted.height(), 0.02)
    for x, y in ((0.22, 0.22), (0.5, 0.5), (0.5, 0.22)):
        ours, theirs = (
            image.pixelColor(int(x * image.width()), int(y * image.height())).getRgb()
            for image in (shown, wanted)
        )
        assert ours == pytest.approx(theirs, abs=8)


def test_without_a_recording_playing_says_what_to_do(editor):
    press("Space")
    assert "Choose Video or Audio" in editor.toast
