"""Pyserini's BM25, with the same ids, order and scores, but without its cost for each hit."""

import math
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.retrieval import jvm
from rerank.retrieval.index import Index
from rerank.retrieval.jvm import LOCK, java

_MOST_TERMS = 1 << 20
_HIT = "org.apache.lucene.search.ScoreDoc"


class BM25:
    def __init__(self, index: Index, k1: float = 0.9, b: float = 0.4) -> None:
        if not (0 <= k1 < math.inf and 0 <= b <= 1):
            raise RerankError(f"BM25 takes k1 of 0 or more and b from 0 to 1, not {k1} and {b}")
        self.index, self.k1, self.b = index, float(k1), float(b)
        with LOCK:
            searcher = java("org.apache.lucene.search.IndexSearcher")
            searcher.setMaxClauseCount(max(_MOST_TERMS, searcher.getMaxClauseCount()))
            self._searcher = searcher(index.lucene.reader)
            self._similarity = java("org.apache.lucene.search.similarities.BM25Similarity")(self.k1, self.b)
            self._analyzer = index.lucene.anserini.get_analyzer()
            self._generator = java("io.anserini.search.query.BagOfWordsQueryGenerator")()
            hits = jvm.field("org.apache.lucene.search.TopDocs", "scoreDocs")
            self._hits = jvm.function("Function", jvm.chain(hits, jvm.method("java.util.Arrays", "asList")))
            self._number = jvm.function("ToIntFunction", jvm.field(_HIT, "doc"))
            self._score = jvm.function("ToDoubleFunction", jvm.field(_HIT, "score"))

    def search(self, query: str, k: int, like: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """The index's rows and the scores of the top k, with ties in the order of their ids.

        `like` is one of Anserini's searchers, whose analyzer and scoring are then used.
        """
        k = min(int(k), self.index.lucene.size)
        wanted = k + k // 8 + 8
        with LOCK:
            self._searcher.setSimilarity(self._similarity if like is None else like.get_similarity())
            analyzer = self._analyzer if like is None else like.get_analyzer()
            parsed = self._generator.buildQuery("contents", analyzer, query.encode(errors="replace").decode())
            while True:
                hits = self._hits.apply(self._searcher.search(parsed, wanted))
                scores = np.array(hits.stream().mapToDouble(self._score).toArray(), np.float32)
                # Lucene breaks ties its own way, so the whole tie at the cut must be in hand.
                if len(scores) < wanted or scores[-1] < scores[k - 1]:
                    break
                wanted = min(wanted * 4, self.index.lucene.size + 1)
            numbers = np.array(hits.stream().mapToInt(self._number).toArray(), np.int64)
        rows = self.index.row_of_number[numbers]
        order = np.lexsort((self.index.id_order[rows], -scores))[:k]
        return rows[order], _as_anserini(scores[order])


def _as_anserini(scores: np.ndarray) -> np.ndarray:
    """Anserini's ScoreTiesAdjusterReranker, to the bit: round to four places, then step ties down by 1e-6."""
    rounded = (np.floor(scores.astype(np.float64) * 1e4 + 0.5) / 1e4).astype(np.float32)
    places, adjusted = np.arange(len(scores)), rounded
    while True:  # A step can make a tie with the next score, so repeat until nothing changes.
        is_clear = np.concatenate([[True], adjusted[:-1] - rounded[1:] > np.float32(1e-4)])
        steps = places - np.maximum.accumulate(places * is_clear[: len(places)])
        before, adjusted = adjusted, rounded - np.float32(1e-6) * steps.astype(np.float32)
        if np.array_equal(before, adjusted):
            return adjusted
