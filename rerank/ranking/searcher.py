"""The search pipeline: BM25, then the reranker."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.ranking.blend import SAMPLE
from rerank.ranking.reranker import Reranker
from rerank.ranking.results import Ranking
from rerank.retrieval.bm25 import BM25
from rerank.retrieval.index import Index
from rerank.text.batches import checked_texts, in_threads


class Searcher:
    """Searches an index that `build_index` or Pyserini built. One may serve many threads."""

    def __init__(
        self, index: str | Path | Index, reranker: Reranker | None = None, *, k1: float = 0.9, b: float = 0.4
    ) -> None:
        self.index = index if isinstance(index, Index) else Index(index)
        self.reranker = reranker or Reranker()
        self.bm25 = BM25(self.index, k1, b)

    def search(self, query: str, k: int = 10, reranker: Reranker | None = None) -> Ranking:
        """The best k. The whole depth is reranked however few are asked for, so k never changes the order."""
        reranker = reranker or self.reranker
        return reranker.rerank(query, self.index.source, *self._retrieve(query, k, reranker)).top(k)

    def search_topics(
        self, topics: Mapping[str, str], k: int = 1000, threads: int = 1
    ) -> Iterator[tuple[str, Ranking]]:
        """Each topic's id and ranking, in order."""

        def rerank(found: tuple[str, np.ndarray, np.ndarray]) -> tuple[str, Ranking]:
            topic, rows, scores = found
            return topic, self.reranker.rerank(topics[topic], self.index.source, rows, scores).top(k)

        found = ((topic, *self._retrieve(query, k, self.reranker)) for topic, query in topics.items())
        return in_threads(rerank, found, threads)

    def _retrieve(self, query: str, k: int, reranker: Reranker) -> tuple[np.ndarray, np.ndarray]:
        if k < 1:
            raise RerankError(f"ask for at least one hit, not {k}")
        checked_texts([query])
        return self.bm25.search(query, max(k, reranker.depth, SAMPLE) if reranker.depth else k)
