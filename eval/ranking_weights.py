"""Chooses the default weights for each kind of relevance on TREC DL 2019.

A peak on 43 queries is mostly luck. So the choice is the smallest weights that reach their goals in 90% of
resamples of the queries, since they risk the least relevance; failing that, those that do so most often.
"""

import numpy as np

from eval import ranking_data as data
from rerank.evaluation.tuning import Blends, grid_of, held_out_choices
from rerank.ranking.relevance import RELEVANCE

# Concrete nDCG@10 against BM25, the same against weights of 0, and relevance nDCG@10 against BM25.
GOALS = {"first-stage": (1.05, 1.05, 1.0), "learned": (1.13, 1.04, 1.03), "cross-encoder": (1.5, 1.08, 1.35)}
# DL 2019 holds few menus, so it cannot show how much readability it takes to keep them down.
LEAST_READABILITY = {"first-stage": 0.2, "learned": 0.2, "cross-encoder": 0.05}
ENOUGH = 0.9
SMALLER = (0, 0.05, 0.1, 0.2, 0.3, 0.5)
GRID = grid_of(
    {
        "concreteness": (0, 0.25, 0.4, 0.5, 0.6, 0.75, 1, 1.25, 1.5),
        "readability": SMALLER,
        "comprehensibility": SMALLER,
    }
)
RESAMPLES, FOLDS, REPEATS = 1000, 5, 10


class Study:
    """One kind of relevance under every row of `GRID`. Arrays of values are by row and query."""

    def __init__(self, kind: str, blends: Blends, more_measures: tuple[str, ...] = ()) -> None:
        self.kind, self.blends = kind, blends
        measures = [data.RELEVANT, data.CONCRETE, *more_measures]
        judge = data.evaluator(data.DL19, measures)
        self.values = dict(zip(measures, blends.measured(judge, GRID), strict=True))
        self.bm25 = {
            measure: np.array([found.get(topic, np.nan) for topic in blends.ids])
            for measure, found in judge.per_query(data.material(data.DL19)[0]).items()
        }

    def ratios(self, concrete: np.ndarray, relevant: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The three ratios of `GOALS`, with each query counted so many times."""
        pairs = [
            (concrete, self.bm25[data.CONCRETE]),
            (concrete, self.values[data.CONCRETE][0]),
            (relevant, self.bm25[data.RELEVANT]),
        ]
        return np.array([(ours @ counts) / (theirs @ counts) for ours, theirs in pairs])

    def chances(self, queries: np.ndarray) -> np.ndarray:
        """For each row, the share of resamples in which it reaches all three goals."""
        ratios = self.ratios(self.values[data.CONCRETE], self.values[data.RELEVANT], resamples(queries))
        return (ratios >= np.reshape(GOALS[self.kind], (3, 1, 1))).all(axis=0).mean(axis=1)

    def choose(self, queries: np.ndarray) -> int:
        allowed = (GRID > 0).all(axis=1) & (GRID[:, 1] >= LEAST_READABILITY[self.kind])
        return int(np.where(allowed, self.chances(queries).clip(max=ENOUGH), -1).argmax())

    def held_out_rows(self) -> np.ndarray:
        """By repeat and query: the row that was chosen without that query's fold."""
        queries = len(self.blends.ids)
        return np.array([held_out_choices(self.choose, queries, FOLDS, seed) for seed in range(REPEATS)])


def resamples(queries: np.ndarray) -> np.ndarray:
    """How often each of the masked queries is drawn, by query and resample."""
    return (
        np.random.default_rng(0)
        .multinomial(queries.sum(), queries / queries.sum(), RESAMPLES)
        .T.astype(float)
    )


def main() -> None:
    rows = []
    for kind in GOALS:
        if blends := data.blends(data.DL19, kind):
            study, queries = Study(kind, blends), np.ones(len(blends.ids), bool)
            best, shipped = study.choose(queries), list(RELEVANCE[kind].weights.values())
            rows.append([kind, GRID[best].tolist(), f"{study.chances(queries)[best]:.0%}", shipped])
    data.show(
        ["relevance", "concreteness, readability, comprehensibility", "reaches its goals", "shipped"], rows
    )


if __name__ == "__main__":
    main()
