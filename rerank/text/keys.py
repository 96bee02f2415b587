"""Words as 64-bit keys, so that a whole batch is looked up without making a Python object per word."""

import numpy as np

PADDING = bytes(8)
"""What a buffer must end in, since keys read it eight bytes at a time."""

_LONGEST = 40  # Longer words are told apart by their first bytes and their length.
_ODD = np.uint64(0x9E3779B97F4A7C15)
_KEEP = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def combine(keys: np.ndarray, more: np.ndarray) -> np.ndarray:
    """The key of a sequence, from the key of its start and its next item."""
    return ((keys ^ (keys >> 29)) * _ODD + more) * _ODD


def keys_of(buffer: bytes | np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The key of each slice of a padded buffer."""
    eights = np.ndarray((len(buffer) - 7,), "<u8", buffer, strides=(1,))
    keys = (eights[starts] & _KEEP.take(lengths, mode="clip")) * _ODD
    longer = (lengths > 8).nonzero()[0]
    for read in range(8, _LONGEST, 8):
        if not len(longer):
            return keys
        left = lengths[longer] - read
        keys[longer] = combine(keys[longer], eights[starts[longer] + read] & _KEEP.take(left, mode="clip"))
        longer = longer[left > 8]
    keys[longer] = combine(keys[longer], lengths[longer].astype(np.uint64))
    return keys


def keys_of_words(words: list[bytes]) -> np.ndarray:
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    return keys_of(b"".join(words) + PADDING, lengths.cumsum() - lengths, lengths)


class KeyTable:
    """A read-only hash table from keys to whole numbers that answers for an array at a time."""

    def __init__(self, keys: np.ndarray, values: np.ndarray | None = None) -> None:
        # Keys are well mixed, so their top bits pick a slot. One that is taken pushes the larger keys on.
        order = keys.argsort()
        bits = max(len(keys).bit_length() + 1, min(len(keys).bit_length() + 6, 16))
        self._shift = 64 - bits
        steps = np.arange(len(keys))
        slots = np.maximum.accumulate((keys[order] >> self._shift).view(np.int64) - steps) + steps
        size = (1 << bits) + len(keys) + 1
        self._keys, self._values = _KEEP[-1:].repeat(size), np.zeros(size, np.int32) - 1
        self._keys[slots], self._values[slots] = keys[order], order if values is None else values[order]

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The value of each key (by default its position when the table was made), or -1."""
        slots = (keys >> self._shift).view(np.int64)
        found = self._keys.take(slots)
        early = (found < keys).nonzero()[0]  # An empty slot holds the largest key there is.
        while len(early):
            slots[early] = later = slots[early] + 1
            found[early] = there = self._keys.take(later)
            early = early[there < keys[early]]
        return np.bitwise_or(self._values.take(slots), -(found != keys).view(np.int8), dtype=np.int64)
