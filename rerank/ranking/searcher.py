"""The search pipeline: BM25, then the reranker."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.ranking.blend import SAMPLE
from rerank.ranking.candidates import Candidates
from rerank.ranking.expansion import suggest_terms
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Ranking
from rerank.retrieval.bm25 import BM25
from rerank.retrieval.index import Index
from rerank.retrieval.rm3 import RM3
from rerank.text.batches import checked_texts

type Found = tuple[np.ndarray, np.ndarray]

_QUERY_WEIGHT = 4  # Of each of the user's words, against 1 for each added term.


class Searcher:
    """Searches an index that `build_index` or Pyserini built. One may serve many threads.

    `expand` searches a second time, with concrete terms from the best results. `rm3` is Anserini's feedback.
    """

    def __init__(
        self,
        index: str | Path | Index,
        reranker: Reranker | None = None,
        *,
        k1: float = 0.9,
        b: float = 0.4,
        expand: bool = False,
        rm3: bool = False,
    ) -> None:
        if expand and rm3:
            raise RerankError("expand and rm3 are two ways to add terms to a query: choose one")
        self.index = index if isinstance(index, Index) else Index(index)
        self.reranker, self.expand = reranker or Reranker(), expand
        self.bm25 = BM25(self.index, k1, b)
        self._first_stage = RM3(self.bm25) if rm3 else self.bm25

    def search(self, query: str, k: int = 10, reranker: Reranker | None = None) -> Ranking:
        """The best k. The whole depth is reranked however few are asked for, so k never changes the order."""
        reranker = reranker or self.reranker
        found, terms = self._retrieve(query, k, reranker)
        return replace(reranker.rerank(query, self.index.source, *found).top(k), added_terms=terms)

    def search_topics(
        self, topics: Mapping[str, str], k: int = 1000, processes: int = 1
    ) -> Iterator[tuple[str, Ranking]]:
        """Each topic's id and ranking, in order."""
        added: deque[list[str]] = deque()

        def candidates(query: str) -> Candidates:
            found, terms = self._retrieve(query, k, self.reranker)
            added.append(terms)
            return self.reranker.candidates(query, self.index.source, *found)

        rankings = self.reranker.rerank_many(map(candidates, topics.values()), processes)
        for topic, ranking in zip(topics, rankings, strict=True):
            yield topic, replace(ranking.top(k), added_terms=added.popleft())

    def _retrieve(self, query: str, k: int, reranker: Reranker) -> tuple[Found, list[str]]:
        """The first stage's rows and scores, and the terms that were added to the query."""
        wanted = reranker.first_stage_hits(k)
        checked_texts([query])
        if self.expand:
            wanted = max(wanted, SAMPLE)
        found = self._first_stage.search(query, wanted)
        terms = suggest_terms(reranker.rerank(query, self.index.source, *found)) if self.expand else []
        if terms:
            # Anserini weighs a word by how often the query has it.
            rows, scores = self.bm25.search(" ".join([query] * _QUERY_WEIGHT + terms), wanted)
            found = rows, scores / _QUERY_WEIGHT
        return found, terms
