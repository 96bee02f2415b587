"""Documents by row number, wherever they are kept."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from rerank.formats import Document
from rerank.signals.models import Models


class Source(ABC):
    @abstractmethod
    def ids(self, rows: np.ndarray) -> list[str]: ...

    @abstractmethod
    def documents(self, rows: np.ndarray) -> list[Document]: ...

    @abstractmethod
    def find(self, ids: Sequence[str]) -> np.ndarray:
        """The row of each id, or -1."""

    def contents(self, rows: np.ndarray) -> list[str]:
        """What is searched and scored: the title, a new line and the text."""
        return [document.contents for document in self.documents(rows)]

    def signals(self, rows: np.ndarray, models: Models) -> dict[str, np.ndarray] | None:
        """The document signals, if they were stored under these models."""
        return None


class InMemory(Source):
    def __init__(self, documents: Iterable[Document], signals: dict[str, np.ndarray] | None = None) -> None:
        self._documents, self._signals = list(documents), signals

    def ids(self, rows: np.ndarray) -> list[str]:
        return [self._documents[row].id for row in rows.tolist()]

    def documents(self, rows: np.ndarray) -> list[Document]:
        return [self._documents[row] for row in rows.tolist()]

    def find(self, ids: Sequence[str]) -> np.ndarray:
        return np.array([self._rows.get(id, -1) for id in ids], np.int64)

    def signals(self, rows: np.ndarray, models: Models) -> dict[str, np.ndarray] | None:
        return self._signals and {name: values[rows] for name, values in self._signals.items()}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {document.id: row for row, document in enumerate(self._documents)}
