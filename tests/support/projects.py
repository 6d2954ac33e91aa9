"""Small projects with known words."""

from app.project.file import Project
from app.project.library import new_project_path
from app.subtitles.model import Cue, Word


def cue_at(start, text, *, spaced=True):
    """Return a cue whose words each last half a second."""
    words = tuple(
        Word(part, start + index / 2, start + (index + 1) / 2, space_before=spaced)
        for index, part in enumerate(text.split())
    )
    return Cue(start, words[-1].end, words)


def library_project(title, *cues, media=None, finished=True):
    with Project.create(new_project_path(title), media, 1, title=title) as project:
        project.append(cues, None, None if finished else b"part", finished=finished)
        return project.path
