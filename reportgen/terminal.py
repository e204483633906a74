"""Progress on standard error. It shows only once a run has become long."""

import sys
import time
from typing import Any

from .render.summaries import printable

_PATIENCE = 1.5  # seconds


class ProgressDisplay:
    def __init__(self, quiet: bool) -> None:
        self._quiet, self._start = quiet, time.monotonic()
        self._bar: Any = None
        self._printed = ""

    def show(self, step: str, done: float | None) -> None:
        """A bar on a terminal, and a line for each step in a log."""
        if self._quiet or time.monotonic() - self._start < _PATIENCE:
            return
        if not sys.stderr.isatty():
            if step != self._printed:
                print(f"{printable(step)}…", file=sys.stderr)
            self._printed = step
            return
        if self._bar is None:
            from rich import console, progress

            columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
            self._bar = progress.Progress(
                *columns, progress.TaskProgressColumn(), progress.TimeElapsedColumn(),
                console=console.Console(stderr=True), transient=True, auto_refresh=False,
            )  # fmt: skip
            self._bar.start()
            self._bar.add_task("")
        self._bar.tasks[0].total = None if done is None else 1
        self._bar.update(0, description=printable(step), completed=done or 0, refresh=True)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.stop()
            self._bar = None
