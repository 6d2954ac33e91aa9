"""The binding of transcribe.cpp."""
