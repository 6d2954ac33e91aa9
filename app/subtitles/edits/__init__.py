"""Edits. Each returns another document, in which untouched cues are the same objects."""
