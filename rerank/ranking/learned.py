"""Learned relevance: a weighted sum of lexical evidence."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from rerank.ranking.blend import SAMPLE
from rerank.ranking.candidates import Candidates
from rerank.ranking.evidence import Features

_PASSAGE, _DOCUMENT = 50, 200  # Tokens.


def length_class(head: Candidates) -> float:
    """0 for a list of short passages, 1 for one of whole documents, and on a log scale between."""
    length = head.words.tokens.sizes[:SAMPLE].mean()
    return float(np.log(length.clip(_PASSAGE, _DOCUMENT) / _PASSAGE) / np.log(_DOCUMENT / _PASSAGE))


@dataclass(frozen=True)
class RelevanceModel:
    """Each feature has a weight for passages and one for documents; a list's `length_class` mixes the two."""

    features: list[str]
    passages: np.ndarray
    documents: np.ndarray

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        return cls(arrays["features"].tolist(), arrays["passages"], arrays["documents"])

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return {"features": np.array(self.features), "passages": self.passages, "documents": self.documents}

    def predict(self, features: Features, length_class: float) -> np.ndarray:
        """Log-odds of relevance, up to a constant."""
        weights = self.passages + length_class * (self.documents - self.passages)
        return (np.array([features[name] for name in self.features]) * weights[:, None]).sum(axis=0)
