"""A batch of tokens, looked up in the lexicon. Every signal is computed from one of these."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Self

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.text import ragged
from rerank.text.keys import keys_of_words
from rerank.text.stems import stems
from rerank.text.tokens import Gap, Tokens

_VOWELS = re.compile(rb"(?:[^aeiouy]le|[^aeiouy]les|[td]ed|[cgsxz]es)$|(?!e[sd]?$)[aeiouy]+")


class Words:
    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self.tokens, self.lexicon = tokens, lexicon
        self.rows = lexicon.words.find(tokens.keys)
        """Each token's row: its own, its ending's if the word is unseen, or the blank one if it is no word."""
        self._absent = (self.rows < 0).nonzero()[0]
        self.rows[self._absent] = lexicon.blank
        self.unseen = self._absent[tokens.is_word[self._absent]]
        """The positions of the words that the lexicon lacks."""
        if len(self.unseen):
            self.rows[self.unseen] = lexicon.ending_rows(tokens, self.unseen)

    @classmethod
    def of(cls, texts: Iterable[str], lexicon: Lexicon) -> Self:
        return cls(Tokens.of(texts), lexicon)

    def __getitem__(self, column: str) -> np.ndarray:
        """A column of the lexicon, for each token."""
        return self.lexicon[column].take(self.rows)

    @cached_property
    def counts(self) -> np.ndarray:
        """How many words each text has."""
        tokens = self.tokens
        return tokens.sizes - ragged.counts(~tokens.is_word, tokens.offsets)

    @cached_property
    def scorable(self) -> np.ndarray:
        """Whether each text has words, and is not mostly in another script."""
        tokens = self.tokens
        foreign = (tokens.initials > 127).nonzero()[0]
        if not len(foreign):
            return self.counts > 0
        foreign_bytes = ragged.sums(tokens.lengths[foreign], foreign.searchsorted(tokens.offsets))
        return ragged.sums(tokens.lengths * tokens.is_word, tokens.offsets) > foreign_bytes / 2

    @cached_property
    def units(self) -> np.ndarray:
        """As `rows`, but the words of an expression all have the expression's row. The longest wins."""
        tokens = self.tokens
        joined = tokens.after == 0
        dashes = (tokens.after == Gap.DASH).nonzero()[0]
        joined[dashes] = tokens.lower[tokens.ends[dashes] + 1] > 0
        joined[tokens.offsets[1:][tokens.sizes > 0] - 1] = False
        joined |= self._wrapped_lines()
        units = self.rows.copy()
        for size, firsts, rows in self.lexicon.expressions(tokens.keys, joined):
            for place in range(size):
                units[firsts + place] = rows
        return units

    def _wrapped_lines(self) -> np.ndarray:
        wrapped = self.tokens.after == Gap.LINE
        wrapped[self.tokens.sentences[1:] - 1] = False
        return wrapped

    @cached_property
    def syllables(self) -> np.ndarray:
        """From the lexicon, or by vowel groups for unseen words; 0 for tokens that are no words."""
        syllables = self["syllables"]
        syllables[self.unseen] = [
            len(_VOWELS.findall(word)) or 1 for word in self.tokens.spellings(self.unseen)
        ]
        return syllables

    @cached_property
    def stems(self) -> np.ndarray:
        """The key of each token's stem."""
        keys = self.lexicon.stem_keys.take(self.rows)
        keys[self._absent] = self.tokens.keys[self._absent]
        keys[self.unseen] = 0  # Their rows are those of endings.
        if len(new := (keys == 0).nonzero()[0]):
            new = new[self.tokens.keys[new].argsort()]
            is_first = ragged.changes(self.tokens.keys[new])
            keys[new] = keys_of_words(stems(self.tokens.spellings(new[is_first])))[is_first.cumsum() - 1]
            self.lexicon.stem_keys[self.rows[new]] = keys[new]
        return keys
