"""Live recognition: from a growing recording to words and cues."""
