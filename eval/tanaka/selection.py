"""Section 4.2.1: the six backward eliminations of table 5, with the paper's linear kernel."""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
import pandas as pd
from scipy.stats import kendalltau

from eval.tanaka import published
from eval.tanaka.output import show
from eval.tanaka.terms import nouns_and_features
from rerank.training.tanaka.features import FEATURES
from rerank.training.tanaka.model import QUALITIES, out_of_fold

type Subset = tuple[str, ...]
type Measured = Callable[[Subset], dict[str, float]]


def measurer(features: pd.DataFrame, ratings: np.ndarray, fold: np.ndarray) -> Measured:
    """Each measure's mean over the folds, for a subset of features. The three eliminations share its fits."""

    @cache
    def measured(subset: Subset) -> dict[str, float]:
        predicted = out_of_fold(features[list(subset)].to_numpy(), ratings, fold, "linear")
        pairs = [(predicted[fold == number], ratings[fold == number]) for number in np.unique(fold)]
        values = [
            (np.corrcoef(x, y)[0, 1], kendalltau(x, y).statistic, np.sqrt(np.mean((x - y) ** 2)))
            for x, y in pairs
        ]
        return dict(zip(published.MEASURES, np.mean(values, axis=0).tolist(), strict=True))

    return measured


def eliminate(features: Subset, measured: Measured, measure: str) -> Iterator[tuple[str, float]]:
    """Each step's removed feature, the one least missed, and the measure without it."""
    best = min if measure == "rmse" else max
    yield "-", measured(features)[measure]
    while len(features) > 1:
        rest = {feature: tuple(other for other in features if other != feature) for feature in features}
        removed = best(rest, key=lambda feature: measured(rest[feature])[measure])
        features = rest[removed]
        yield removed, measured(features)[measure]
    yield features[0], np.nan


def study() -> None:
    nouns, features = nouns_and_features()
    for quality in QUALITIES:
        measured = measurer(
            features.set_axis(list(FEATURES), axis=1), nouns[quality].to_numpy(), nouns.fold.to_numpy()
        )
        columns = {}
        for measure in published.MEASURES:
            order, values = map(str.split, published.TABLE_5[quality, measure])
            theirs = zip(
                ["-", *(f"f{n}" for n in order)], [*(int(v) / 1000 for v in values), np.nan], strict=True
            )
            for whose, steps in (
                ("ours", eliminate(tuple(FEATURES), measured, measure)),
                ("published", theirs),
            ):
                columns[measure, whose] = [
                    f"{name} {value:.3f}".replace("nan", "    -") for name, value in steps
                ]
        show(
            f"Table 5, {quality}: each step's removed feature, and the measure without it",
            pd.DataFrame(columns),
        )
