"""The failures that symfm reports to its users."""


class SymfmError(Exception):
    """A failure whose message is written for the user."""


class InputError(SymfmError, ValueError):
    """Input that is malformed, ambiguous or past a stated limit."""


class Undecided(SymfmError):
    """A question that was not settled, or not in the time allowed."""
