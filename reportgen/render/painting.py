"""Asking for figures to be painted, without importing matplotlib until they are."""

from collections.abc import Callable, Iterable, Sequence

from .chart import Chart

# What `painter.paint` takes: a chart for the page, or one to export with its heading and file type.
Job = tuple[Chart, None] | tuple[Chart, str, str]
Painter = Callable[[Sequence[Job]], list[bytes]]


def paint_all(jobs: Iterable[Job]) -> list[bytes]:
    from .painter import paint

    return paint(jobs)
