"""Slow loops say how far they are, to whoever is watching. Usually nobody is, and then it costs nothing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_WATCHER: ContextVar[Callable[[str], None] | None] = ContextVar("watcher", default=None)
# A shorter loop is over before anyone could read about it.
_WORTH_TELLING = 200


@contextmanager
def watching(watcher: Callable[[str], None]) -> Iterator[None]:
    """Have this thread's slow loops call `watcher` with a few words at each step, and with none at their end."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def counted(items: Iterable[T], total: int, doing: str) -> Iterator[T]:
    """Yield the items, and tell the watcher how many are done.

    >>> told = []
    >>> with watching(told.append):
    ...     sum(counted(range(1000), 1000, "adding"))
    499500
    >>> told[500], told[-1]
    ('adding: 50%', '')
    """
    watcher = _WATCHER.get()
    if watcher is None or total < _WORTH_TELLING:
        yield from items
        return
    for done, item in enumerate(items):
        watcher(f"{doing}: {100 * done // total}%")
        yield item
    watcher("")
