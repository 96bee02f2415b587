"""What relevance and each signal add when reranking BM25's top 100 on TREC DL 2019.

Learned relevance has seen nothing of DL 2019, and each query's weights are chosen on other queries.
With --test: relevance on DL 2020, under the shipped defaults.
"""

import sys

import numpy as np

from eval import ranking_data as data
from eval.ranking_weights import GOALS, GRID, Study, resamples
from rerank import Reranker, Scorer, rescore
from rerank.ranking.candidates import SIGNALS
from rerank.ranking.relevance import RELEVANCE

READABLE = "readable"
COLUMNS = {
    data.RELEVANT: "relevance nDCG@10",
    data.CONCRETE: "concrete nDCG@10",
    data.EASY: "comprehensible nDCG@10",
    "concreteness:Mean@10": "mean concreteness label",
    READABLE: "snippet readability",
}
ROW_OF = {tuple(weights): row for row, weights in enumerate(GRID.tolist())}


def shown_readability() -> dict[str, np.ndarray]:
    """The predicted readability of the snippet that each candidate would be shown with, in BM25's order."""
    scorer, found = Scorer(), {}
    for topic, ranking in rescore(*data.material(data.DL19), Reranker(depth=0)):
        texts = [snippet.text for snippet in ranking.candidates.snippets]
        found[topic] = scorer.snippets(texts, ranking.candidates.query)["readability"]
    return found


def held_out(study: Study, rows: np.ndarray, signals: int = len(SIGNALS)) -> dict[str, np.ndarray]:
    """Each query's values, as a mean over repeats, with only the first few signals switched on."""
    kept = np.array([ROW_OF[tuple(weights * (np.arange(len(SIGNALS)) < signals))] for weights in GRID])[rows]
    return {name: np.take_along_axis(values, kept, 0).mean(axis=0) for name, values in study.values.items()}


def steps(study: Study, rows: np.ndarray) -> list[list[str]]:
    """Each line is compared with the one above it, and a kind of relevance with BM25."""
    lines, before = [], study.bm25
    for signals, step in enumerate([f"**{study.kind}**", *(f"+ {name}" for name in SIGNALS)]):
        values = held_out(study, rows, signals)
        if study.kind == "first-stage" and not signals:
            lines.append(["**BM25**", *(np.nanmean(values[name]) for name in COLUMNS)])
        else:
            lines.append([step, *(data.change(values[name], before[name]) for name in COLUMNS)])
        before = values
    return lines


def ratios(study: Study, values: dict[str, np.ndarray]) -> list[str]:
    everything = np.ones(len(study.blends.ids))
    pair = values[data.CONCRETE], values[data.RELEVANT]
    lows, highs = np.percentile(study.ratios(*pair, resamples(everything)), [2.5, 97.5], axis=1)
    found = zip(study.ratios(*pair, everything), lows, highs, strict=True)
    return [f"{ratio:.3f} ({low:.2f} to {high:.2f})" for ratio, low, high in found]


def average_precision(defaults: dict[str, dict]) -> None:
    """Under the default weights, which were chosen on these queries."""
    runs = {"BM25": data.material(data.DL19)[0]} | defaults
    measures = ["concreteness:AP", "concreteness-order:AP"]
    at_3, at_4 = (
        data.evaluator(data.DL19, ["AP", *measures], label_threshold=at).evaluate(runs) for at in (3, 4)
    )
    rows = [[run, *at_3.means[run].values(), *(at_4.means[run][key] for key in measures)] for run in runs]
    rows.append(["a random order", "", "", at_3.random[measures[1]], "", at_4.random[measures[1]]])
    data.show(["default weights", "AP", *(f"{key}, {at} or more" for at in (3, 4) for key in measures)], rows)


def development() -> None:
    readability = shown_readability()
    lines, goals, adapted, defaults = [], [], [], {}
    for kind, goal in GOALS.items():
        if not (blends := data.blends(data.DL19, kind)):
            continue
        study = Study(kind, blends, tuple(COLUMNS)[2:-1])
        study.bm25[READABLE] = np.array([np.nanmean(readability[topic][:10]) for topic in blends.ids])
        study.values[READABLE] = np.array(
            [
                [np.nanmean(readability[topic][blends.order(topic, row)[:10]]) for topic in blends.ids]
                for row in GRID
            ]
        )
        rows = study.held_out_rows()
        fixed = held_out(study, rows)
        defaults[kind] = blends.run(list(RELEVANCE[kind].weights.values()))
        lines += steps(study, rows)
        shipped = held_out(study, np.array([[ROW_OF[tuple(RELEVANCE[kind].weights.values())]]]))
        goals.append([f"**{kind}**, goal", *map(str, goal)])
        goals += [["cross-validated", *ratios(study, fixed)], ["default weights", *ratios(study, shipped)]]
        for adaptive in (-1, 1):
            other = Study(kind, data.blends(data.DL19, kind, adaptive))
            values = held_out(other, other.held_out_rows())
            adapted.append([kind, adaptive, *(data.change(values[name], fixed[name]) for name in values)])
    data.show(["ranking", *COLUMNS.values()], lines)
    data.show(["blend", "concrete, to BM25", "concrete, to weights of 0", "relevance, to BM25"], goals)
    average_precision(defaults)
    data.show(["blend", "--adaptive", *list(COLUMNS.values())[:2]], adapted)


def test(name: str = "trec-dl-2020") -> None:
    judge = data.evaluator(name, [data.RELEVANT])
    bm25 = data.per_query(judge, data.material(name)[0])
    rows = []
    for kind in GOALS:
        if blends := data.blends(name, kind, held_out=False):
            runs = blends.run([0, 0, 0]), blends.run(list(RELEVANCE[kind].weights.values()))
            alone, blended = (data.per_query(judge, run) for run in runs)
            rows.append(
                [kind, data.change(alone, bm25), data.change(blended, bm25), blended.mean() / bm25.mean()]
            )
    data.show(["relevance", "weights of 0", "default weights", "default weights, to BM25"], rows)


if __name__ == "__main__":
    test() if "--test" in sys.argv else development()
