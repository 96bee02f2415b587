"""Sections 4.1 and 4.2: tables 1 to 4, on the MRC nouns and the paper's scale of 0 to 1."""

from functools import cache

import pandas as pd

from eval.tanaka import published
from eval.tanaka.output import beside, show
from rerank.training.tanaka import CountFiles
from rerank.training.tanaka.features import term_features
from rerank.training.tanaka.model import cross_validated
from rerank.training.words import Accuracy, mrc_nouns


@cache
def nouns_and_features() -> tuple[pd.DataFrame, pd.DataFrame]:
    nouns = mrc_nouns()
    return nouns, term_features(list(nouns.index), CountFiles())


def statistics(scores: pd.DataFrame) -> pd.DataFrame:
    return scores[published.SCORES].agg(published.STATISTICS).T


def accuracy(predicted: pd.DataFrame, nouns: pd.DataFrame) -> pd.DataFrame:
    rows = [Accuracy.of(predicted[name], nouns[name]) for name in published.SCORES]
    return pd.DataFrame(rows, published.SCORES)[published.MEASURES]


def study() -> None:
    nouns, features = nouns_and_features()
    show(
        f"Table 1: ratings of {len(nouns):,} nouns (published: {published.NOUNS:,}); the two qualities "
        f"correlate at r {nouns.perceivability.corr(nouns.imageability):.3f} ({published.R_OF_QUALITIES})",
        beside(statistics(nouns), published.TABLE_1),
    )

    fits = {
        "ours, RBF (shipped)": cross_validated(features, nouns, "rbf"),
        "ours, linear": cross_validated(features, nouns, "linear"),
    }
    tables = {name: accuracy(predicted, nouns) for name, predicted in fits.items()}
    show("Table 2: accuracy, 5 folds", pd.concat(tables | {"published": published.TABLE_2}, axis=1))
    tables = {name: statistics(predicted) for name, predicted in fits.items()}
    show("Table 3: the held-out predictions", pd.concat(tables | {"published": published.TABLE_3}, axis=1))

    lines = []
    for name, scores in fits["ours, RBF (shipped)"].items():
        for end, extremes in ("largest", scores.nlargest(10)), ("smallest", scores.nsmallest(10)):
            theirs = published.TABLE_4.get(f"{end} {name}", "(not at hand)")
            lines += [f"{end} {name}", f"  ours       {' '.join(extremes.index)}", f"  published  {theirs}"]
    show("Table 4: the ends of the held-out predictions (RBF)", "\n".join(lines))
