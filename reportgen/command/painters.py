"""Painting figures in child processes, for the commands."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from reportgen.render.painting import Job, paint_all
from reportgen.stats import arrays

from .workers import CAN_FORK, Child


def paint_on_all_cores(jobs: Sequence[Job], meanwhile: Callable[[], object] = list) -> list[bytes]:
    """This process paints the smallest share, and then does `meanwhile`."""
    cores = min(arrays.cores(), len(jobs), 4) if CAN_FORK else 1
    if cores < 2:
        return paint_all(jobs)
    from reportgen.render import painter  # noqa: F401  (imported once, before the fork)

    images, last = [b""] * len(jobs), cores - 1
    with ExitStack() as stack:
        painters = [
            stack.enter_context(Child(lambda send, n: send(paint_all(jobs[n::cores])), n))
            for n in range(last)
        ]
        images[last::cores] = paint_all(jobs[last::cores])
        meanwhile()
        for number, child in enumerate(painters):
            images[number::cores] = child.receive()
    return images
