"""`map` on several cores: in order, and reading only a little ahead so that memory stays flat."""

import atexit
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

SHORT_JOB = 8
"""Batches. About as long as it takes to start a process."""

_IN_HAND = 4  # Items for each helper, so that it has work while this process is busy with one of its own.

type Mapper = Callable[[Callable, Iterable], Iterator]
"""Like `map`: one of these functions on one machine, or a Dask cluster's."""


def in_threads[Item, Result](
    work: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int,
    abort: Callable[[], object] = lambda: None,
) -> Iterator[Result]:
    """After a failure or Ctrl-C, `abort` is called to end work that would otherwise be waited for."""
    if threads == 1:
        yield from map(work, items)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) > threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BaseException:
            abort()
            raise


def in_processes[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item], processes: int
) -> Iterator[Result]:
    """This process is one of the `processes`: it takes the items that find its helpers busy."""
    items = iter(items)
    start = list(islice(items, SHORT_JOB + 1 if processes > 1 else 0))
    if len(start) <= SHORT_JOB:
        yield from map(work, chain(start, items))
        return
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    capacity = _IN_HAND * (processes - 1)
    running: deque[Future[Result]] = deque()
    # Java does not survive a fork.
    with ProcessPoolExecutor(processes - 1, get_context("spawn"), _follow_parent) as pool:
        _widen_pipes(pool)
        for item in chain(start, items):
            if sum(not each.done() for each in running) < capacity:
                running.append(pool.submit(work, item))
            else:
                running.append(Future())
                running[-1].set_result(work(item))
            while running and (running[0].done() or len(running) > capacity + SHORT_JOB):
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def keeping(mapper: Mapper, work: Callable, pairs: Iterable[Iterable]) -> Iterator[tuple]:
    """Map over the second of each pair. The first stays in this process, and comes back beside the result."""
    waiting: deque = deque()

    def sent() -> Iterator:
        for kept, item in pairs:
            waiting.append(kept)
            yield item

    return ((waiting.popleft(), result) for result in mapper(work, sent()))


def _widen_pipes(pool: Any) -> None:
    """Where Linux allows it, so that a batch crosses in one step and neither side waits for the other."""
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        for queue in (pool._call_queue, pool._result_queue):
            fcntl.fcntl(queue._writer.fileno(), fcntl.F_SETPIPE_SZ, 1 << 20)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent process, and end when it does, even by `kill -9`."""
    from multiprocessing import parent_process

    def wait() -> None:
        parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    atexit.register(os._exit, 0)  # The parent waits for the end, and there is nothing to tidy up.
    threading.Thread(target=wait, daemon=True).start()
