"""Two support vector regressions, for perceivability and imageability, and their mean (equation 3)."""

import numpy as np
import pandas as pd
from sklearn.svm import SVR, LinearSVR

from rerank.errors import RerankError

QUALITIES = ["perceivability", "imageability"]


def standard_svr(kernel: str, features: int) -> SVR | LinearSVR:
    """An SVR with nothing tuned: scikit-learn's defaults for `rbf`, and SVMlight's for `linear`."""
    if kernel == "rbf":
        return SVR()
    if kernel == "linear":  # C is 1 over the mean x·x, which for standardised features is their number.
        return LinearSVR(epsilon=0.1, C=1 / features, tol=1e-2, max_iter=100_000, random_state=0)
    raise RerankError(f"the kernel is rbf or linear, not {kernel!r}")


def fit_and_predict(known: np.ndarray, ratings: np.ndarray, wanted: np.ndarray, kernel: str) -> np.ndarray:
    """Fit ratings from 0 to 1 to the features `known`, and predict for those `wanted`."""
    mean, spread = known.mean(axis=0), known.std(axis=0)
    spread[np.ptp(known, axis=0) == 0] = np.inf  # A feature that never varies teaches nothing.
    level = ratings.mean()  # liblinear would shrink the intercept as if it were a weight.
    svr = standard_svr(kernel, known.shape[1]).fit((known - mean) / spread, ratings - level)
    return svr.predict((wanted - mean) / spread) + level


def out_of_fold(features: np.ndarray, ratings: np.ndarray, fold: np.ndarray, kernel: str) -> np.ndarray:
    """Each row's prediction from a fit to the other folds."""
    predicted = np.zeros(len(ratings))
    for number in np.unique(fold):
        test = fold == number
        predicted[test] = fit_and_predict(features[~test], ratings[~test], features[test], kernel)
    return predicted


def predict(features: pd.DataFrame, rated: pd.DataFrame, kernel: str) -> pd.DataFrame:
    """The three scores of every row of `features`, from a fit to the nouns of `rated`."""
    known, wanted = features.loc[rated.index].to_numpy(), features.to_numpy()
    scores = {name: fit_and_predict(known, rated[name].to_numpy(), wanted, kernel) for name in QUALITIES}
    return with_concreteness(pd.DataFrame(scores, features.index))


def cross_validated(features: pd.DataFrame, rated: pd.DataFrame, kernel: str) -> pd.DataFrame:
    """The three scores of the nouns of `rated`, each from a fit without its `fold`."""
    known, fold = features.loc[rated.index].to_numpy(), rated.fold.to_numpy()
    scores = {name: out_of_fold(known, rated[name].to_numpy(), fold, kernel) for name in QUALITIES}
    return with_concreteness(pd.DataFrame(scores, rated.index))


def with_concreteness(scores: pd.DataFrame) -> pd.DataFrame:
    return scores.assign(concreteness=scores[QUALITIES].mean(axis=1))
