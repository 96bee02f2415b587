"""Test the word model on words whose ratings it has not seen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import kendalltau, pearsonr

from rerank.training.words.material import Material
from rerank.training.words.model import MEMBERS, predict_expressions, predict_words
from rerank.training.words.ratings import folds


@dataclass(frozen=True)
class Accuracy:
    count: int
    r: float
    tau: float
    rmse: float

    @classmethod
    def of(cls, predicted: pd.Series, rated: pd.Series) -> "Accuracy":
        """Over the entries of `rated`, all of which `predicted` must have."""
        predicted = predicted.loc[rated.index]
        r, tau = pearsonr(predicted, rated).statistic, kendalltau(predicted, rated).statistic
        return cls(len(rated), float(r), float(tau), float(np.sqrt(np.mean((predicted - rated) ** 2))))

    def __str__(self) -> str:
        return f"r {self.r:.3f}, tau {self.tau:.3f}, RMSE {self.rmse:.3f} on {self.count:,} entries"


def predict_without(
    material: Material, ratings: pd.DataFrame, test: pd.Index, members: int = MEMBERS
) -> pd.DataFrame:
    """Predictions from a fit that had no rating, of any kind, for `test` or its inflections.

    All words are predicted, and all expressions too if `test` has any.
    """
    training = ratings.drop(material.with_inflections(test), errors="ignore")
    words = predict_words(material, training, members)
    if not test.str.contains(" ").any():
        return words
    return pd.concat([words, predict_expressions(material, training, words, members)])


def cross_validate(material: Material, ratings: pd.DataFrame, rated: pd.Series) -> Accuracy:
    """How well concreteness is predicted for the entries of `rated`, in five folds of one network each."""
    fold = folds(len(rated))
    tests = [rated.index[fold == number] for number in np.unique(fold)]
    parts = [predict_without(material, ratings, test, members=1).concreteness.loc[test] for test in tests]
    return Accuracy.of(pd.concat(parts), rated)
