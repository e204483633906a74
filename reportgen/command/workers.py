"""Work in a child process, for the command: it uses a second core, and Ctrl-C can stop it at once."""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Self

from reportgen.errors import ReportgenError

from .failures import MEMORY_ADVICE, ChildError

# A forked child starts with everything that its parent has imported. Elsewhere forking is unsafe or absent.
CAN_FORK = sys.platform == "linux"

Send = Callable[[Any], None]


class Child:
    """Runs `work(send, *arguments)`. What it sends, `receive` returns, or raises if it is an error."""

    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self.lost = False  # whether it ended with a message still awaited
        self._inbox, outbox = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(outbox, work, arguments))
        self._process.start()
        outbox.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        _end_group(self._process.pid)
        self._process.kill()
        self._process.join()
        self._inbox.close()

    def ready(self, seconds: float) -> bool:
        """Whether `receive` would return or raise at once."""
        try:
            return bool(self._inbox.poll(seconds))
        except OSError:  # how Windows says that the child has ended
            return True

    def receive(self) -> Any:
        try:
            message = self._inbox.recv()
        except (EOFError, OSError):  # the latter, if it ended within a message
            self.lost = True
            self._process.join()
            raise _ending(self._process.exitcode) from None
        if isinstance(message, Exception):
            raise message
        return message


def portable(error: Exception) -> Exception:
    """The error that is being handled, in a form that a child can send."""
    if isinstance(error, ReportgenError):
        return error
    return MemoryError() if isinstance(error, MemoryError) else ChildError(traceback.format_exc())


def _ending(status: int | None) -> Exception:
    """Why a child may have ended without a word."""
    if sys.platform != "win32" and status in (-signal.SIGKILL, -signal.SIGTERM):
        return ReportgenError(f"A worker was killed, most likely for lack of memory. {MEMORY_ADVICE}")
    return ChildError(f"A worker ended with status {status}.")


def _serve(outbox: Any, work: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    if sys.platform != "win32":
        os.setpgid(0, 0)  # so that the workers of an estimator's n_jobs can be ended with it
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        work(outbox.send, *arguments)
    except Exception as error:
        outbox.send(portable(error))


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    _end_group(os.getpid())
    os._exit(1)


def _end_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # none of it is left
            os.killpg(leader, signal.SIGTERM)  # spares the trackers that free the workers' shared memory
