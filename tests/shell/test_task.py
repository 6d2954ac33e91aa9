import threading

import pytest
import shiboken6
from PySide6.QtCore import QObject, QThread

from app.base.errors import WordcueError
from app.workers.task import Task, run_task, shut_down_tasks


@pytest.fixture
def owner(qapp):
    return QObject()


def until_cancelled(run):
    while not threading.Event().wait(0.005):
        run.cancel.check()


def test_progress_and_result_arrive_in_order_on_the_gui_thread(qtbot, owner):
    def work(run):
        run.report(QThread.isMainThread())
        return [1]

    seen = []
    task = Task(work, owner)
    for signal in (task.progressed, task.succeeded):
        signal.connect(lambda value: seen.append((value, QThread.isMainThread())))
    with qtbot.waitSignal(task.finished):
        task.start()
    assert seen == [(False, True), ([1], True)]
    assert not task.running


def test_an_expected_failure_is_its_sentence(qtbot, owner):
    def work(run):
        raise WordcueError("It broke.")

    errors = []
    run_task(owner, work, failed=errors.append)
    qtbot.waitUntil(lambda: errors == ["It broke."])


def test_a_bug_still_ends_the_task_and_reaches_the_exception_hook(qtbot, owner):
    with qtbot.captureExceptions() as raised:
        task = Task(lambda run: 1 / 0, owner)
        with qtbot.waitSignal(task.failed):
            task.start()
        task.wait()
    assert raised[0][0] is ZeroDivisionError


def test_waiting_delivers_the_outcome(owner):
    seen = []
    task = Task(until_cancelled, owner).start()
    task.cancelled.connect(lambda: seen.append("cancelled"))
    task.cancel()
    task.wait()
    assert seen == ["cancelled"]


def test_deleting_the_owner_cancels_the_work(owner):
    stopped = threading.Event()

    def work(run):
        try:
            until_cancelled(run)
        finally:
            stopped.set()

    run_task(owner, work)
    shiboken6.delete(owner)
    assert stopped.wait(20)


def test_shutting_down_ends_every_task(qtbot, owner):
    tasks = [run_task(owner, until_cancelled) for _ in range(3)]
    shut_down_tasks()
    qtbot.waitUntil(lambda: not any(task.running for task in tasks))
