"""The real window program, watched from inside for benchmarks.window. It imports nothing else."""

import json
import sys
import time

from PySide6.QtCore import Qt, QTimer

from app.views import application

# A person needs longer than this to read the options and click.
READING_MILLISECONDS = 1500


class Launch(application.MainWindow):
    """Usable: painted, with the library and models listed, and the event loop answering."""

    timer = None

    def paintEvent(self, event):
        if self.timer is None:
            self.timer = QTimer(self, interval=1, timeout=self.check)
            self.timer.start()

    def check(self):
        if self.services.inventory.known and self.services.library.entries:
            self.timer.stop()
            self.repaint()
            print(time.time())
            self.close()


class Job(application.MainWindow):
    """Ticks every 2 ms from the start, through the click on Transcribe, to the job's end."""

    def begin(self, files):
        super().begin(files)
        self.ticks, self.last = [], time.perf_counter()
        QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer, timeout=self.tick).start()
        self.services.queue.ended.connect(lambda: QTimer.singleShot(200, self.finish))
        self.wait_for_card()

    def wait_for_card(self):
        ready = self.pages.start.setup.files
        QTimer.singleShot(READING_MILLISECONDS, self.start if ready else self.wait_for_card)

    def start(self):
        self.clicked = time.perf_counter()
        self.pages.start.setup.start_button.click()

    def tick(self):
        now = time.perf_counter()
        self.ticks.append((now, now - self.last))
        self.last = now

    def finish(self):
        if self.pages.editing and not self.services.queue.jobs:
            print(json.dumps([(at - self.clicked, gap) for at, gap in self.ticks]))
        self.close()


if __name__ == "__main__":
    application.MainWindow = {"launch": Launch, "job": Job}[sys.argv[1]]
    sys.exit(application.run_window(sys.argv[2:]))
