"""One query's candidates, with everything about them worked out on first use."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from rerank.formats import Document
from rerank.ranking.blend import relevance_of_order, standardised
from rerank.signals.documents import document_signals
from rerank.signals.matching import QueryTerms
from rerank.signals.models import Models
from rerank.signals.words import Words
from rerank.snippets.extracts import extract_readability
from rerank.snippets.writer import Snippet, snippets_for
from rerank.store.source import InMemory, Source

SIGNALS = ("concreteness", "readability", "comprehensibility")


@dataclass
class Candidates:
    """`rows` of `source`, best first. `scores` are the first stage's, or None if it gave only an order."""

    query: str
    source: Source
    rows: np.ndarray
    scores: np.ndarray | None
    models: Models

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, which: slice | np.ndarray) -> Self:
        part = replace(
            self, rows=self.rows[which], scores=None if self.scores is None else self.scores[which]
        )
        if "terms" in vars(self):  # Worked out already, and the same for any rows.
            part.terms = self.terms
        return part

    def top(self, count: int) -> Self:
        return self if count >= len(self) else self[:count]

    def detached(self) -> Self:
        """A copy that holds its own texts and stored signals, and so can go to another process."""
        source = InMemory(self.source.documents(self.rows), self.source.signals(self.rows, self.models))
        return replace(self, source=source, rows=np.arange(len(self)))

    @cached_property
    def first_stage(self) -> np.ndarray:
        """The first stage's relevance, standardised."""
        return relevance_of_order(len(self)) if self.scores is None else standardised(self.scores)

    @cached_property
    def documents(self) -> list[Document]:
        return self.source.documents(self.rows)

    @cached_property
    def words(self) -> Words:
        return Words.of(self.source.contents(self.rows), self.models.lexicon)

    @cached_property
    def terms(self) -> QueryTerms:
        return QueryTerms([self.query], self.models.lexicon)

    @cached_property
    def matches(self) -> np.ndarray:
        """The query term that each token of `words` matches, or -1."""
        return self.terms.match(self.words)

    @cached_property
    def snippets(self) -> list[Snippet]:
        return snippets_for(self.terms, [each.text or each.title for each in self.documents], self.models)

    def signal(self, name: str) -> np.ndarray:
        return self._readability if name == "readability" else self._document_signals[name]

    @cached_property
    def _document_signals(self) -> dict[str, np.ndarray]:
        return self.source.signals(self.rows, self.models) or document_signals(self.words, self.models)

    @cached_property
    def _readability(self) -> np.ndarray:
        return extract_readability(self.words, self.terms, self.matches, self.models)
