"""Errors that are shown to the user."""


class WordcueError(Exception):
    """A failure whose message is one plain sentence that names the cause."""


class Cancelled(Exception):
    """The user stopped the work. What was finished is kept."""


def describe_error(error: WordcueError | OSError) -> str:
    """Return the sentence to show for an expected failure."""
    if isinstance(error, OSError) and error.strerror:
        if error.filename:
            return f"Cannot use {error.filename}: {error.strerror}."
        return f"{error.strerror}."
    return str(error)
