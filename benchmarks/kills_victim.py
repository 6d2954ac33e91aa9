"""The real window program, with a user who transcribes and edits, for benchmarks.kills.

It prints "ready", then a cue's id and the number of an edit each time that one is committed.
"""

import random
import sys
import time
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QTimer

from app.views import application
from app.workers.job import Recipe, job_for


class Victim(application.MainWindow):
    def begin(self, files):
        super().begin([])
        self.job = None
        self.services.queue.ended.connect(self.finish)
        QTimer(self, interval=40, timeout=self.act).start()

    def act(self):
        inventory = self.services.inventory
        if self.job is None and inventory.known:
            self.job = job_for(
                Path(sys.argv[1]), Recipe(options=inventory.options()), attended=True
            )
            print("ready", flush=True)
            self.pages.transcribe(self.job)
        elif self.pages.editing and self.pages.frame.editor.session.document.cues:
            self.edit(self.pages.frame.editor)

    def edit(self, editor):
        """Number a cue. That leaves its words alone, so that they can be compared."""
        document, number = editor.session.document, time.time_ns()
        cues = list(document.cues)
        row = random.randrange(len(cues))
        cues[row] = replace(cues[row], top=not cues[row].top, extras={"edit": str(number)})
        editor.session.edit("Edit", replace(document, cues=tuple(cues)))
        assert editor.file.store.flush()
        print(cues[row].id, number, flush=True)

    def finish(self, job):
        self.close()
        if job.state != "done":
            print(job.message, file=sys.stderr)
            application.QApplication.exit(1)


if __name__ == "__main__":
    application.MainWindow = Victim
    sys.exit(application.run_window([]))
