"""Kills, a real Vulkan device and read-only folders, with the window as a whole process."""

import os
import shutil
import subprocess
import sys

import pytest

from app.models.install import install_model
from app.project.file import Project
from app.project.library import describe_project, find_project
from app.speech.options import RecognitionSettings
from tests.support.commands import wordcue
from tests.support.drivers import MESA, needs_mesa, with_driver
from tests.support.random_models import write_parakeet
from tests.support.speech import SENTENCES
from tests.support.window import recording, start_program, text_of


def timed_words(audio):
    with Project.open(find_project(audio)) as project:
        return [(word.text, word.start, word.end) for word in project.load().words]


def test_a_job_that_is_killed_is_offered_back_and_ends_as_an_unbroken_one(installed_tiny, tmp_path):
    audio = recording(tmp_path / "long.wav", SENTENCES * 3)
    die_at_first_cues = """
import os
from app.project.file import Project

def append_and_die(project, cues, *more, append=Project.append, **named):
    append(project, cues, *more, **named)
    if cues:
        os._exit(9)

Project.append = append_and_die

def step(window):
    window.pages.start.setup.start_button.click()
"""
    with start_program(die_at_first_cues, audio) as program:
        assert program.wait() == 9
    left = describe_project(find_project(audio))
    assert left.interrupted and left.cue_count

    resume = """
def step(window):
    for banner in window.banners.banners:
        print(banner.text)
        banner.buttons[-1].click()
    if window.pages.editing and not window.services.queue.jobs:
        finish(window)
"""
    with start_program(resume) as program:
        assert "closed unexpectedly while transcribing long.wav" in program.stdout.read()
    unbroken = shutil.copy(audio, tmp_path / "unbroken.wav")
    assert wordcue("transcribe", unbroken, "--model", "whisper-tiny").returncode == 0
    assert timed_words(audio) == timed_words(unbroken)


@needs_mesa
def test_jobs_run_on_the_chosen_vulkan_device_and_then_on_the_cpu_without_a_restart(tmp_path):
    # Whisper would take minutes on this driver.
    model = install_model(str(write_parakeet(tmp_path / "small.gguf")), with_timing=False)
    RecognitionSettings(model=model.id).save()
    first, second = (recording(tmp_path / name) for name in ("a.wav", "b.wav"))
    step = f"""
from pathlib import Path
from tests.support.window import choose
turns = [("vulkan", {str(second)!r}), ("cpu", None)]

def step(window):
    card, devices = window.pages.start.setup, window.services.inventory.devices
    if card.files and devices and card.start_button.isEnabled():
        kind, following = turns.pop(0)
        choose(card.form.device, next(each.id for each in devices if each.kind == kind))
        card.start_button.click()
        window.services.queue.ended.connect(lambda job: end(window, job, following), ONCE)

def end(window, job, following):
    print(job.state, job.on_cpu, window.status.device.text())
    window.pages.open_files([Path(following)]) if following else window.close()

from PySide6.QtCore import Qt
ONCE = Qt.SingleShotConnection
"""
    with start_program(step, first, env=with_driver(MESA, GGML_VK_VISIBLE_DEVICES="0")) as program:
        on_gpu, on_cpu = program.stdout.read().splitlines()
    assert on_gpu.startswith("done False llvmpipe")
    assert on_cpu.startswith("done True") and "llvmpipe" not in on_cpu
    assert text_of(find_project(first))


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's file permissions")
def test_a_read_only_folder_is_named_and_its_recording_is_still_transcribed(
    installed_tiny, tmp_path
):
    files = [recording(tmp_path / "card" / name) for name in ("a.wav", "b.wav")]
    files[0].parent.chmod(0o555)
    step = """
def step(window):
    window.pages.start.setup.start_button.click()
    jobs = window.services.queue.jobs
    if jobs and not any(job.pending for job in jobs):
        finish(window, jobs[0].message)
"""
    # Root may write anywhere, unless it gives that right up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and subprocess.run([*as_user, "true"], check=False).returncode:
        pytest.skip("root cannot give up its right to write here")
    with start_program(step, *files, prefix=as_user) as program:
        said = program.stdout.read()
    assert "was not exported" in said and "a.srt: Permission denied" in said
    assert all("morning" in text_of(find_project(file)) for file in files)
