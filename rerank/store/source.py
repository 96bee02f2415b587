"""Documents by row number, wherever they are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

import numpy as np

from rerank.formats import Document
from rerank.signals.models import Models


class Source(ABC):
    @abstractmethod
    def ids(self, rows: np.ndarray) -> list[str]: ...

    @abstractmethod
    def documents(self, rows: np.ndarray) -> list[Document]: ...

    @abstractmethod
    def row_of(self, id: str) -> int | None: ...

    def contents(self, rows: np.ndarray) -> list[str]:
        """What is searched and scored: the title, a new line and the text."""
        return [document.contents for document in self.documents(rows)]

    def signals(self, rows: np.ndarray, models: Models) -> dict[str, np.ndarray] | None:
        """The document signals, if they were stored under these models."""
        return None


class InMemory(Source):
    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = list(documents)
        self._rows = {document.id: row for row, document in enumerate(self._documents)}

    def ids(self, rows: np.ndarray) -> list[str]:
        return [self._documents[row].id for row in rows.tolist()]

    def documents(self, rows: np.ndarray) -> list[Document]:
        return [self._documents[row] for row in rows.tolist()]

    def row_of(self, id: str) -> int | None:
        return self._rows.get(id)
