"""Edits. Each takes a document and returns another, in which untouched cues are the same objects."""
