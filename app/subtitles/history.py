"""Undo and redo, in a document that a job may still be adding to."""

from collections.abc import Hashable
from typing import NamedTuple

from app.subtitles.edits.change import Change, difference, in_order
from app.subtitles.model import Document
from app.subtitles.positions import Selection


class Step(NamedTuple):
    label: str
    change: Change
    """Applying this takes the step back, or takes it again."""
    selection: Selection
    """What to select once it is applied."""
    other_selection: Selection


class History:
    def __init__(self, document: Document) -> None:
        self.document = in_order(document)
        self.undo_steps: list[Step] = []
        self.redo_steps: list[Step] = []
        self._gesture: Hashable | None = None

    def record(
        self,
        label: str,
        document: Document,
        before: Selection,
        after: Selection,
        gesture: Hashable | None = None,
    ) -> Change:
        """Move to an edited document. Edits in a row with the same gesture are one step."""
        change = difference(self.document, document)
        if not change:
            return change
        origin = self.document
        if gesture is not None and gesture == self._gesture:
            step = self.undo_steps.pop()
            origin, before = step.change.apply(origin), step.selection
        self.document = change.apply(self.document)
        self.redo_steps.clear()
        back = difference(self.document, origin)
        if back:
            self.undo_steps.append(Step(label, back, before, after))
        self._gesture = gesture if back else None
        return change

    def end_gesture(self) -> None:
        self._gesture = None

    def absorb(self, change: Change) -> None:
        """Take in what a job found. It is no step of its own, and undo does not remove it."""
        self.document = change.apply(self.document)

    def undo(self) -> tuple[Change, Selection]:
        return self._move(self.undo_steps, self.redo_steps)

    def redo(self) -> tuple[Change, Selection]:
        return self._move(self.redo_steps, self.undo_steps)

    def _move(self, source: list[Step], target: list[Step]) -> tuple[Change, Selection]:
        step, before = source.pop(), self.document
        self.document = step.change.apply(before)
        # Worked out now, so that word times refined since the edit come back with it.
        back = difference(self.document, before)
        target.append(Step(step.label, back, step.other_selection, step.selection))
        self._gesture = None
        return step.change, step.selection
