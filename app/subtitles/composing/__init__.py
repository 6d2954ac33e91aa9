"""The stages of composing: what a break costs, the best breaks, and in and out times."""
