"""Tells a newcomer what to do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout

from app.views.commands.registry import Commands
from app.views.icons import IconLabel, icon
from app.views.theme import plain_label, styled


class DropArea(QFrame):
    def __init__(self, commands: Commands) -> None:
        super().__init__()
        self.set_ready(False)
        self.open_button = styled(QPushButton(self.tr("Open a File…")), "primary")
        self.open_button.setIcon(icon("open", "on_accent"))
        self.record_button = QPushButton(icon("microphone"), self.tr("Record Live"))
        buttons = QHBoxLayout()
        buttons.addStretch()
        for button, name in ((self.open_button, "open"), (self.record_button, "record")):
            button.setMinimumHeight(36)
            button.setToolTip(commands.action(name).toolTip())
            button.clicked.connect(commands.action(name).trigger)
            buttons.addWidget(button)
        buttons.addStretch()

        title = plain_label(self.tr("Drop a video or recording here"), "title", wrap=True)
        promise = self.tr(
            "Its speech becomes subtitles and a transcript. Nothing leaves this computer."
        )
        more = self.tr(
            "Drop several files or a folder to queue them, or a subtitle file to edit it."
        )
        lead, foot = plain_label(promise, "muted", wrap=True), plain_label(more, "muted", wrap=True)
        for label in (title, lead, foot):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)

        column = QVBoxLayout(self)
        column.setContentsMargins(32, 16, 32, 20)
        column.setSpacing(10)
        column.addStretch()
        column.addWidget(
            IconLabel("subtitles", "accent_text", 56), 0, Qt.AlignmentFlag.AlignHCenter
        )
        column.addWidget(title)
        column.addWidget(lead)
        column.addSpacing(10)
        column.addLayout(buttons)
        column.addStretch()
        column.addWidget(foot)

    def set_ready(self, ready: bool) -> None:
        """Light up while files are held over the window."""
        styled(self, "drop-ready" if ready else "drop")
