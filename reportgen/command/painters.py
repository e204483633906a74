"""Painting figures in several processes, for the commands."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from reportgen.render.painting import Job, paint_all
from reportgen.stats import blocks

from .workers import CAN_FORK, Child

_LOTS = 256  # as many as a byte can name


def paint_on_all_cores(jobs: Sequence[Job], meanwhile: Callable[[], object] = list) -> list[bytes]:
    """Each process takes its next jobs when it is free. This one does `meanwhile` first."""
    cores = min(blocks.cores(), len(jobs), 4) if CAN_FORK else 1
    if cores < 2:
        return paint_all(jobs)
    from reportgen.render import painter  # noqa: F401  (imported once, before the fork)

    lots, writer = os.pipe()
    os.write(writer, bytes(range(min(len(jobs), _LOTS))))
    os.close(writer)

    def share() -> dict[int, bytes]:
        taken: list[int] = []

        def drawn() -> Iterator[Job]:
            while lot := os.read(lots, 1):
                taken.extend(range(lot[0], len(jobs), _LOTS))
                yield from jobs[lot[0] :: _LOTS]

        images = paint_all(drawn())
        return dict(zip(taken, images))

    with ExitStack() as stack:
        stack.callback(os.close, lots)
        painters = [stack.enter_context(Child(lambda send: send(share()))) for _ in range(cores - 1)]
        meanwhile()
        images = share()
        for child in painters:
            images |= child.receive()
    return [images[number] for number in range(len(jobs))]
