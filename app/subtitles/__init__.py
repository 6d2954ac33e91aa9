"""Words, cues, edits, composing, style rules and file formats."""
