"""Finds the blend's weights from judgments, and says by cross-validation what they are worth."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path

import numpy as np

from rerank.errors import RerankError
from rerank.evaluation.evaluator import Evaluator
from rerank.evaluation.measures import View
from rerank.evaluation.results import Evaluation
from rerank.formats import Document, Run
from rerank.ranking.candidates import SIGNALS
from rerank.ranking.reranker import Reranker
from rerank.ranking.rescoring import rescore
from rerank.ranking.results import Ranking
from rerank.ranking.settings import write_settings
from rerank.retrieval.index import Index

type Levels = Mapping[str, Sequence[float]]

LEVELS: Levels = dict.fromkeys(SIGNALS, (0, 0.1, 0.25, 0.5, 1, 2)) | {
    "concreteness": (0, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3)
}
FIRST_STAGE, ZERO, START, TUNED = "first stage", "weights of 0", "untuned", "tuned, held out"


class Blends:
    """Each query's relevance and signals, worked out once, to be blended under any weights."""

    def __init__(self, rankings: Iterable[tuple[str, Ranking]]) -> None:
        """`rankings` come from a reranker with every weight at 1."""
        self.ids: dict[str, np.ndarray] = {}
        self.parts: dict[str, np.ndarray] = {}
        for topic, ranking in rankings:
            self.ids[topic] = np.array(ranking.ids, object)[np.argsort(ranking.order)]
            self.parts[topic] = np.array([ranking.parts[name] for name in ("relevance", *SIGNALS)])

    @classmethod
    def of(
        cls,
        run: Run,
        topics: Mapping[str, str],
        documents: str | Path | Iterable[Document] | Index,
        reranker: Reranker,
        processes: int = 1,
    ) -> "Blends":
        return cls(rescore(run, topics, documents, _with_weights(reranker, np.ones(len(SIGNALS))), processes))

    def order(self, topic: str, weights: Sequence[float] | np.ndarray) -> np.ndarray:
        """The head's positions, best first."""
        return np.argsort(-(np.append(1, weights) @ self.parts[topic]), kind="stable")

    def run(self, weights: Sequence[float] | np.ndarray, hits: int | None = None) -> Run:
        """`weights` are in the order of `SIGNALS`: one row for all queries, or one for each."""
        run = {}
        for topic, row in zip(self.ids, np.broadcast_to(weights, (len(self.ids), len(SIGNALS))), strict=True):
            ids, head = self.ids[topic], self.order(topic, row)
            ranked = [*ids[head[:hits]], *ids[len(head) : hits]]
            run[topic] = dict(zip(ranked, count(0.0, -1.0), strict=False))
        return run

    def measured(self, evaluator: Evaluator, grid: np.ndarray) -> np.ndarray:
        """Values by measure, row of weights and query; NaN where a measure leaves a query out."""
        cutoffs = [
            None if each.view is View.ORDER or each.metric.params.get("judged_only") else each.cutoff
            for each in evaluator.measures
        ]
        hits = None if None in cutoffs else max(filter(None, cutoffs))
        rows = (evaluator.per_query(self.run(weights, hits)).values() for weights in grid)
        values = [[[found.get(topic, np.nan) for topic in self.ids] for found in row] for row in rows]
        return np.array(values).transpose(1, 0, 2)


def grid_of(levels: Levels) -> np.ndarray:
    """Every combination, the smallest first, so that a weight that earns nothing stays small."""
    rows = sorted(
        product(*(sorted(set(levels[name])) for name in SIGNALS)), key=lambda row: sum(map(abs, row))
    )
    return np.array(rows, np.float64)


def held_out_choices(
    choose: Callable[[np.ndarray], int], queries: int, folds: int, seed: int = 0
) -> np.ndarray:
    """For each query, what `choose` picks from a mask of the queries in the other folds."""
    fold = np.random.default_rng(seed).permutation(queries) % folds
    return np.array([choose(fold != each) for each in range(folds)])[fold]


