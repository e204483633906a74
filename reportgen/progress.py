"""Long work says what it is doing. Only the command listens."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float | None], None]  # the step, and the share of it that is done

listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def announce(step: str, done: float | None = None) -> None:
    if tell := listener.get():
        tell(step, done)


def tracked(step: str, items: Sequence[T]) -> Iterator[T]:
    for position, item in enumerate(items):
        announce(step, position / len(items))
        yield item
