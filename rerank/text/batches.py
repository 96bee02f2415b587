"""Streams of texts as batches, worked on side by side."""

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

from rerank.errors import RerankError

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

CHARACTERS = 1 << 20
"""Enough to hide NumPy's cost per call, and little enough to stay in the processor's cache."""

SHORT_JOB = 24
"""Batches. About as long as it takes to start processes."""


type Mapper = Callable[[Callable, Iterable], Iterator]
"""Like `map`: `in_threads` on one machine, or a Dask cluster's."""


def checked_texts(texts: Iterable[str]) -> list[str]:
    if isinstance(texts, str):
        raise RerankError("expected a list of texts, not one string: wrap it in [ ]")
    listed = list(texts)
    for position, text in enumerate(listed):
        if not isinstance(text, str):
            raise RerankError(f"text {position} is {type(text).__name__}, not a string")
    return listed


def batches[Item](items: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item) + 16
        if total >= CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def in_threads[Item, Result](
    work: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    abort: Callable[[], object] = lambda: None,
) -> Iterator[Result]:
    """`map`, in order, reading only a little ahead so that memory stays flat.

    After a failure or Ctrl-C, `abort` is called to end work that would otherwise be waited for.
    """
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    yield from _in_pool(ThreadPoolExecutor(threads), work, items, threads, abort)


def in_processes[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], processes: int
) -> Iterator[Result]:
    """As `in_threads`, but a job that proves long moves to processes, which never wait for the interpreter."""
    items = iter(items)
    yield from in_threads(work, items if processes == 1 else islice(items, SHORT_JOB), processes)
    for first in items:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        # Java does not survive a fork.
        pool = ProcessPoolExecutor(processes, get_context("spawn"), _follow_parent)
        yield from _in_pool(pool, work, chain([first], items), 2 * processes, lambda: None)


def _in_pool[Item, Result](
    pool: "Executor",
    work: Callable[[Item], Result],
    items: Iterable[Item],
    ahead: int,
    abort: Callable[[], object],
) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    with pool:
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) > ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BaseException:
            abort()
            raise


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does, even by `kill -9`."""
    from multiprocessing import parent_process

    def wait() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
