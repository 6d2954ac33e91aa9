"""Wordcue: timed words and finished subtitles, offline."""

__version__ = "0.1.0"
