"""Sentences that whisper-tiny understands in espeak's voice, even when it hears only a part."""

THANKS = "Thank you very much for listening to this important message."
STORY = "This is a story about a little girl and her mother."
BOTH = f"{THANKS} {STORY}"
