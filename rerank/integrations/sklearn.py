"""scikit-learn transformers from texts to signals. They learn nothing in `fit`, and give NaN for a null."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from rerank.errors import RerankError
from rerank.signals.models import Models
from rerank.signals.scorer import Columns, Scorer


class _Signals(TransformerMixin, BaseEstimator):
    _names: tuple[str, ...]
    _inputs: tuple[str, ...] = ("text",)

    def __init__(self, models: str | None = None) -> None:
        """`models` is a folder, as `--models` takes."""
        self.models = models

    def _score(self, scorer: Scorer, *columns: list[str]) -> Columns:
        raise NotImplementedError

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> np.ndarray:
        import pandas as pd

        table = np.array(X, object)
        if table.ndim == 1:
            table = table[:, None] if len(table) else table.reshape(0, len(self._inputs))
        if table.shape[1:] != (len(self._inputs),):
            raise RerankError(
                f"{type(self).__name__} takes one row for each item, of: {', '.join(self._inputs)}"
            )
        table[pd.isna(table)] = ""
        columns = self._score(Scorer(Models(self.models) if self.models else None), *table.T.tolist())
        return np.column_stack([columns[name] for name in self._names])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self._names, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.string = False, True
        return tags


class WordSignals(_Signals):
    _names = ("concreteness", "perceivability", "imageability")

    def _score(self, scorer: Scorer, *columns: list[str]) -> Columns:
        return scorer.words(columns[0])


class DocumentSignals(_Signals):
    _names = ("concreteness", "concreteness_avg", "concreteness_max", "comprehensibility")

    def _score(self, scorer: Scorer, *columns: list[str]) -> Columns:
        return scorer.documents(columns[0])


class SnippetSignals(_Signals):
    """Takes two columns: the query and the snippet."""

    _names = ("readability",)
    _inputs = ("query", "text")

    def _score(self, scorer: Scorer, *columns: list[str]) -> Columns:
        return scorer.snippets(columns[1], columns[0])
