"""Streams of texts as batches."""

from collections.abc import Callable, Iterable, Iterator

from rerank.errors import RerankError

CHARACTERS = 1 << 20
"""Enough to hide NumPy's cost per call, and little enough to stay in the processor's cache."""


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
