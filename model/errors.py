"""The failures that are part of the product: each has a message meant for the user."""


class LabError(Exception):
    """Something that cannot be done, with a sentence that says why."""


class InputError(LabError, ValueError):
    """Bad input. The message names the place and the cause."""


class AccuracyError(LabError):
    """A solver cannot vouch for its answer, and gives none."""
