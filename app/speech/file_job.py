"""The file job: transcribe a project's media, committing each window, and resume after a stop."""

import time
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from app.base.durations import clock
from app.base.errors import Cancelled, WordcueError
from app.media.info import MediaInfo
from app.media.probe import probe
from app.project.file import Project
from app.speech.cue_writer import CueWriter, JobState
from app.speech.events import Notice, Progress, Restarted
from app.speech.fingerprint import job_fingerprint
from app.speech.pipeline import hear_windows, speech_windows
from app.speech.speakers.labelling import speaker_labeller, speech_audio
from app.speech.transcriber import Transcriber


def run_file_job(
    transcriber: Transcriber, project: Project, *, fresh: bool = False, style: str | None = None
) -> None:
    """Go on from the saved progress, unless the media or options have changed or `fresh` is set.

    A job that starts anew takes the `style`, if one is given, and otherwise the project's.
    """
    with project.job_lock():
        info = probe(_media_of(project))
        info.track(project.track)
        fingerprint = job_fingerprint(
            info.path, project.track, transcriber.model_path, transcriber.options
        )
        state = None if fresh else _saved_state(project, fingerprint)
        if state and project.finished:
            for message in state.notices:
                transcriber.listener(Notice(message))
            return
        # A model that cannot run must not cost the transcript that is there.
        transcriber.start_job()
        label = speaker_labeller(transcriber, info, project.track)
        if state is None:
            had_work = bool(project.progress() or project.extent()[0])
            project.restart()
            if style:
                project.apply(details=replace(project.details(), style=style))
            if had_work:
                transcriber.listener(Restarted())
        writer = CueWriter(project, info, state or JobState(fingerprint), transcriber, label)
        try:
            _transcribe(transcriber, info, project.track, writer)
        except (Cancelled, KeyboardInterrupt):
            writer.flush()
            raise


def _media_of(project: Project) -> Path:
    if project.media is None:
        raise WordcueError(f"“{project.title}” has no recording to transcribe.")
    return project.media


def _saved_state(project: Project, fingerprint: str) -> JobState | None:
    try:
        state = msgspec.json.decode(project.progress() or b"", type=JobState)
    except msgspec.DecodeError:
        return None
    return state if state.fingerprint == fingerprint else None


def _transcribe(transcriber: Transcriber, info: MediaInfo, track: int, writer: CueWriter) -> None:
    report, state = transcriber.listener, writer.state
    report(Progress(state.position, info.duration, None))
    warnings: list[str] = []
    blocks = speech_audio(info, track, transcriber.options, warnings.append)
    windows = speech_windows(transcriber, blocks, done_frames=state.done_frames)
    language = state.language or next(iter(transcriber.options.languages), None)
    started = time.monotonic()
    with closing(hear_windows(transcriber, windows, language, info.duration)) as passages:
        for window, passage in passages:
            writer.add(window, passage)
            speed = (window.end - state.position) / (time.monotonic() - started + 1e-9)
            duration = info.duration and max(info.duration, window.end)
            left = (duration - window.end) / speed if duration and speed > 0 else None
            report(Progress(window.end, duration, left))

    if not writer.state.has_words and not any(" is silent" in warning for warning in warnings):
        warnings.append(f"No speech was found in {info.path.name}.")
    elif count := len(writer.details.markers):
        places = "1 place" if count == 1 else f"{count} places"
        warnings.append(
            f"Speech in {info.path.name} could not be made out in {places}, "
            f"starting at {clock(writer.details.markers[0].start)}."
        )
    writer.state = replace(writer.state, notices=tuple(warnings))
    writer.flush(finished=True)
    for warning in warnings:
        report(Notice(warning))
