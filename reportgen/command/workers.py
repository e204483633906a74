"""Work in a child process, for the command: it uses a second core, and Ctrl-C can stop it at once."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType
from typing import Any, Self

# A forked child starts with everything that its parent has imported. Elsewhere forking is unsafe or absent.
CAN_FORK = sys.platform == "linux"

Send = Callable[[Any], None]


class ChildError(Exception):
    """A bug in the child, with its traceback as the message."""


class Child:
    """Runs `work(send, *arguments)`. What it sends, `receive` returns."""

    def __init__(self, work: Callable[..., None], *arguments: Any) -> None:
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        self.lost = False  # whether it ended with a message still awaited
        self._inbox, outbox = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(outbox, os.getpid(), work, arguments))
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
        return bool(self._inbox.poll(seconds))

    def receive(self) -> Any:
        try:
            message = self._inbox.recv()
        except (EOFError, OSError):  # the latter, if it ended within a message
            self.lost = True
            self._process.join()
            raise ChildError(
                f"A worker ended with status {self._process.exitcode}. Is there enough memory?"
            ) from None
        if isinstance(message, ChildError):
            raise message
        return message


def _serve(outbox: Any, parent: int, work: Callable[..., None], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    if sys.platform != "win32":
        os.setpgid(0, 0)  # so that the workers of an estimator's n_jobs can be ended with it
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    try:
        work(outbox.send, *arguments)
    except Exception:
        outbox.send(ChildError(traceback.format_exc()))


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.2)
    _end_group(os.getpid())
    os._exit(1)


def _end_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # none of it is left
            os.killpg(leader, signal.SIGTERM)  # spares the trackers that free the workers' shared memory
