"""Merging a writer's changes to a document's non-cue fields into what is stored."""

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from app.subtitles.model import Document

_Item = TypeVar("_Item")


def merge_details(stored: Document, before: Document, after: Document) -> Document:
    """Return `stored` with only the changes that lead from `before` to `after`.

    A job and the editor write at the same time, each from its own copy of the details.
    """
    changed = {
        name: getattr(after, name)
        for name in Document.__struct_fields__
        if name != "cues" and getattr(after, name) != getattr(before, name)
    }
    if "markers" in changed and stored.markers != before.markers:
        markers = _merge_sets(stored.markers, before.markers, after.markers)
        changed["markers"] = tuple(sorted(markers, key=lambda m: (m.start, m.end, m.flag)))
    if "shot_changes" in changed and stored.shot_changes != before.shot_changes:
        cuts = _merge_sets(stored.shot_changes, before.shot_changes, after.shot_changes)
        changed["shot_changes"] = tuple(sorted(cuts))
    return replace(stored, **changed)


def _merge_sets(
    stored: Iterable[_Item], before: Iterable[_Item], after: Iterable[_Item]
) -> set[_Item]:
    old, new = set(before), set(after)
    return (set(stored) - (old - new)) | (new - old)
