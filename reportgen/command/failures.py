"""What to tell the user of an error, and with which exit status."""

import errno
import traceback

from reportgen.errors import BUG, WRONG_INPUT, ReportgenError, bug_report

MEMORY_ADVICE = "Allow the run more memory, or evaluate fewer rows or models at once."


class ChildError(Exception):
    """A bug in a child process, with its traceback as the message."""


def explained(error: Exception) -> tuple[str, int]:
    """A machine that has run out of something is no fault in reportgen."""
    if isinstance(error, ReportgenError):
        return f"Error: {error}", WRONG_INPUT
    if isinstance(error, MemoryError):
        return f"Error: There is not enough memory for this input. {MEMORY_ADVICE}", WRONG_INPUT
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"Error: The output cannot be written ({error.strerror}). Free some space.", WRONG_INPUT
    trace = str(error) if isinstance(error, ChildError) else "".join(traceback.format_exception(error))
    return bug_report(trace), BUG