@dataclass(frozen=True)
class Tuning:
    reranker: Reranker
    """With the weights that are best on all the queries."""
    evaluation: Evaluation
    """Its tuned run ranks each query with weights that were chosen without it."""
    max_loss: float
    folds: int

    def save(self, path: str | Path) -> None:
        """Write the settings for `Reranker.load` and `--settings`."""
        goal, *kept = (measure.key for measure in self.evaluation.measures)
        tuning = {
            "maximised": goal,
            "kept": kept,
            "max_loss": self.max_loss,
            "queries": len(self.evaluation.queries),
            "folds": self.folds,
            "means": {
                run: {key: None if np.isnan(mean) else round(mean, 4) for key, mean in means.items()}
                for run, means in self.evaluation.means.items()
            },
        }
        write_settings(path, self.reranker.settings, self.reranker.models, tuning=tuning)


def tune(
    run: Run,
    topics: Mapping[str, str],
    documents: str | Path | Iterable[Document] | Index,
    evaluator: Evaluator,
    reranker: Reranker | None = None,
    *,
    max_loss: float = 0.02,
    levels: Levels | None = None,
    folds: int = 5,
    processes: int = 1,
) -> Tuning:
    """Maximise the evaluator's first measure, while each further one loses at most the share `max_loss`.

    Loss is against the same relevance with weights of 0. `levels` gives the weights to try for any signal;
    `reranker` gives every other setting.
    """
    start = reranker or Reranker()
    if not start.depth:
        raise RerankError(
            "at depth 0 nothing is reranked, so there is nothing to tune: give a depth of 2 or more"
        )
    if not (0 <= max_loss <= 1 and folds >= 2):
        raise RerankError(f"tuning takes a loss from 0 to 1 and 2 or more folds, not {max_loss} and {folds}")
    for name, tried in (levels or {}).items():
        if name not in SIGNALS or not len(tried):
            raise RerankError(
                f"levels holds one or more weights for any of {', '.join(SIGNALS)}, not for {name!r}"
            )
    # This refuses judgments that do not belong to the run before anything slow starts.
    first = evaluator.evaluate({FIRST_STAGE: run})
    judged = {topic: run[topic] for topic in first.queries if run.get(topic)}
    if len(judged) < folds:
        raise RerankError(f"the run has {len(judged)} judged queries, too few for {folds} folds: judge more")

    blends = Blends.of(judged, topics, documents, start, processes)
    grid = grid_of({name: [*LEVELS[name], start.weights[name]] for name in SIGNALS} | dict(levels or {}))
    zero = np.zeros(len(SIGNALS))
    values = blends.measured(evaluator, np.vstack([zero, grid]))
    values *= np.array([first.direction(measure) for measure in evaluator.measures])[:, None, None]

    def shortfalls_and_goals(queries: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chosen = values[:, :, queries]
        means = (np.nansum(chosen, axis=2) / np.isfinite(chosen).sum(axis=2).clip(min=1)).round(12)
        floors = means[1:, :1] - max_loss * np.abs(means[1:, :1])
        return (floors - means[1:, 1:]).clip(min=0).sum(axis=0), means[0, 1:]

    def choose(queries: np.ndarray) -> int:
        shortfalls, goals = shortfalls_and_goals(queries)
        return int(np.lexsort((-goals, shortfalls))[0])

    everything = np.ones(len(judged), bool)
    best = choose(everything)
    if shortfalls_and_goals(everything)[0][best]:
        raise RerankError(
            f"all of the weights tried lose more than {max_loss:.1%}: fix fewer, or raise --max-loss"
        )
    runs = {
        FIRST_STAGE: judged,
        ZERO: blends.run(zero),
        START: blends.run(list(start.weights.values())),
        TUNED: blends.run(grid[held_out_choices(choose, len(judged), folds)]),
    }
    return Tuning(
        _with_weights(start, grid[best]), evaluator.evaluate(runs, baseline=FIRST_STAGE), max_loss, folds
    )


def _with_weights(reranker: Reranker, weights: np.ndarray) -> Reranker:
    changes = dict(zip(SIGNALS, weights.tolist(), strict=True))
    return Reranker(**reranker.settings | changes, models=reranker.models)
