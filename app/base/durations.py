"""A length of time as people say it."""


def clock(seconds: float) -> str:
    """Return "4:05" or "1:04:05"."""
    minutes, second = divmod(max(0, int(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
