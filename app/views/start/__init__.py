"""The start screen: drop area, job options, queue and library."""
