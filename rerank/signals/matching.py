"""The one matcher of query words, by stem."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rerank.signals.lexicon import Lexicon
from rerank.signals.words import Words
from rerank.text import ragged
from rerank.text.keys import KeyTable, combine, keys_of_words
from rerank.text.stems import LUCENE_STOP_WORDS

_STOP_WORDS = KeyTable(keys_of_words(LUCENE_STOP_WORDS))


class QueryTerms:
    """The distinct stems of some queries, without Lucene's stop words, in flat arrays in the queries' order."""

    def __init__(self, queries: Sequence[str], lexicon: Lexicon) -> None:
        self.words = Words.of(queries, lexicon)
        tokens = self.words.tokens
        kept = (_STOP_WORDS.find(tokens.keys) < 0).nonzero()[0]
        keys = combine(self.words.stems, tokens.text.astype(np.uint64))
        kept = kept[keys[kept].argsort(kind="stable")]
        self.positions = np.sort(kept[ragged.changes(keys[kept])])
        """Where in `words` each term first stands."""
        self.offsets = self.positions.searchsorted(tokens.offsets)
        self._table = KeyTable(keys[self.positions])

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each term says, from its rarity in English: "ptsd" outweighs "what"."""
        return np.maximum(7 - np.maximum(self.words["frequency"][self.positions], 2), 0.5)

    def match(self, words: Words, query_of_text: np.ndarray | None = None) -> np.ndarray:
        """The term that each token matches, or -1. Each text is matched to its own query, or all to the first."""
        if query_of_text is None:
            queries = np.zeros(1, np.uint64)
        else:
            queries = query_of_text.astype(np.uint64)[words.tokens.text]
        terms = self._table.find(combine(words.stems, queries))
        # A query for "beings" must not match "be".
        hits = (terms >= 0).nonzero()[0]
        terms[hits[_STOP_WORDS.find(words.tokens.keys[hits]) >= 0]] = -1
        return terms
