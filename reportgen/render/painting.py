"""Asking for figures to be painted, without importing matplotlib until they are."""

from collections.abc import Callable, Sequence

from .chart import Chart

Job = tuple[Chart, str | None]  # what `painter.paint` takes


Painter = Callable[[Sequence[Job]], list[bytes]]


def paint_all(jobs: Sequence[Job]) -> list[bytes]:
    from .painter import paint

    return [paint(*job) for job in jobs]
