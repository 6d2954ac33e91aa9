"""Folders, files, settings, errors and cancellation, for every other part."""
