"""Widgets. They show state and issue commands, and compute nothing."""
