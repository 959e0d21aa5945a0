"""Doing one job to many items on several cores, in order and with few of them in memory.

joblib would do, but there one dead worker ends the batch, and workers outlive a parent that is killed.
"""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Enough that the other workers stay busy behind one long item.
_AHEAD_PER_WORKER = 32


def in_order(
    job: Callable[[Item], Result], items: Iterable[Item], workers: int, lost: Callable[[Item], Result]
) -> Generator[Result, None, None]:
    """`job` of each item, or `lost` of one that kills its worker even when tried alone.

    One worker is this process. For more, `job` and the items must be things that can be sent to another.
    """
    if workers <= 1:
        yield from map(job, items)
        return
    items, pool = iter(items), _Pool(job, workers)
    waiting: deque[tuple[Item, Future[Result]]] = deque()
    try:
        while True:
            more = islice(items, _AHEAD_PER_WORKER * workers - len(waiting))
            waiting.extend((item, pool.submit(item)) for item in more)
            if not waiting:
                return
            item, future = waiting.popleft()
            if not _has_died(future):
                yield future.result()
                continue
            pool.stop()
            future = pool.submit(item)
            if died := _has_died(future):
                pool.stop()
            yield lost(item) if died else future.result()
            waiting = deque((later, pool.submit(later) if _has_died(old) else old) for later, old in waiting)
    finally:
        pool.stop()


def _has_died(future: Future[Result]) -> bool:
    return future.cancelled() or isinstance(future.exception(), BrokenProcessPool)


class _Pool(Generic[Item, Result]):
    """It starts when it is given work, and again after it has been stopped."""

    def __init__(self, job: Callable[[Item], Result], workers: int) -> None:
        self._job, self._workers = job, workers
        self._executor: ProcessPoolExecutor | None = None
        self._others = set(multiprocessing.active_children())

    def submit(self, item: Item) -> Future[Result]:
        if self._executor is None:
            # Forking is unsafe once a progress bar or a numerical library has started threads.
            self._executor = ProcessPoolExecutor(
                self._workers, multiprocessing.get_context("spawn"), _prepare_worker
            )
        try:
            with _interrupts_held():
                return self._executor.submit(self._job, item)
        except BrokenProcessPool as error:
            failed: Future[Result] = Future()
            failed.set_exception(error)
            return failed

    def stop(self) -> None:
        for worker in set(multiprocessing.active_children()) - self._others:
            worker.kill()
        if self._executor:
            self._executor.shutdown()
            self._executor = None


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A worker inherits this, so that Ctrl-C cannot catch it starting up and print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Each worker has one core. The libraries read these when they are first imported.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
