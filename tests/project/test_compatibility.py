"""Projects that released versions wrote. A sample is never regenerated: a new format adds one."""

import shutil
from pathlib import Path

from app.project.file import Project
from app.project.library import describe_project
from app.project.search import search_projects
from app.subtitles.model import Cue, Document, Marker, Word

FORMAT_1 = Document(
    cues=(
        Cue(
            0.5,
            2.25,
            (
                Word("Grüß", 0.5, 0.9, confidence=0.75, speaker="Speaker 1", highlighted=True),
                Word("Gott!", 1.0, 1.5, break_before=True, italic=True, excluded=True),
            ),
            id=1,
            top=True,
            pinned_times=True,
        ),
        Cue(
            3.0,
            4.0,
            (
                Word("東京", 3.0, 3.5, estimated=True, language="ja"),
                Word("です。", 3.5, 4.0, space_before=False, language="ja"),
            ),
            id=2**62,
            pinned_breaks=True,
            extras={"style": "Sign"},
        ),
    ),
    language="de",
    style="bbc",
    frame_rate=(30000, 1001),
    shot_changes=(2.5,),
    markers=(Marker(5.0, 6.0, "untranscribed"),),
    start_timecode="01:00:00;00",
    extras={"title": "Sample"},
)


def test_format_1_is_read_searched_and_edited(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1.wordcue"), tmp_path))
    assert [hit.time for hit in search_projects([describe_project(path)], "gruss gott")] == [0.5]
    with Project.open(path) as project:
        assert project.load() == FORMAT_1
        assert (project.title, project.media.name, project.track) == ("Sample", "sample.mkv", 2)
        assert (project.progress(), project.finished) == (b"opaque", False)
        assert project.setting("example") == {"zoom": 2}
        [version] = project.versions()
        assert project.load_version(version.id).cues == FORMAT_1.cues[:1]
        project.apply(removed=[1])
        assert project.load().cues == FORMAT_1.cues[1:]
