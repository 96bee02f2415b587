"""Words as 64-bit keys, so that a whole batch is looked up without making a Python object per word."""

import numpy as np

PADDING = bytes(8)
"""What a buffer must end in, since keys read it eight bytes at a time."""

_LONGEST = 40  # Longer words are told apart by their first bytes and their length.
_ODD = np.uint64(0x9E3779B97F4A7C15)
_KEEP = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def combine(keys: np.ndarray, more: np.ndarray) -> np.ndarray:
    """The key of a sequence, from the key of its start and its next item."""
    return ((keys ^ (keys >> np.uint64(29))) * _ODD + more) * _ODD


def keys_of(buffer: bytes | np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The key of each slice of a padded buffer."""
    eights = np.ndarray((len(buffer) - 7,), "<u8", buffer, strides=(1,))
    keys = (eights[starts] & _KEEP.take(lengths, mode="clip")) * _ODD
    longer = np.flatnonzero(lengths > 8)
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
        # Keys are well mixed, so sorted order is also the order of their top bits, which pick a bucket.
        order = np.argsort(keys)
        bits = max(len(keys).bit_length() + 2, 10)
        self._shift = np.uint64(64 - bits)
        self._keys = np.concatenate([keys[order], _KEEP[-1:]])  # Ends in the largest key there is.
        self._values = np.concatenate([order if values is None else values[order], [-1]]).astype(np.int32)
        sizes = np.bincount((self._keys[:-1] >> self._shift).view(np.int64), minlength=1 << bits)
        self._buckets = (sizes.cumsum() - sizes).astype(np.int32)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """The value of each key (by default its position when the table was made), or -1."""
        places = self._buckets.take((keys >> self._shift).view(np.int64)).astype(np.int64)
        found = self._keys.take(places)
        early = np.flatnonzero(found < keys)
        while len(early):
            places[early] += 1
            found[early] = self._keys.take(places[early])
            early = early[found[early] < keys[early]]
        places[found != keys] = -1
        return self._values.take(places).astype(np.int64)
