"""Subtitle and transcript file formats, one module each."""
