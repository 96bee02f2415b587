"""Section 4.3: do concrete nouns share sentences with concrete nouns? Figures 1 and 2."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from eval.tanaka import published
from eval.tanaka.output import save, show
from rerank.training.tanaka import CountFiles
from rerank.training.tanaka.cooccurrence import shared_sentences
from rerank.training.tanaka.model import QUALITIES
from rerank.training.words import mrc_nouns

PERCENTS = range(5, 55, 5)


def jaccard(shared: np.ndarray) -> np.ndarray:
    """Sentences with both terms over sentences with either. A term is not paired with itself: that is NaN."""
    alone = shared.diagonal()
    coefficients = shared / np.maximum(alone[:, None] + alone - shared, 1)
    np.fill_diagonal(coefficients, np.nan)
    return coefficients


def by_share(coefficients: np.ndarray, ratings: np.ndarray) -> pd.DataFrame:
    """The mean coefficient within and between the highest and the lowest x% of the terms."""
    order = np.argsort(ratings, kind="stable")
    rows = {}
    for percent in PERCENTS:
        size = len(order) * percent // 100
        low, high = order[:size], order[-size:]
        sets = {"high-high": (high, high), "low-low": (low, low), "high-low": (high, low)}
        rows[percent] = {name: np.nanmean(coefficients[np.ix_(*pair)]) for name, pair in sets.items()}
    return pd.DataFrame(rows).T.rename_axis("x%")


def study() -> None:
    nouns = mrc_nouns()
    coefficients = jaccard(shared_sentences(CountFiles().texts(), list(nouns.index)).toarray())
    for number, quality in enumerate(QUALITIES, 1):
        means = by_share(coefficients, nouns[quality].to_numpy())
        ratios = means[list(published.JACCARD_RATIOS)].div(means["high-low"], axis=0)
        table = pd.concat({"mean Jaccard x 1,000": means * 1000, "over high-low": ratios}, axis=1)
        if quality == "perceivability":
            for name, ratio in published.JACCARD_RATIOS.items():
                table.loc[5, ("published", name)] = ratio
        show(f"Figure {number}: {quality}, in Wikipedia's sentences", table)

        figure = Figure(figsize=(6, 4), layout="constrained")
        axes = means.plot(ax=figure.subplots(), marker="o", ylim=(0, None), xticks=PERCENTS)
        axes.set(
            xlabel=f"x: the highest and lowest % of nouns by {quality}", ylabel="mean Jaccard coefficient"
        )
        save(figure, f"figure-{number}")
