"""Exit statuses, and the errors that end a command with a message instead of a traceback."""

from enum import IntEnum


class ExitStatus(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_USAGE = 2
    NEEDS_A_PERSON = 3


class ReconcilerError(Exception):
    """The work failed, and the earlier marts stand."""

    exit_status = ExitStatus.FAILED


class UsageError(ReconcilerError):
    """The command or the settings are wrong, and nothing was changed."""

    exit_status = ExitStatus.BAD_USAGE


class UnreadableFileError(ReconcilerError):
    """A whole file is refused. The message names the cause, the line where there is one, and the fix."""
