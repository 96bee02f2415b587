"""Fits boosted trees, and cross-validates any model by group."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

_REPEATABLE = {
    "objective": "regression",
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "seed": 0,
}


def fit_trees(features: dict[str, np.ndarray], labels: np.ndarray, **settings: Any) -> np.ndarray:
    """The model as `Trees` takes it. `settings` are LightGBM's."""
    import lightgbm

    table = lightgbm.Dataset(
        np.array(list(features.values()), np.float32).T, labels, feature_name=list(features)
    )
    booster = lightgbm.train(_REPEATABLE | {"verbose": -1} | settings, table)
    return np.frombuffer(booster.model_to_string().encode(), np.uint8)


def out_of_fold(
    fit_and_predict: Callable[[np.ndarray, np.ndarray], np.ndarray], groups: Sequence[str], folds: int = 5
) -> np.ndarray:
    """A prediction for each item, from a model that saw nothing of its group."""
    from sklearn.model_selection import GroupKFold

    predictions = np.zeros(len(groups))
    for train, test in GroupKFold(folds, shuffle=True, random_state=0).split(
        predictions, groups=np.array(groups)
    ):
        predictions[test] = fit_and_predict(train, test)
    return predictions
