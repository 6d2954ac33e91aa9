"""The user's projects, and the search through all their words."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QHBoxLayout, QInputDialog, QLineEdit, QVBoxLayout

from app.base.durations import clock
from app.project.library import LibraryEntry
from app.project.search import Hit
from app.views.icons import icon
from app.views.row_delegate import Row, RowAction
from app.views.row_list import RowList
from app.views.theme import plain_label, styled
from app.views.wording import day
from app.workers.library import Library

_TYPING_PAUSE_MILLISECONDS = 150
_LEAD_IN = 30


class LibraryPanel(QFrame):
    open_requested = Signal(object, object)
    """A project, and the time to show or None."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._hits: dict[str, Hit] = {}
        self.list = RowList(self.tr("Library"))
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText(self.tr("Search all transcripts"))
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self._empty = plain_label(role="muted", wrap=True)
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MILLISECONDS)
        self._actions = (
            RowAction("edit", self.tr("Rename…"), "F2"),
            RowAction("folder", self.tr("Show Folder")),
            RowAction("trash", self.tr("Move to Trash"), "Del"),
        )
        self._build()
        self.search.textChanged.connect(lambda: self._typing.start())
        self.search.returnPressed.connect(self._enter_list)
        self._typing.timeout.connect(self._update)
        self.list.opened.connect(self._open)
        self.list.triggered.connect(self._act)
        library.listed.connect(self._update)
        library.found.connect(self._show_hits)

    def _build(self) -> None:
        styled(self, "card")
        heading = QHBoxLayout()
        heading.setContentsMargins(10, 0, 6, 4)
        heading.addWidget(plain_label(self.tr("Library"), "heading"), 1)
        heading.addWidget(self.search, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 14, 10, 10)
        column.addLayout(heading)
        column.addWidget(self.list, 1)
        column.addWidget(self._empty, 1)

    def _update(self) -> None:
        if query := self.search.text().strip():
            self._library.search(query)
        else:
            rows = [self._row(entry) for entry in self._library.entries]
            self._show(rows, self.tr("Your transcripts will appear here."))

    def _show_hits(self, hits: list[Hit]) -> None:
        query = self.search.text().strip()
        if not query:
            return
        named = [e for e in self._library.entries if query.casefold() in e.title.casefold()]
        rows = [self._row(entry) for entry in named]
        self._hits = {f"hit {number}": hit for number, hit in enumerate(hits)}
        for key, hit in self._hits.items():
            before = hit.before if len(hit.before) <= _LEAD_IN else "…" + hit.before[-_LEAD_IN:]
            text, marked = before + hit.match + hit.after, (len(before), len(before + hit.match))
            rows.append(
                Row(key, "quote", text, hit.title, "muted", clock(hit.time), emphasis=marked)
            )
        self._show(rows, self.tr("Nothing says “{query}”.").format(query=query))

    def _show(self, rows: list[Row], if_none: str) -> None:
        self.list.set_rows(rows)
        self.list.setVisible(bool(rows))
        self._empty.setText(if_none)
        self._empty.setVisible(not rows)

    def _row(self, entry: LibraryEntry) -> Row:
        key = str(entry.path)
        if entry.problem:
            return Row(key, "error", entry.title, entry.problem, "error", actions=self._actions[1:])
        facts = [clock(entry.duration)] if entry.cue_count else [self.tr("No text")]
        if entry.media:
            facts.append(entry.media.name)
        if entry.interrupted:
            facts.append(self.tr("unfinished"))
        if entry.media_missing:
            facts.append(self.tr("recording not found"))
        colour = "warning" if entry.media_missing else "accent_text"
        detail, changed = " · ".join(facts), day(entry.modified)
        return Row(key, "subtitles", entry.title, detail, colour, changed, actions=self._actions)

    def _enter_list(self) -> None:
        self.list.setCurrentRow(0)
        self.list.setFocus()

    def _open(self, key: str) -> None:
        hit = self._hits.get(key)
        self.open_requested.emit(hit.project if hit else Path(key), hit.time if hit else None)

    def _act(self, key: str, action: str) -> None:
        path = Path(key)
        if action == "trash":
            self._library.trash(path)
        elif action == "folder":
            QDesktopServices.openUrl(QUrl.fromLocalFile(path.parent))
        elif row := self.list.rows.get(key):
            dialog = QInputDialog(self)
            dialog.setWindowTitle(self.tr("Rename"))
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setLabelText(self.tr("Name"))
            dialog.setTextValue(row.title)
            dialog.resize(420, dialog.sizeHint().height())
            dialog.textValueSelected.connect(lambda title: self._rename(path, title.strip()))
            dialog.open()

    def _rename(self, path: Path, title: str) -> None:
        if title:
            self._library.rename(path, title)
