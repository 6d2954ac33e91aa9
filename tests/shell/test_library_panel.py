import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QInputDialog, QLineEdit

from app.project.file import Project
from app.speech.live.recovery import mark_unfinished, recordings_dir, unfinished_recordings
from app.views.export.dialog import ExportDialog
from tests.support.projects import cue_at, library_project
from tests.support.window import banner_with, click, click_row, recording


def panel_with(qtbot, window, count):
    panel = window.pages.start.library_panel
    qtbot.waitUntil(lambda: panel.list.count() == count)
    return panel


def titles(panel):
    return [row.title for row in panel.list.rows.values()]


def test_a_search_hit_opens_its_project_at_the_word(qtbot, open_window):
    library_project("Other", cue_at(0, "nothing here"))
    wanted = cue_at(70, "the tall giraffe ate")
    library_project("Zoo", cue_at(0, "first words"), wanted, cue_at(90, "last words"))
    window = open_window()
    panel = panel_with(qtbot, window, 2)
    qtbot.keyClick(window, Qt.Key_F, Qt.ControlModifier)
    qtbot.keyClicks(window.focusWidget(), "GIRAFFE")
    qtbot.waitUntil(lambda: titles(panel) == ["the tall giraffe ate"])
    click_row(panel.list, 0)
    qtbot.waitUntil(lambda: "Zoo" in window.windowTitle())
    workspace = window.pages.frame.editor.workspace
    qtbot.waitUntil(lambda: workspace.session.cue == wanted)
    assert workspace.player.position == pytest.approx(71, abs=0.05)

    qtbot.keyClick(window, Qt.Key_W, Qt.ControlModifier)
    assert panel.isVisible() and window.windowTitle() == "Wordcue"


def test_renaming_changes_the_title(qtbot, open_window):
    path = library_project("Old", cue_at(0, "words"))
    panel = panel_with(qtbot, open_window(), 1)
    panel.list.setCurrentRow(0)
    qtbot.keyClick(panel.list, Qt.Key_F2)
    dialog = panel.findChild(QInputDialog)
    dialog.setTextValue("A/B: <i>new</i>")
    dialog.accept()
    qtbot.waitUntil(lambda: titles(panel) == ["A/B: <i>new</i>"])
    with Project.open(path) as project:
        assert project.title == "A/B: <i>new</i>"


@pytest.mark.skipif(sys.platform != "linux", reason="looks into the freedesktop trash")
def test_deleting_takes_a_live_recording_along_but_not_the_users_file(
    qtbot, open_window, trash, tmp_path
):
    own, live = recording(tmp_path / "own.wav"), recording(recordings_dir() / "live.wav")
    library_project("Own", media=own)
    library_project("Live", media=live)
    panel = panel_with(qtbot, open_window(), 2)
    for left in (1, 0):
        panel.list.setCurrentRow(0)
        qtbot.keyClick(panel.list, Qt.Key_Delete)
        qtbot.waitUntil(lambda left=left: panel.list.count() == left)
    assert {path.name for path in trash.iterdir()} == {"Own.wordcue", "Live.wordcue", "live.wav"}
    assert own.exists()


def test_a_project_from_a_newer_version_is_listed_but_refused(qtbot, open_window):
    path = library_project("Future", cue_at(0, "words"))
    with closing(sqlite3.connect(path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    window = open_window()
    click_row(panel_with(qtbot, window, 1).list, 0)
    banner_with(qtbot, window, "newer Wordcue")
    assert not window.pages.editing and path.read_bytes() == before


def test_a_recording_that_was_cut_off_is_offered_back(qtbot, installed_tiny, open_window):
    audio = recording(recordings_dir() / "meeting.wav")
    mark_unfinished(
        audio, library_project("Meeting", cue_at(1, "Good"), media=audio, finished=False)
    )
    window = open_window()
    click(banner_with(qtbot, window, "“Meeting” was cut off").buttons[0])
    second_pass = banner_with(qtbot, window, "recovered")
    assert window.pages.editing and unfinished_recordings() == []
    click(second_pass.buttons[0])
    card = window.pages.start.setup
    qtbot.waitUntil(lambda: card.isVisible() and card.files == [audio])


def test_a_live_recording_is_not_exported_into_wordcues_own_folder(qtbot, open_window, home):
    audio = recording(recordings_dir() / "talk.wav")
    window = open_window(library_project("talk", cue_at(1, "some words"), media=audio))
    qtbot.waitUntil(lambda: window.pages.editing and bool(window.pages.frame.editor.media.info))
    window.commands.action("export").trigger()
    [target] = [
        Path(box.text())
        for box in window.findChild(ExportDialog).findChildren(QLineEdit)
        if box.text().endswith(".srt")
    ]
    assert target.name == "talk.srt" and target.parent.is_dir() and not target.is_relative_to(home)
