"""`wordcue convert` and `wordcue check`."""

import json
from pathlib import Path

import pytest

from app.cli.main import run_command
from app.media.probe import probe
from app.subtitles.formats.files import read_subtitles
from tests.support.commands import wordcue
from tests.support.media import ffmpeg
from tests.support.projects import cue_at, library_project
from tests.support.subtitles import assert_hard_rules, texts

LONG = "This line is a good deal longer than any style would ever allow on a screen."
CLEAN = "1\n00:00:01,000 --> 00:00:03,000\n<i>Hello</i> there.\n\n"
BROKEN = f"{CLEAN}2\n00:00:02,900 --> 00:00:08,000\n{LONG}\n\n"
INTERVIEW = """WEBVTT

00:01.000 --> 00:03.000
<v Ada>Um, when did it begin?

00:04.000 --> 00:06.000
<v Ben>In May.
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"clean.srt": CLEAN, "broken.srt": BROKEN, "talk.vtt": INTERVIEW}.items():
        (tmp_path / name).write_text(text, encoding="utf-8", newline="\n")
    return tmp_path


@pytest.fixture
def run(capsys):
    """Gives a function that returns a command's status, output and messages."""

    def command(line, *more):
        try:
            status = run_command([*line.split(), *map(str, more)])
        except SystemExit as usage:
            status = usage.code
        return status, *capsys.readouterr()

    return command


@pytest.fixture
def video(folder):
    """Three seconds at 25 frames a second, with a cut at 0.8 s."""
    shots = (
        "-f",
        "lavfi",
        "-i",
        "color=navy:160x90:d=0.8",
        "-f",
        "lavfi",
        "-i",
        "smptebars=160x90",
    )
    return ffmpeg(*shots, "-lavfi", "concat", "-t", 3, folder / "film.mp4")


def test_converting_there_and_back_changes_nothing(run, folder):
    for source, target in (("broken.srt", "a.vtt"), ("a.vtt", "b.ttml"), ("b.ttml", "clean.srt")):
        assert run(f"convert {source} -o {target}") == (0, "", "")
    assert (folder / "clean.srt").read_text() == BROKEN


def test_speakers_are_renamed_at_once(run, folder):
    assert run("convert talk.vtt -o a.txt --rename Ada=Ben --rename", "Ben=Dr Ada")[0] == 0
    assert (folder / "a.txt").read_text().split("\n\n") == [
        "Ben: Um, when did it begin?",
        "Dr Ada: In May.\n",
    ]


def test_what_is_lost_or_damaged_is_said(run, folder):
    (folder / "talk.vtt").write_text(INTERVIEW + "\n00:0x.000 --> 00:09.000\nLost\n")
    status, _, messages = run("convert talk.vtt -o a.srt")
    assert status == 0
    assert "talk.vtt, line 9" in messages
    assert "SRT will not hold speaker names" in messages
    run("convert talk.vtt -o a.srt --names")
    assert texts(read_subtitles(folder / "a.srt")[0])[1] == "Ben: In May."


def test_reflowing_meets_the_style(run, folder):
    assert run("convert broken.srt -o a.srt --reflow --style vertical")[0] == 0
    assert_hard_rules((folder / "a.srt").read_text(), "vertical")
    assert run("check a.srt --style vertical")[0] == 0


def test_a_transcript_with_timecode(run, folder):
    options = "--title May --times --remove-fillers --fps 29.97 --timecode 01:00:00;00"
    assert run(f"convert talk.vtt -o a.txt {options}")[0] == 0
    assert (folder / "a.txt").read_text() == (
        "May\n\n[01:00:01;10] Ada: When did it begin?\n\n[01:00:04;00] Ben: In May.\n"
    )


def test_a_videos_timecode_is_taken_and_kept_in_json(run, video, folder):
    ffmpeg("-i", video, "-c", "copy", "-timecode", "10:00:00:00", "master.mov")
    assert run("convert clean.srt -o a.json --video master.mov")[0] == 0
    assert run("convert a.json -o a.csv")[0] == 0
    assert "Hello there.,10:00:01:00,10:00:03:00" in (folder / "a.csv").read_text()


def test_a_project_is_converted(run, folder):
    assert run("convert -o a.srt", library_project("Talk", cue_at(1, "Good morning")))[0] == 0
    assert (folder / "a.srt").read_text() == "1\n00:00:01,000 --> 00:00:02,000\nGood morning\n\n"


def test_burning_in_needs_no_display(video, folder, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    result = wordcue("convert", "clean.srt", "-o", "out.mp4", "--video", video, "--burn")
    assert (result.returncode, result.stderr) == (0, "")
    assert probe(folder / "out.mp4").video == probe(video).video


def test_a_track_is_added(run, video, folder):
    assert run("convert clean.srt -o out.mkv --video film.mp4") == (0, "", "")
    assert ffmpeg("-i", "out.mkv", folder / "back.srt").read_text() == CLEAN


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("convert gone.srt -o a.vtt", 1, "gone.srt"),
        ("convert clean.srt -o a.pdf", 1, "Cannot tell the format of a.pdf"),
        ("convert clean.srt -o gone/a.vtt", 1, "a.vtt"),
        ("convert clean.srt -o a.mp4", 2, "needs --video"),
        ("convert clean.srt -o a.vtt --video film.mp4 --burn", 2, "--burn needs"),
        ("convert clean.srt -o a.mp4 --video gone.mp4", 1, "gone.mp4"),
        ("convert talk.vtt -o a.txt --rename Eve=Ada", 1, "“Eve”, only Ada, Ben"),
        ("convert talk.vtt -o a.txt --rename Ada", 2, "OLD=NEW"),
        ("check clean.srt --style disney", 1, "choose from netflix, bbc, vertical"),
        ("check clean.srt --fps fast", 1, "not a frame rate"),
        ("check clean.srt --fps 25 --timecode 01:00:00;00", 1, "Drop-frame"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(run, folder, line, status, cause):
    before = set(folder.iterdir())
    result = run(line)
    assert result[:2] == (status, "")
    assert cause in result[2]
    assert set(folder.iterdir()) == before


def test_check_fails_only_on_hard_rules(run):
    summary = "1 cue checked against netflix at 24 fps: 0 errors, 0 warnings.\n"
    assert run("check clean.srt") == (0, summary, "")
    status, output, _ = run("check broken.srt")
    assert status == 1
    assert "Cue 2 at 00:00:02.900, error: Line 1 has 76 characters; the limit is 42." in output
    problems = json.loads(run("check broken.srt --json")[1])
    assert [(each["cue"], each["rule"]) for each in problems] == [
        (1, "overlap"),
        (2, "line_length"),
    ]


def test_check_mends_a_copy_and_changes_no_word(run, folder):
    assert run("check broken.srt --fix a.srt")[0] == 0
    assert (folder / "broken.srt").read_text() == BROKEN
    assert_hard_rules((folder / "a.srt").read_text().replace("<i>Hello</i>", "Hello"), "netflix")
    assert texts(read_subtitles(folder / "a.srt")[0])[1].split() == LONG.split()


def test_check_takes_the_rate_and_cuts_of_a_video(run, video, folder):
    status, output, _ = run("check clean.srt --video film.mp4")
    assert status == 0
    assert "warning: The cue starts 0.20 s after a shot change." in output
    assert "at 25 fps" in output
    run("check clean.srt --video film.mp4 --fix a.srt")
    assert "00:00:00,800 -->" in (folder / "a.srt").read_text()
