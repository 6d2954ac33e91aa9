"""Who says each word: by channel, by track or by a model."""
