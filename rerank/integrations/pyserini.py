"""Reranking for a LuceneSearcher that you already have."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.ranking.reranker import Reranker
from rerank.ranking.rescoring import rows_of
from rerank.ranking.results import Hit, Ranking
from rerank.retrieval.bm25 import BM25
from rerank.retrieval.index import STORE, Index
from rerank.retrieval.jvm import LOCK
from rerank.retrieval.lucene import read_stored
from rerank.signals.models import Models
from rerank.store.source import Source


class ScoredDoc:
    """Shaped as Pyserini's hit, with the new score. `hit` has the signals, the snippet and the move."""

    __slots__ = ("_place", "_ranking", "_searcher", "docid", "score")

    def __init__(self, docid: str, score: float, place: int, ranking: Ranking, searcher: Any) -> None:
        self.docid, self.score = docid, score
        self._place, self._ranking, self._searcher = place, ranking, searcher

    @property
    def hit(self) -> Hit:
        return self._ranking[self._place]

    @property
    def lucene_document(self) -> Any:
        with LOCK:
            return self._searcher.doc(self.docid).lucene_document()

    @property
    def lucene_docid(self) -> int:
        with LOCK:
            return self._searcher.index_reader.convert_collection_docid_to_internal_docid(self.docid)

    def __repr__(self) -> str:
        return f"ScoredDoc(docid={self.docid!r}, score={self.score})"


class RerankingSearcher:
    """Stands in for a LuceneSearcher: `search` and `batch_search` rerank, and all else passes through.

    Signals come from the index's store, or from `signals`; without one they are computed as needed.
    """

    def __init__(
        self, searcher: Any, reranker: Reranker | None = None, signals: str | Path | None = None
    ) -> None:
        self.searcher, self.reranker = searcher, reranker or Reranker()
        has_store = signals or Path(searcher.index_dir, STORE).exists()
        self._index = Index(searcher.index_dir, signals) if has_store else None
        self._bulk = BM25(self._index) if self._index else None

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "searcher"), name)

    def search(self, q: str, k: int = 10, *arguments: Any, **options: Any) -> list[ScoredDoc]:
        if not isinstance(q, str):
            raise RerankError("reranking needs the query's words: search, then call rerank(words, hits)")
        wanted = self.reranker.first_stage_hits(k)
        if self._bulk and not (arguments or options) and self._is_plain():
            found = self._bulk.search(q, wanted, like=self.searcher.object)
            return self._listed(self.reranker.rerank(q, self._bulk.index.source, *found).top(k))
        with LOCK:
            hits = self.searcher.search(q, wanted, *arguments, **options)
        return self.rerank(q, hits)[:k]

    def batch_search(
        self,
        queries: Sequence[str],
        qids: Sequence[str],
        k: int = 10,
        threads: int = 1,
        *arguments: Any,
        **options: Any,
    ) -> dict[str, list[ScoredDoc]]:
        """`threads` is not used: reranking holds the interpreter, so more of them only slow it."""
        found = (self.search(query, k, *arguments, **options) for query in queries)
        return dict(zip(qids, found, strict=True))

    def rerank(self, query: str, hits: Sequence[Any]) -> list[ScoredDoc]:
        """Rerank hits from any searcher over the same documents. Each has a `docid` and a `score`."""
        with LOCK:
            ids, scores = [hit.docid for hit in hits], [hit.score for hit in hits]
        source = _Hits(ids, self.searcher, self._index)
        return self._listed(self.reranker.rerank(query, source, np.arange(len(ids)), scores))

    def _is_plain(self) -> bool:
        """Whether the searcher would only run the query, which is done far faster in bulk."""
        searcher = self.searcher
        with LOCK:
            has_feedback = searcher.is_using_rm3() or searcher.is_using_rocchio()
        return type(searcher).__module__.startswith("pyserini.") and not has_feedback

    def _listed(self, ranking: Ranking) -> list[ScoredDoc]:
        hits = enumerate(zip(ranking.ids, ranking.scores.tolist(), strict=True))
        return [ScoredDoc(id, score, place, ranking, self.searcher) for place, (id, score) in hits]


class _Hits(Source):
    """Rows are places in a list of ids. Only those that the reranker asks for are looked up."""

    def __init__(self, ids: list[str], searcher: Any, index: Index | None) -> None:
        self._ids, self._searcher, self._store = ids, searcher, index.source if index else None

    def ids(self, rows: np.ndarray) -> list[str]:
        return [self._ids[row] for row in rows.tolist()]

    def find(self, ids: Sequence[str]) -> np.ndarray:
        return np.array([self._ids.index(id) if id in self._ids else -1 for id in ids], np.int64)

    def documents(self, rows: np.ndarray) -> list[Document]:
        if self._store:
            return self._store.documents(rows_of(self.ids(rows), self._store))
        with LOCK:
            stored = [self._searcher.object.doc(id) for id in self.ids(rows)]
            if missing := [id for id, each in zip(self.ids(rows), stored, strict=True) if each is None]:
                raise RerankError(
                    f"the index lacks the hit {missing[0]}: wrap a searcher over the same documents"
                )
            return [read_stored(each, self._searcher.index_dir) for each in stored]

    def signals(self, rows: np.ndarray, models: Models) -> dict[str, np.ndarray] | None:
        return self._store.signals(rows_of(self.ids(rows), self._store), models) if self._store else None
