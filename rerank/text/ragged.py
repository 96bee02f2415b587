"""Ragged batches: one flat array, and offsets where each group starts (with the total last)."""

from collections.abc import Iterable, Sized

import numpy as np


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def lengths_of(items: Iterable[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64)


def owners(offsets: np.ndarray) -> np.ndarray:
    """The group of each item."""
    return np.repeat(np.arange(len(offsets) - 1), offsets[1:] - offsets[:-1])


def reduce(operation: np.ufunc, values: np.ndarray, offsets: np.ndarray, empty: float = 0) -> np.ndarray:
    """Reduce each group on its own, so that no result depends on the rest of the batch."""
    filled = offsets[1:] > offsets[:-1]
    result = np.full((len(filled), *values.shape[1:]), empty, np.float64)
    result[filled] = operation.reduceat(values, offsets[:-1][filled], dtype=np.float64)
    return result


def sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return reduce(np.add, values, offsets)


def counts(mask: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """How many items of each group are true."""
    before = np.searchsorted(np.flatnonzero(mask), offsets)
    return before[1:] - before[:-1]


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Division that gives NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def first_best(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The position of each group's first largest value, or -1 for an empty group."""
    best = reduce(np.maximum, values, offsets)
    winners = np.append(np.flatnonzero(values == best[owners(offsets)]), -1)
    return np.where(offsets[1:] > offsets[:-1], winners[np.searchsorted(winners[:-1], offsets[:-1])], -1)
