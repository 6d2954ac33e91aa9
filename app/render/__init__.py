"""Drawing a cue, for the preview and for burning in alike."""
