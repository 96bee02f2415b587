"""Fits the model of Kanungo and Orr (2009) with the settings of their section 4."""

import lightgbm
import numpy as np
from sklearn.model_selection import GroupKFold, GroupShuffleSplit

from rerank.signals.models import Models
from rerank.signals.readability import paper_features
from rerank.training.snippets.rated import Rated
from rerank.training.trees import fit_trees

MOST_TREES = 3000
SETTINGS = {
    "learning_rate": 0.05,
    "num_leaves": 3,  # In R's gbm, which they used, an interaction depth of 2 is two splits a tree.
    "bagging_fraction": 0.5,
    "bagging_freq": 1,
    "min_data_in_leaf": 10,
}


def halves(rated: Rated) -> tuple[np.ndarray, np.ndarray]:
    """Their even split into training and test, made here by query."""
    return next(GroupShuffleSplit(1, test_size=0.5, random_state=0).split(rated.labels, groups=rated.groups))


def fit_kanungo(rated: Rated, openers: np.ndarray, models: Models) -> dict[str, np.ndarray]:
    """Grow 3,000 trees in each of 5 folds, and keep the number with the least held-out error."""
    features = paper_features(*rated.read(models))
    errors = lightgbm.cv(
        SETTINGS | {"objective": "regression", "deterministic": True, "num_threads": 1, "verbose": -1},
        lightgbm.Dataset(np.array(list(features.values()), np.float32).T, rated.labels),
        MOST_TREES,
        folds=GroupKFold(5, shuffle=True, random_state=0).split(rated.labels, groups=rated.groups),
    )["valid l2-mean"]
    best = int(np.argmin(np.array(errors))) + 1
    return {"trees": fit_trees(features, rated.labels, **SETTINGS, num_trees=best), "openers": openers}
