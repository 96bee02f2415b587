"""The signal store: each document's id, text and signals, beside a Lucene index."""

import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.formats import Document
from rerank.signals.documents import DOCUMENT_MODELS
from rerank.signals.models import Models
from rerank.store.columns import MANIFEST, Columns, ColumnWriter
from rerank.store.source import Source


class StoreWriter(ColumnWriter):
    def __init__(self, folder: Path, models: Models) -> None:
        super().__init__(folder)
        self._models = models
        self._rows: dict[str, int] = {}
        self._signals: list[str] = []

    def add(self, documents: list[Document], signals: dict[str, np.ndarray]) -> None:
        contents = [document.contents.encode() for document in documents]
        self.append_strings("ids", [document.id.encode() for document in documents])
        self.append_strings("contents", contents)
        self.append("contents.crc32", np.fromiter(map(zlib.crc32, contents), np.uint32))
        self.append("title_lengths", np.array([len(document.title) for document in documents], np.int32))
        for name, values in signals.items():
            self.append(name, values)
        self._signals = list(signals)
        for row, document in enumerate(documents, len(self._rows)):
            if self._rows.setdefault(document.id, row) != row:
                raise RerankError(f"the id {document.id!r} comes twice: give each document its own")
            if document.id.split() != [document.id]:
                raise RerankError(
                    f"the id {document.id!r} is empty or has white space, which a run cannot carry"
                )

    def tie_to_index(self, commit: str, ids_by_number: Iterable[str | None]) -> None:
        """Finish, given the id of each Lucene document number (None for a deleted one)."""
        self.append(
            "row_of_number", np.fromiter((self._rows[id] if id else -1 for id in ids_by_number), np.int32)
        )
        self.append("rows_by_id", np.fromiter(map(self._rows.get, sorted(self._rows)), np.int32))
        self.finish(
            lucene_commit=commit, models=self._models.fingerprint(*DOCUMENT_MODELS), signals=self._signals
        )


class SignalStore(Source):
    def __init__(self, folder: Path) -> None:
        # Texts are checked one by one as they are read: all of them would take too long.
        self._columns = columns = Columns(folder, unchecked=("contents",))
        try:
            self.commit, self._models, self._signals = (
                columns.manifest[fact] for fact in ("lucene_commit", "models", "signals")
            )
        except KeyError as error:
            raise columns.damaged() from error
        self.row_of_number, self.rows_by_id = columns["row_of_number"], columns["rows_by_id"]

    def ids(self, rows: np.ndarray) -> list[str]:
        return list(map(bytes.decode, self._columns.strings("ids", rows)))

    def contents(self, rows: np.ndarray) -> list[str]:
        contents = self._columns.strings("contents", rows)
        if list(map(zlib.crc32, contents)) != self._columns["contents.crc32"][rows].tolist():
            raise self._columns.damaged()
        return list(map(bytes.decode, contents))

    def documents(self, rows: np.ndarray) -> list[Document]:
        fields = zip(
            self.ids(rows), self.contents(rows), self._columns["title_lengths"][rows].tolist(), strict=True
        )
        return [
            Document(id, contents[title + bool(title) :], contents[:title]) for id, contents, title in fields
        ]

    def find(self, ids: Sequence[str]) -> np.ndarray:
        """One binary search for all the ids at once."""
        wanted = np.array([id.encode() for id in ids], bytes)
        characters, offsets = self._columns["ids"], self._columns["ids.offsets"]
        places, span = np.zeros(len(ids), np.int64), len(self.rows_by_id)
        while half := span // 2:
            rows = self.rows_by_id[places + half - 1]
            spots = offsets[rows, None] + np.arange(wanted.itemsize)
            stored = characters.take(spots, mode="clip") * (spots < offsets[rows + 1, None])
            places += half * (stored.view(wanted.dtype)[:, 0] < wanted)
            span -= half
        rows = self.rows_by_id[places].astype(np.int64)
        return np.where(list(map(str.__eq__, ids, self.ids(rows))), rows, -1)

    def signals(self, rows: np.ndarray, models: Models) -> dict[str, np.ndarray] | None:
        if models.fingerprint(*DOCUMENT_MODELS) != self._models:
            return None
        return {name: self._columns[name][rows] for name in self._signals}


def check_is_store(folder: Path) -> None:
    """Refuse to replace a folder that holds anything else."""
    names = [path.name for path in folder.iterdir()]
    is_store = MANIFEST in names or "ids.offsets.bin" in names
    if names and not (is_store and all(name == MANIFEST or name.endswith(".bin") for name in names)):
        raise RerankError(
            f"{folder} holds files that are no part of a signal store: move them, or name another folder"
        )
