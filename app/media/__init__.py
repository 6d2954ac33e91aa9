"""Probing, decoding, waveforms, the microphone and muxing."""
