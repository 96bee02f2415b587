"""A batch of texts as bags of stems."""

from functools import cached_property

import numpy as np

from rerank.signals.words import Words
from rerank.text import ragged


class Bags:
    """One entry for each text and each stem in it that is no stop word, sorted by stem and then by text."""

    def __init__(self, words: Words) -> None:
        self.words, self.size = words, len(words.tokens.offsets) - 1
        kept = (words["stop"] == 0).nonzero()[0]
        # A key's low bits make way for the token's position, so that one plain sort groups the stems.
        bits = np.uint64(len(words.tokens).bit_length())
        packed = np.sort(words.stems[kept] >> bits << bits | kept.astype(np.uint64))
        keys = packed >> bits
        self.positions = (packed - (keys << bits)).astype(np.int64)
        """The kept tokens, entry by entry."""
        texts = words.tokens.text[self.positions]
        new_stem, self._is_new = ragged.changes(keys), ragged.changes(keys, texts)
        entries = self._is_new.nonzero()[0]
        self.stem_offsets = np.concatenate([new_stem.nonzero()[0], [len(kept)]])
        """Where each stem's tokens start in `positions`."""
        self.text, self.stem = texts[entries], new_stem[entries].cumsum() - 1
        self.counts = ragged.sizes(np.concatenate([entries, [len(kept)]]))

    @cached_property
    def firsts(self) -> np.ndarray:
        """The position of each stem's first token."""
        return self.positions[self.stem_offsets[:-1]]

    def column(self, name: str) -> np.ndarray:
        """A column of the lexicon, for each stem as it first stands."""
        return self.words.lexicon[name][self.words.rows[self.firsts]]

    def repeats(self, within: int) -> np.ndarray:
        """How many of each text's words follow another use of their stem by at most so many tokens."""
        again = self.positions[1:][~self._is_new[1:] & (ragged.sizes(self.positions) <= within)]
        return np.bincount(self.words.tokens.text[again], minlength=self.size)

    def by_stem(self, values: np.ndarray) -> np.ndarray:
        """Each stem's sum of one value for each entry."""
        return np.bincount(self.stem, values, len(self.firsts)).astype(np.float64, copy=False)

    def by_text(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.text, values, self.size).astype(np.float64, copy=False)
