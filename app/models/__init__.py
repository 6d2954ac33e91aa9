"""The model catalogue, downloads and import of Whisper checkpoints."""
