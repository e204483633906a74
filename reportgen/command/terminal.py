"""What the command prints. Progress goes to standard error, and only once a config has taken long."""

import os
import sys
import time
from typing import Any

from reportgen.summaries import printable

PATIENCE = 1.5  # seconds


def say(text: str, error: bool = False) -> None:
    """Print news of work that is done. If it cannot be printed, the work and the exit status stand."""
    stream = sys.stderr if error else sys.stdout
    try:
        print(printable(text), file=stream, flush=True)
    except OSError as failure:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if not error and not isinstance(failure, BrokenPipeError):  # a reader such as `head` may leave
            say(
                f"Standard output cannot be written ({failure.strerror}), so the summary is lost.", error=True
            )


class ProgressDisplay:
    """For one config."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._start = quiet, time.monotonic()
        self._bar: Any = None
        self._printed = ""

    def show(self, step: str, done: float | None = None) -> None:
        """A bar on a terminal, and a line for each step in a log."""
        if self._quiet or time.monotonic() - self._start < PATIENCE:
            return
        if not sys.stderr.isatty():
            if step != self._printed:
                say(f"{step}…", error=True)
            self._printed = step
            return
        if self._bar is None:
            self._open_bar()
        self._bar.tasks[0].total = None if done is None else 1
        self._bar.update(0, description=printable(step), completed=done or 0, refresh=True)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.stop()

    def _open_bar(self) -> None:
        from rich import console, progress

        self._bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._bar.start()
        self._bar.console.show_cursor()  # or a killed run would leave the terminal without one
        self._bar.add_task("")
