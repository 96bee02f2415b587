"""Streams of texts as batches, worked on side by side."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator

from rerank.errors import RerankError

CHARACTERS = 1 << 20
"""Enough to hide NumPy's cost per call, and little enough to stay in the processor's cache."""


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
