"""A Lucene index together with its signal store."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.retrieval.lucene import Lucene, commit_of
from rerank.store.folders import current
from rerank.store.signal_store import SignalStore
from rerank.store.source import Source

STORE = "signals"
"""The store's folder, inside the index's."""


class Index:
    """Without a store, texts come from Lucene and signals are computed as needed. Java starts on first use."""

    def __init__(self, folder: str | Path, signals: str | Path | None = None) -> None:
        self.folder = current(Path(folder))
        self.commit = commit_of(self.folder)
        store = current(Path(signals) if signals else self.folder / STORE)
        if signals and not store.exists():
            raise RerankError(
                f"there is no signal store at {signals}: make one with `rerank annotate --output`"
            )
        self.source = SignalStore(store) if store.exists() else _StoredFields(self.lucene)
        if self.source.commit != self.commit:
            raise RerankError(
                f"{folder} has changed since its signals were stored: run `rerank annotate` on it"
            )
        self.row_of_number = self.source.row_of_number

    @cached_property
    def lucene(self) -> Lucene:
        lucene = Lucene(self.folder)
        if lucene.commit != self.commit:
            raise RerankError(f"{self.folder} has changed since it was opened: open it again")
        return lucene

    @cached_property
    def id_order(self) -> np.ndarray:
        """Each row's place when ids are sorted."""
        places = np.zeros(max(len(self.source.rows_by_id), len(self.row_of_number)), np.int32)
        places[self.source.rows_by_id] = np.arange(len(self.source.rows_by_id))
        return places


def distinct_ids(lucene: Lucene) -> list[str | None]:
    """Pyserini indexes an id twice without a word, and then no run could tell the two apart."""
    ids = list(lucene.ids())
    for id, times in Counter(filter(None, ids)).most_common(1):
        if times > 1:
            raise RerankError(f"{lucene.folder} holds the id {id!r} {times} times: index each document once")
    return ids


class _StoredFields(Source):
    """Rows are Lucene's document numbers."""

    def __init__(self, lucene: Lucene) -> None:
        self._lucene, self.commit = lucene, lucene.commit
        self._ids = distinct_ids(lucene)
        self._rows = {id: row for row, id in enumerate(self._ids) if id}
        self.row_of_number = np.arange(lucene.size)
        self.rows_by_id = np.fromiter(map(self._rows.get, sorted(self._rows)), np.int32)

    def ids(self, rows: np.ndarray) -> list[str]:
        return [self._ids[row] for row in rows.tolist()]

    def documents(self, rows: np.ndarray) -> list[Document]:
        return self._lucene.documents(rows)

    def find(self, ids: Sequence[str]) -> np.ndarray:
        return np.array([self._rows.get(id, -1) for id in ids], np.int64)
