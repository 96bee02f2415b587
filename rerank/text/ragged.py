"""Ragged batches: one flat array, and offsets where each group starts (with the total last)."""

from collections.abc import Iterable, Sized

import numpy as np


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


def lengths_of(items: Iterable[Sized]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64)


def sizes(offsets: np.ndarray) -> np.ndarray:
    return offsets[1:] - offsets[:-1]


def owners(offsets: np.ndarray) -> np.ndarray:
    """The group of each item."""
    return np.arange(len(offsets) - 1).repeat(sizes(offsets))


def ranges(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the numbers from each start up to its stop: which range each is in, and the number."""
    offsets = offsets_of(stops - starts)
    which = owners(offsets)
    return which, np.arange(len(which)) + (starts - offsets[:-1])[which]


def previous(values: np.ndarray) -> np.ndarray:
    """The value before each one. The first gets the last."""
    return np.concatenate([values[-1:], values[:-1]])


def following(values: np.ndarray) -> np.ndarray:
    return np.concatenate([values[1:], values[:1]])


def changes(*columns: np.ndarray) -> np.ndarray:
    """Whether each row differs from the one before it."""
    is_new = np.zeros(len(columns[0]), bool)
    is_new[:1] = True
    for column in columns:
        is_new[1:] |= column[1:] != column[:-1]
    return is_new


def ranks(*columns: np.ndarray) -> np.ndarray:
    """Each row's place, from 0, in its run of equal rows."""
    places = np.arange(len(columns[0]))
    return places - np.maximum.accumulate(places * changes(*columns))


def distinct_pairs(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of two arrays of counts or positions, once each and in order."""
    packed = np.sort(left << 32 | right, axis=None)
    packed = packed[changes(packed)]
    return packed >> 32, packed & 0xFFFFFFFF


def reduce(operation: np.ufunc, values: np.ndarray, offsets: np.ndarray, empty: float = 0) -> np.ndarray:
    """Reduce each group on its own, so that no result depends on the rest of the batch."""
    filled = offsets[1:] > offsets[:-1]
    reduced = operation.reduceat(values, offsets[:-1][filled], dtype=np.float64)
    if len(reduced) == len(filled):
        return reduced
    result = np.full((len(filled), *values.shape[1:]), empty, np.float64)
    result[filled] = reduced
    return result


def sums(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return reduce(np.add, values, offsets)


def counts(mask: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """How many items of each group are true."""
    return sizes(mask.nonzero()[0].searchsorted(offsets))


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Division that gives NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def first_best(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The position of each group's first largest value, or -1 for an empty group."""
    best = reduce(np.maximum, values, offsets)
    winners = np.concatenate([(values == best[owners(offsets)]).nonzero()[0], [-1]])
    return np.where(offsets[1:] > offsets[:-1], winners[winners[:-1].searchsorted(offsets[:-1])], -1)
