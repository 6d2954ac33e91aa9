"""Changing the style, and re-flowing."""

from msgspec.structs import replace
from PySide6.QtCore import QObject, Qt, Signal

from app.subtitles.compose import reflow
from app.subtitles.edits.passages import reflow_afresh
from app.subtitles.styles import load_style, style_of
from app.views.editor.workspace import Workspace


class StyleActions(QObject):
    styles_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace, self._session = workspace, workspace.session
        workspace.bind("reflow", self._reflow_selection, subtitles_only=True)
        workspace.bind("edit_style", self._show_style_editor)

    def change_style(self, name: str) -> None:
        load_style(name)
        self._workspace.version_wanted.emit(self.tr("Before changing the style to {}").format(name))
        self._workspace.compute(
            self.tr("Change Style"), lambda document: reflow(replace(document, style=name))
        )

    def _reflow_selection(self) -> None:
        self._workspace.current_cue()
        cue_ids = set(self._session.selection.cue_ids)
        self._workspace.version_wanted.emit(self.tr("Before re-flowing"))
        self._workspace.compute(
            self._workspace.label("reflow"), lambda document: reflow_afresh(document, cue_ids)
        )

    def _show_style_editor(self) -> None:
        from app.views.style_editor import StyleEditor

        editor = StyleEditor(self._session.checker.style.name, self._workspace.page)
        editor.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        editor.finished.connect(
            lambda accepted: self._take_style(editor.style_name if accepted else None)
        )
        editor.open()

    def _take_style(self, name: str | None) -> None:
        before = self._session.checker.style
        self._session.restyle()
        self.styles_changed.emit()
        rules_changed = replace(style_of(self._session.document), look=before.look) != before
        if name and (name != before.name or rules_changed):
            self._workspace.attempt(lambda: self.change_style(name))
